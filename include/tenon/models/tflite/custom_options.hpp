#pragma once

// The options of a custom op. Converters write them as a FlexBuffer map, but an op may keep any bytes there.
//
//   buffer = ... root:value type:u8 width:u8
//   type   = kind * 4 + log2 of the width of what the value points to
//   vector = count | {value} [{type}]                         a value points back to the bar
//   map    = keys:value keys_width count | {value} {type}

#include <tenon/formats/tflite/model.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/models/tflite/option.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tenon::detail {

/// The option that holds all the bytes.
inline constexpr std::string_view tflite_custom_options = "custom_options";

class tflite_custom_reader {
 public:
  tflite_custom_reader(std::string_view bytes, tflite_node_options& to, tflite_budget& budget)
      : bytes_(bytes), to_(to), budget_(budget) {}

  /// Adds each key if the bytes are a map, and then the bytes themselves.
  void read() {
    budget_.spend(bytes_.size());
    read_map();
    if (damaged_) to_.options.clear();
    to_.options.push_back({.name = tflite_custom_options,
                           .value = {.kind = form::text, .text = bytes_},
                           .is_default = bytes_.empty() || !damaged_});
  }

 private:
  using form = tflite_value::form;

  enum kind : unsigned {
    null = 0,
    signed_integer = 1,
    unsigned_integer = 2,
    real = 3,
    key = 4,
    string = 5,
    indirect_signed = 6,
    indirect_real = 8,
    map = 9,
    vector = 10,
    signed_vector = 11,  // Then vectors of the next kinds, up to strings.
    string_vector = 15,
    signed_pair = 16,  // Then pairs of the next two kinds, then triples, then quadruples.
    real_quadruple = 24,
    blob = 25,
    boolean = 26,
    boolean_vector = 36,
  };

  struct reference {
    std::uint64_t position;
    std::uint64_t width;
    unsigned type;

    [[nodiscard]] unsigned kind_of() const { return type / 4; }
    [[nodiscard]] std::uint64_t inner_width() const { return 1U << (type % 4); }
  };

  /// Bytes of another format are no error, so a read outside them only sets `damaged_`.
  std::string_view range(std::uint64_t first, std::uint64_t size) {
    damaged_ = damaged_ || first > bytes_.size() || size > bytes_.size() - first;
    return damaged_ ? "" : bytes_.substr(static_cast<std::size_t>(first), static_cast<std::size_t>(size));
  }

  std::uint64_t number(std::uint64_t position, std::uint64_t width) {
    damaged_ = damaged_ || width > 8 || !std::has_single_bit(width);
    const std::string_view digits = range(position, width);
    return little_endian_at(digits, 0, digits.size());
  }

  unsigned type_at(std::uint64_t position) { return static_cast<unsigned>(number(position, 1)); }

  std::uint64_t target_of(const reference& from) { return from.position - number(from.position, from.width); }

  std::uint64_t count_before(std::uint64_t first, std::uint64_t width) {
    return number(first - width, width);
  }

  void read_map() {
    const std::uint64_t size = bytes_.size();
    const std::uint64_t root_width = number(size - 1, 1);
    const reference root{size - 2 - root_width, root_width, type_at(size - 2)};
    damaged_ = damaged_ || root.kind_of() != map;
    const std::uint64_t first = target_of(root);
    const std::uint64_t width = root.inner_width();
    const std::uint64_t count = count_before(first, width);
    const std::uint64_t keys = target_of({first - 3 * width, width, 0});
    const std::uint64_t key_width = number(first - 2 * width, width);
    for (std::uint64_t i = 0; i < count && !damaged_; ++i) {
      budget_.spend(sizeof(tflite_option));
      tflite_option& option = to_.options.emplace_back();
      option.name = single({keys + i * key_width, key_width, key * 4}).text;
      read_value({first + i * width, width, type_at(first + count * width + i)}, option);
    }
  }

  void read_value(const reference& value, tflite_option& option) {
    const unsigned found = value.kind_of();
    if ((found < vector || found > real_quadruple) && found != boolean_vector) {
      option.value = single(value);
      return;
    }
    const bool is_tuple = found >= signed_pair && found <= real_quadruple;
    const unsigned item_kind = is_tuple                  ? signed_integer + (found - signed_pair) % 3
                               : found == boolean_vector ? unsigned{boolean}
                               : found == string_vector  ? unsigned{key}
                                                         : found - vector;
    const std::uint64_t first = target_of(value);
    const std::uint64_t width = value.inner_width();
    const std::uint64_t count = is_tuple ? 2 + (found - signed_pair) / 3 : count_before(first, width);
    option.value.kind = form::list;
    option.first_item = to_.items.size();
    for (std::uint64_t i = 0; i < count && !damaged_; ++i, ++option.item_count) {
      budget_.spend(sizeof(tflite_value));
      const unsigned type = found == vector ? type_at(first + count * width + i) : item_kind * 4;
      to_.items.push_back(single({first + i * width, width, type}));
    }
  }

  tflite_value single(reference value) {
    if (value.kind_of() >= indirect_signed && value.kind_of() <= indirect_real)
      value = {target_of(value), value.inner_width(),
               (value.kind_of() - indirect_signed + signed_integer) * 4};
    const std::uint64_t bits = number(value.position, value.width);
    if (damaged_) return {};
    switch (value.kind_of()) {
      case null:
        return {form::nothing};
      case boolean:
        return {form::boolean, bits != 0 ? 1 : 0};
      case signed_integer: {
        const std::uint64_t spare = 64 - 8 * value.width;
        return {form::integer, static_cast<std::int64_t>(bits << spare) >> spare};
      }
      case unsigned_integer:
        if (bits >> 63U != 0) return {};
        return {form::integer, static_cast<std::int64_t>(bits)};
      case real:
        if (value.width == 4) return {form::real, 0, std::bit_cast<float>(static_cast<std::uint32_t>(bits))};
        return value.width == 8 ? tflite_value{form::real, 0, std::bit_cast<double>(bits)} : tflite_value{};
      case key:
      case string:
      case blob:
        return {.kind = form::text, .text = text_of(value)};
      default:
        return {};
    }
  }

  /// A key ends with a zero byte. Other texts have their length before them.
  std::string_view text_of(const reference& value) {
    const std::uint64_t first = target_of(value);
    const std::uint64_t size = value.kind_of() == key ? range(first, bytes_.size() - first).find('\0')
                                                      : count_before(first, value.inner_width());
    const std::string_view text = range(first, size);
    budget_.spend(text.size());
    return text;
  }

  std::string_view bytes_;
  tflite_node_options& to_;
  tflite_budget& budget_;
  bool damaged_ = false;
};

}  // namespace tenon::detail
