#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/codecs/config/config.hpp>

#include <string_view>

namespace tenon::detail {

/// A list in the outermost object that another reader will take from the text. The parser checks its syntax,
/// and puts an empty list in its place.
struct unparsed_list {
  std::string_view key;
  std::string_view text{};  ///< Stays empty if there is no list under the key.
};

TENON_DECL config parse_json(std::string_view text, const limits& bounds,
                             const progress_callback& report = {}, unparsed_list* unparsed = nullptr);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/json/parser.ipp>
#endif
