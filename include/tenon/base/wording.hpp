#pragma once

#include <tenon/base/compiler.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

/// With a question mark for each character that a terminal would obey, but for `kept`.
TENON_DECL std::string without_controls(std::string_view text, char kept = ' ');

/// Text from a file, made fit for a message: cut short, with control bytes replaced.
TENON_DECL std::string excerpt(std::string_view text);

/// Not named `quoted`, which argument-dependent look-up would take from `std`.
TENON_COLD TENON_DECL std::string in_quotes(std::string_view text);

/// `; did you mean "stride"?` for the nearest of `known`, or nothing when none is near.
TENON_COLD TENON_DECL std::string suggestion(std::string_view name, std::span<const std::string_view> known);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/base/wording.ipp>
#endif
