#pragma once

// The Python dict literal that heads a .npy file.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

inline constexpr std::string_view npy_magic = format_of(file_kind::npy).magic;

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

inline std::optional<dtype> dtype_of_npy_code(std::string_view code) {
  for (const dtype_code& known : npy_types) {
    if (known.code == code) return known.type;
  }
  return std::nullopt;
}

struct npy_header {
  weight_entry array{};  ///< It has no name.
  std::endian byte_order = std::endian::little;
  std::string unsupported{};  ///< The dtype in words, if tenon lacks it.
  bool is_pickled = false;    ///< The elements are Python objects, and a pickle of the array follows.
};

class npy_header_parser {
 public:
  explicit npy_header_parser(std::string_view text) : rest_(text) {}

  npy_header parse() {
    npy_header header;
    constexpr std::array<std::string_view, 3> keys{"descr", "fortran_order", "shape"};
    std::array<bool, keys.size()> seen{};
    expect("{");
    while (!accept("}")) {
      const std::string_view key = string();
      const auto which = static_cast<std::size_t>(std::find(keys.begin(), keys.end(), key) - keys.begin());
      if (which == keys.size()) throw error(errc::syntax, {"the header has the unknown key ", quote(key)});
      if (std::exchange(seen[which], true)) throw error(errc::duplicate, {"the header repeats ", quote(key)});
      expect(":");
      if (key == "descr") describe(header);
      if (key == "fortran_order") header.array.order = order();
      if (key == "shape") header.array.shape = shape();
      if (!next_is("}")) expect(",");
    }
    if (!next_is("") || !rest_.empty()) throw unexpected("nothing more");
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (!seen[i]) throw error(errc::syntax, {"the header lacks ", quote(keys[i])});
    }
    return header;
  }

 private:
  void describe(npy_header& header) {
    if (next_is("[")) {
      // No other value in a header has brackets.
      const std::string_view fields = rest_.substr(0, rest_.rfind(']') + 1);
      header.unsupported = "the structured dtype " + excerpt(fields);
      return rest_.remove_prefix(fields.size());
    }
    const std::string_view descr = string();
    const std::string_view code = descr.substr(descr.find_first_of("<>|=") == 0 ? 1 : 0);
    if (const auto type = dtype_of_npy_code(code)) {
      header.array.dtype = *type;
      if (descr.starts_with('>') && bits_of(*type) > 8) header.byte_order = std::endian::big;
    } else {
      header.unsupported = text_from({"the dtype ", quote(descr), explanation(code)});
      header.is_pickled = code.starts_with('O');
    }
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
      std::uint64_t extent = 0;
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
            text_from({"expected ", wanted, " in the header, found ", quote(rest_.substr(0, shown))})};
  }

  std::string_view rest_;
};

/// The largest number of bytes before the dict.
inline constexpr std::size_t npy_lead_bytes = npy_magic.size() + 6;

struct npy_header_place {
  std::size_t offset;
  std::size_t length;
};

/// Where the dict lies in a file of `size` bytes. `lead` holds the first `npy_lead_bytes`, or all there are.
inline npy_header_place find_npy_header(std::string_view lead, std::size_t size, const limits& bounds) {
  const std::size_t length_at = npy_magic.size() + 2;
  if (size < length_at) throw truncation("its magic and version", length_at, size);
  const int major = static_cast<unsigned char>(lead[length_at - 2]);
  const int minor = static_cast<unsigned char>(lead[length_at - 1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw error(errc::unsupported, {".npy version ", major, ".", minor, " is not supported"});
  }
  const std::size_t offset = length_at + (major == 1 ? 2 : 4);
  if (size < offset) throw truncation("its preamble", offset, size);
  std::uint32_t length = 0;
  std::memcpy(&length, &lead[length_at], offset - length_at);
  if (length > bounds.header_bytes)
    throw past_limit("the header's size", "header_bytes", bounds.header_bytes);
  if (size - offset < length) throw truncation("its header", length, size - offset);
  return {offset, length};
}

}  // namespace tenon::detail
