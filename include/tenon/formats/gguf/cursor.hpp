#pragma once

// The pieces of a header:
//
//   string = length:u64 bytes
//   array  = item_type:u32 count:u64 {value}

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/formats/gguf/value_type.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tenon::detail {

struct gguf_array {
  gguf::value_type item_type;
  std::size_t count;
};

/// Reads a header in either byte order, and checks each size against the bytes that are left.
class gguf_cursor {
 public:
  /// For bytes that have been checked before, so that no limit applies.
  explicit gguf_cursor(std::string_view bytes, std::endian order = std::endian::little)
      : rest_(bytes), order_(order) {}

  gguf_cursor(std::string_view bytes, std::endian order, const limits& bounds)
      : rest_(bytes.substr(0, capped_size(header_allowance(bounds, bytes.size())))),
        order_(order),
        most_depth_(bounds.depth),
        most_bytes_(header_allowance(bounds, bytes.size())),
        beyond_limit_(bytes.size() - rest_.size()) {}

  [[nodiscard]] const char* position() const { return rest_.data(); }

  /// Throws unless `count` things of `unit` bytes can follow.
  void require(std::uint64_t count, std::size_t unit, std::string_view things) const {
    if (count > rest_.size() / unit) refuse(count, unit, things);
  }

  std::string_view bytes(std::uint64_t count) {
    require(count, 1, "bytes");
    const std::string_view taken(rest_.data(), static_cast<std::size_t>(count));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// An unsigned number of 1 to 8 bytes.
  std::uint64_t number(std::size_t width) {
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes(width).data(), width);
    return order_ == std::endian::little ? bits : reversed_bytes(bits) >> (64 - 8 * width);
  }

  std::string_view string() { return bytes(number(8)); }

  gguf::value_type type() {
    const std::uint64_t id = number(4);
    if (id >= gguf_value_table.size()) throw error(errc::syntax, {"there is no value type ", id});
    return static_cast<gguf::value_type>(id);
  }

  /// The items follow.
  gguf_array array() {
    const gguf::value_type item_type = type();
    const std::uint64_t count = number(8);
    require(count, least_bytes_of(item_type), "items");
    return {item_type, static_cast<std::size_t>(count)};
  }

  /// The bytes of a whole value, which is checked and not decoded.
  std::string_view value(gguf::value_type type) {
    const char* first = position();
    skip({type, 1}, 0);
    return {first, position()};
  }

 private:
  void skip(gguf_array values, std::size_t depth) {
    if (values.item_type == gguf::value_type::string) {
      skip_strings(values.count);
    } else if (values.item_type == gguf::value_type::array) {
      if (depth == most_depth_) throw past_limit("the nesting of arrays", "depth", most_depth_);
      for (std::size_t i = 0; i < values.count; ++i) skip(array(), depth + 1);
    } else {
      bytes(values.count * least_bytes_of(values.item_type));
    }
  }

  /// Most of the time that opening a model takes is spent here, in its vocabulary.
  TENON_FLATTEN TENON_NOINLINE void skip_strings(std::size_t count) {
    for (; count != 0; --count) string();
  }

  [[noreturn]] TENON_NOINLINE TENON_COLD void refuse(std::uint64_t count, std::size_t unit,
                                                     std::string_view things) const {
    if (count <= (rest_.size() + beyond_limit_) / unit)
      throw past_limit("the header's size", "header_bytes", most_bytes_);
    throw error(errc::truncated, {"the file is truncated or damaged: its header needs ", count, " more ",
                                  things, ", and only ", rest_.size() + beyond_limit_, " bytes are left"});
  }

  std::string_view rest_;
  std::endian order_;
  std::size_t most_depth_ = ~std::size_t{0};
  std::uint64_t most_bytes_ = 0;
  std::size_t beyond_limit_ = 0;  ///< The bytes of the file that `rest_` leaves out.
};

}  // namespace tenon::detail
