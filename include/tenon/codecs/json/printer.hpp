#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/quoting.hpp>

#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL std::string print_json(const config& root, std::size_t indent);

/// For the end of a message: "found " + `shown(item)`.
TENON_DECL std::string shown(const config& item);

TENON_COLD TENON_DECL error unexpected_value(std::string_view wanted, const config& found);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/json/printer.ipp>
#endif
