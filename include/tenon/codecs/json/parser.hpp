#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/unparsed_list.hpp>

#include <string_view>

namespace tenon::detail {

TENON_DECL config parse_json(std::string_view text, const limits& bounds,
                             const progress_callback& report = {}, unparsed_list* unparsed = nullptr);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/json/parser.ipp>
#endif
