#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/config.hpp>

#include <string>
#include <string_view>

namespace tenon {

enum class key_case { unchanged, snake, camel };

namespace detail {

constexpr bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
constexpr bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }
constexpr bool continues_word(char c) { return is_small_letter(c) || (c >= '0' && c <= '9'); }
constexpr char capital_of(char c) { return is_small_letter(c) ? static_cast<char>(c - 'a' + 'A') : c; }

}  // namespace detail

/// `useBias` gives `use_bias`, and `Conv2DTranspose` `conv2d_transpose`, as in TensorFlow.js.
[[nodiscard]] TENON_DECL std::string snake_case(std::string_view name);

/// `use_bias` gives `useBias`, as in TensorFlow.js.
[[nodiscard]] TENON_DECL std::string camel_case(std::string_view name);

namespace detail {

TENON_DECL std::string in_case(std::string_view name, key_case wanted);

/// A name that starts with a capital, such as "ReLU", is in neither case, and stays as it is.
TENON_DECL std::string python_name(std::string_view declared, key_case keys);

/// Whether `word` from a file is the declared `name` in the other case.
TENON_DECL bool is_respelling(std::string_view word, std::string_view name);

}  // namespace detail

/// A copy with the keys of every object in another case. Values are left alone.
[[nodiscard]] TENON_DECL config convert_keys(const config& source, key_case wanted);

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/key_case.ipp>
#endif
