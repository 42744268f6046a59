#pragma once

// The Python dict literal that heads a .npy file.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

inline constexpr std::string_view npy_magic = "\x93NUMPY";

inline constexpr std::array<dtype_code, 14> npy_types{{
    {"b1", dtype::boolean},
    {"i1", dtype::int8},
    {"i2", dtype::int16},
    {"i4", dtype::int32},
    {"i8", dtype::int64},
    {"u1", dtype::uint8},
    {"u2", dtype::uint16},
    {"u4", dtype::uint32},
    {"u8", dtype::uint64},
    {"f2", dtype::float16},
    {"f4", dtype::float32},
    {"f8", dtype::float64},
    {"c8", dtype::complex64},
    {"c16", dtype::complex128},
}};

class npy_header_parser {
 public:
  explicit npy_header_parser(std::string_view text) : rest_(text) {}

  /// All but `data`.
  tensor_source parse() {
    tensor_source header;
    constexpr std::array<std::string_view, 3> keys{"descr", "fortran_order", "shape"};
    std::array<bool, keys.size()> seen{};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      const auto which = static_cast<std::size_t>(std::ranges::find(keys, key) - keys.begin());
      if (which == keys.size()) throw error(errc::syntax, "the header has the unknown key " + in_quotes(key));
      if (std::exchange(seen[which], true))
        throw error(errc::duplicate, "the header repeats " + in_quotes(key));
      expect(":");
      if (key == "descr") describe(header);
      if (key == "fortran_order") header.order = order();
      if (key == "shape") header.shape = shape();
      if (!next_is("}")) expect(",");
    }
    if (!next_is("") || !rest_.empty()) throw unexpected("nothing more");
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!seen[i]) throw error(errc::syntax, "the header lacks " + in_quotes(keys[i]));
    }
    return header;
  }

 private:
  void describe(tensor_source& header) {
    if (next_is("["))
      throw error(errc::unsupported,
                  "a structured array is not supported: " + excerpt(rest_.substr(0, rest_.rfind(']') + 1)));
    const std::string_view descr = string();
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    const auto* const known = std::ranges::find(npy_types, code, &dtype_code::code);
    if (known == npy_types.end()) {
      throw error(errc::unsupported,
                  "the dtype " + in_quotes(descr) + std::string(explanation(code)) + " is not supported");
    }
    header.type = known->type;
    header.byte_order =
        descr.starts_with('>') && bits_of(header.type) > 8 ? std::endian::big : std::endian::little;
  }

  static std::string_view explanation(std::string_view code) {
    if (code.starts_with('O')) return " (pickled Python objects)";
    if (code.starts_with('U') || code.starts_with('S')) return " (strings)";
    return code.starts_with('V') ? " (void: bytes of a type that the file does not name, such as bfloat16)"
                                 : "";
  }

  memory_order order() {
    if (accept("True")) return memory_order::column_major;
    if (accept("False")) return memory_order::row_major;
    throw unexpected("True or False");
  }

  extents shape() {
    extents result;
    expect("(");
    while (!accept(")")) {
      std::size_t extent = 0;
      const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), extent);
      if (failure != std::errc()) throw unexpected("the length of an axis");
      rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
      accept("L");  // Python 2 marks its long integers.
      result.push_back(extent);
      if (result.size() == 1 || !next_is(")")) expect(",");
    }
    return result;
  }

  std::string_view string() {
    const std::size_t end =
        next_is("'") || next_is("\"") ? rest_.find(rest_.front(), 1) : std::string_view::npos;
    if (end == std::string_view::npos) throw unexpected("a string");
    const std::string_view content = rest_.substr(1, end - 1);
    rest_.remove_prefix(end + 1);
    return content;
  }

  bool next_is(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.starts_with(token);
  }

  bool accept(std::string_view token) {
    if (!next_is(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) throw unexpected(in_quotes(token));
  }

  [[nodiscard]] error unexpected(const std::string& wanted) const {
    constexpr std::size_t shown = 12;
    return {errc::syntax,
            "expected " + wanted + " in the header, found " + in_quotes(rest_.substr(0, shown))};
  }

  std::string_view rest_;
};

/// Everything before the data, as `numpy.save` writes it. `type` is one of `npy_types`.
inline std::string npy_preamble(dtype type, const extents& shape, memory_order order, bool big_endian) {
  const bool fortran = order == memory_order::column_major;
  std::string tuple = shape_text(shape);
  tuple = '(' + tuple.substr(1, tuple.size() - 2) + (shape.size() == 1 ? ",)" : ")");
  std::string header = "{'descr': '";
  const char byte_order = big_endian ? '>' : '<';
  header += bits_of(type) == 8 ? '|' : byte_order;
  header += std::ranges::find(npy_types, type, &dtype_code::type)->code;
  header +=
      std::string("', 'fortran_order': ") + (fortran ? "True" : "False") + ", 'shape': " + tuple + ", }";

  // NumPy leaves room for the slowest axis to grow in place, then aligns the data.
  constexpr std::size_t growth_digits = 21;
  constexpr std::size_t alignment = 64;
  if (!shape.empty())
    header.append(growth_digits - std::to_string(shape[axis_at(0, shape.size(), order)]).size(), ' ');
  header.append(alignment - (npy_magic.size() + 4 + header.size() + 1) % alignment, ' ');
  header += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header;
}

}  // namespace tenon::detail
