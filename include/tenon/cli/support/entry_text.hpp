#pragma once

// How the tools describe an entry, and write a number.

#include <tenon/weights.hpp>

#include <array>
#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <string>

inline std::size_t elements_of(const tenon::weight_entry& entry) {
  return tenon::detail::element_count(entry.shape);
}

/// As the elements are stored, or in memory if the file has them in another form. Strings count as nothing.
inline std::size_t bytes_of(const tenon::weight_entry& entry) {
  if (entry.dtype == tenon::dtype::string) return 0;
  if (entry.blocks == tenon::block_format::none)
    return tenon::detail::padded_byte_count(entry.shape, tenon::detail::stored_dtype(entry));
  return elements_of(entry) / tenon::block_values(entry.blocks) * tenon::block_bytes(entry.blocks);
}

/// "float32", "Q4_K" for blocks, or "scaled int8" for integers with scales.
inline std::string type_of(const tenon::weight_entry& entry) {
  if (entry.quantization) return "scaled " + std::string(name_of(entry.quantization->dtype));
  return std::string(entry.blocks == tenon::block_format::none ? name_of(entry.dtype)
                                                               : name_of(entry.blocks));
}

inline std::string type_and_shape_of(const tenon::weight_entry& entry) {
  return type_of(entry) + "  " + tenon::detail::shape_text(entry.shape);
}

/// With `digits` significant digits, or by default the fewest that tell the number from its neighbours.
template <std::floating_point Real>
std::string real_text(Real number, int digits = 0) {
  if (std::isnan(number)) return "nan";  // Its sign means nothing.
  std::array<char, 32> text{};
  char* const last = text.data() + text.size();
  const auto written = digits == 0
                           ? std::to_chars(text.data(), last, number)
                           : std::to_chars(text.data(), last, number, std::chars_format::general, digits);
  return {text.data(), written.ptr};
}

inline std::string figure_text(double number) { return real_text(number, 6); }

/// "1 tensor", "2 tensors".
inline std::string counted(std::size_t count, const std::string& noun) {
  return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
}
