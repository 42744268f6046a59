#pragma once

#include <tenon/base/sizes.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/error.hpp>
#include <tenon/models/tensorflow/schema/tensor_proto.hpp>
#include <tenon/tensor.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The leading elements of a constant, in its own dtype, from whichever field holds them. It points into the
/// constant where it can.
class stored_values {
 public:
  stored_values(const tensor_proto& constant, dtype type, const extents& shape) : type_(type), shape_(shape) {
    if (constant.tensor_content.empty()) {
      take_list(constant);
    } else if (type == dtype::string) {
      split_strings(constant.tensor_content);
    } else {
      take_content(constant.tensor_content);
    }
    if (count_ > element_count(shape)) {
      throw error(
          errc::shape_mismatch,
          std::to_string(count_) + " values are too many for a constant of shape " + shape_text(shape));
    }
    if (count_ == 0 && lists_any(constant)) {
      throw error(errc::type_mismatch, "the values of this " + std::string(name_of(constant.dtype)) +
                                           " constant are in the list for another type");
    }
  }
  stored_values(const stored_values&) = delete;
  stored_values& operator=(const stored_values&) = delete;

  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] stored_view run() const { return view_at(data_, type_, {count_}); }
  [[nodiscard]] std::size_t count() const { return count_; }

  /// The value that fills the rest of the shape: the last one, or zero if there is none.
  [[nodiscard]] const void* last() const {
    if (count_ != 0) return static_cast<const char*>(data_) + (count_ - 1) * element_size();
    return type_ == dtype::string ? static_cast<const void*>(&no_text_) : zero_.data();
  }

 private:
  [[nodiscard]] std::size_t element_size() const { return bits_of(type_) / 8; }

  static bool lists_any(const tensor_proto& constant) {
    bool any = false;
    for_each_field(constant, [&](std::string_view name, const auto& member) {
      if constexpr (requires { member.empty(); }) any = any || (name.ends_with("_val") && !member.empty());
    });
    return any;
  }

  void take_list(const tensor_proto& constant) {
    switch (type_) {
        // clang-format off
      case dtype::boolean: return narrow<std::uint8_t>(constant.bool_val);
      case dtype::int8: return narrow<std::int8_t>(constant.int_val);
      case dtype::int16: return narrow<std::int16_t>(constant.int_val);
      case dtype::int32: return point_at(constant.int_val);
      case dtype::int64: return point_at(constant.int64_val);
      case dtype::uint8: return narrow<std::uint8_t>(constant.int_val);
      case dtype::uint16: return narrow<std::uint16_t>(constant.int_val);
      case dtype::uint32: return point_at(constant.uint32_val);
      case dtype::uint64: return point_at(constant.uint64_val);
      case dtype::float16: case dtype::bfloat16: return narrow<std::uint16_t>(constant.half_val);
      case dtype::float32: return point_at(constant.float_val);
      case dtype::float64: return point_at(constant.double_val);
      case dtype::complex64: return point_at(constant.scomplex_val);
      case dtype::complex128: return point_at(constant.dcomplex_val);
      case dtype::string:
        strings_.assign(constant.string_val.begin(), constant.string_val.end());
        return point_at(strings_);
      default: return point_at(constant.float8_val);
        // clang-format on
    }
  }

  template <class List>
  void point_at(const List& list) {
    const std::size_t size = list.size() * sizeof(list[0]);
    if (size % element_size() != 0) {
      throw error(errc::shape_mismatch, "a complex constant has a real part without an imaginary part");
    }
    data_ = list.data();
    count_ = size / element_size();
  }

  template <class Narrow, class List>
  void narrow(const List& list) {
    narrowed_.resize(list.size() * sizeof(Narrow));
    for (std::size_t i = 0; i < list.size(); ++i) {
      const auto wide = static_cast<std::int32_t>(list[i]);
      if (!std::in_range<Narrow>(wide)) {
        throw error(errc::out_of_range, std::to_string(wide) + " is out of range for a " +
                                            std::string(name_of(type_)) + " constant");
      }
      const auto number = static_cast<Narrow>(wide);
      std::memcpy(&narrowed_[i * sizeof number], &number, sizeof number);
    }
    point_at(narrowed_);
  }

  [[nodiscard]] error wrong_size(std::string_view content) const {
    return {errc::shape_mismatch, "tensor_content of " + std::to_string(content.size()) +
                                      " bytes does not fit a " + std::string(name_of(type_)) +
                                      " constant of shape " + shape_text(shape_)};
  }

  void take_content(std::string_view content) {
    if (content.size() != byte_count(shape_, type_)) throw wrong_size(content);
    point_at(content);
  }

  /// Strings are stored as all their lengths, each a varint, and then all their bytes.
  void split_strings(std::string_view content) {
    std::string_view rest = content;
    std::vector<std::size_t> lengths;
    for (std::size_t left = element_count(shape_); left != 0; --left) {
      const char* at = rest.data();
      const auto length = take_varint(at, rest.data() + rest.size());
      if (!length) throw wrong_size(content);
      lengths.push_back(capped_size(*length));
      rest = {at, rest.data() + rest.size()};
    }
    for (const std::size_t length : lengths) {
      if (length > rest.size()) throw wrong_size(content);
      strings_.emplace_back(rest.substr(0, length));
      rest.remove_prefix(length);
    }
    if (!rest.empty()) throw wrong_size(content);
    point_at(strings_);
  }

  dtype type_;
  extents shape_;
  const void* data_ = nullptr;
  std::size_t count_ = 0;
  std::vector<std::byte> narrowed_;
  std::vector<std::string> strings_;
  std::array<std::byte, 16> zero_{};
  std::string no_text_;
};

}  // namespace tenon::detail
