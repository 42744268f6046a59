#pragma once

#include <tenon/reflect/spelling.hpp>
#include <tenon/reflect/weight_words.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>

namespace tenon {

/// Specialize to state what differs: `fields` or `members`, `oneofs`, `proto3`, `own_sizes` and `ignored`;
/// for an enum, `values` and `open`.
template <class T>
struct describe {};

namespace detail {

template <class T>
concept is_proto3 = requires { requires describe<T>::proto3; };

template <class T>
concept is_proto2 = requires { requires describe<T>::proto2; };

/// The name that is written, and those that are only read.
struct name_set {
  std::string_view name{};
  std::array<std::string_view, 4> alias_slots{};
  std::size_t alias_count = 0;

  [[nodiscard]] constexpr std::span<const std::string_view> aliases() const {
    return {alias_slots.data(), alias_count};
  }

  [[nodiscard]] constexpr bool answers_to(std::string_view word) const {
    for (std::size_t i = 0; i < alias_count; ++i) {
      if (alias_slots[i] == word) return true;
    }
    return name == word;
  }

  constexpr void add_alias(std::string_view alias) {
    if (alias_count == alias_slots.size()) refuse_description("tenon: a name has at most four aliases");
    alias_slots[alias_count++] = alias;
  }
};

enum class field_role : std::uint8_t { by_type, setting, weight, skipped };
enum class integer_encoding : std::uint8_t { varint, zigzag, fixed };

struct field_info : name_set {
  std::uint32_t number = 0;  ///< 0 when there is none.
  std::uint32_t oneof = 0;   ///< From 1; 0 when the field is in none.
  bool required = false;
  bool packed = true;
  field_role role = field_role::by_type;
  integer_encoding encoding = integer_encoding::varint;
  std::string_view json_name{};  ///< In protobuf's JSON; empty for the name in camelCase.
  bool transposed = false;
  weight_words words{};
};

template <auto Member, std::size_t Words = 0>
struct field_description {
  static constexpr auto member = Member;
  field_info info{{spelling<Member>}};
  std::array<weight_word, Words> words{};

  /// It refers to `*this`, which must be the one in `describe<T>`.
  [[nodiscard]] constexpr field_info whole_info() const {
    field_info whole = info;
    if constexpr (Words != 0) whole.words = words;
    return whole;
  }

  [[nodiscard]] consteval field_description name(std::string_view text) const {
    if (text.empty()) refuse_description("tenon: a field's name cannot be empty");
    return with<std::string_view>(&field_info::name, text);
  }
  [[nodiscard]] consteval field_description alias(std::string_view text) const {
    field_description next = *this;
    next.info.add_alias(text);
    return next;
  }
  [[nodiscard]] consteval field_description number(std::uint32_t value) const {
    if (value == 0 || value >= 1U << 29U) refuse_description("tenon: a field number is from 1 to 536870911");
    return with(&field_info::number, value);
  }
  [[nodiscard]] consteval field_description required() const { return with(&field_info::required, true); }
  [[nodiscard]] consteval field_description skip() const {
    return with(&field_info::role, field_role::skipped);
  }
  [[nodiscard]] consteval field_description weight() const {
    return with(&field_info::role, field_role::weight);
  }
  [[nodiscard]] consteval field_description setting() const {
    return with(&field_info::role, field_role::setting);
  }
  template <part_argument First, part_argument... Names>
  [[nodiscard]] consteval auto joined(const First& first, const Names&... names) const {
    return weight().saying(weight_word{word_kind::joined}, part_word(first), part_word(names)...);
  }
  template <std::convertible_to<std::string_view>... Patterns>
  [[nodiscard]] consteval auto stacked(std::string_view first, const Patterns&... patterns) const {
    return weight().saying(weight_word{word_kind::stacked}, pattern_word(first), pattern_word(patterns)...);
  }
  template <extent_argument... Extents>
  [[nodiscard]] consteval auto shape(const Extents&... axes) const {
    if (has_word(words, word_kind::shape)) refuse_description("tenon: a field has one .shape()");
    return weight().saying(weight_word{word_kind::shape}, extent_word(axes, true)...);
  }
  template <extent_argument Extent>
  [[nodiscard]] consteval auto where(std::string_view size, const Extent& extent) const {
    if (!is_size_name(size))
      refuse_description("tenon: .where() takes the name of a size, and then its extent");
    return saying(weight_word{word_kind::where, size}, extent_word(extent, false));
  }
  template <extent_argument Extent>
  [[nodiscard]] consteval auto count(const Extent& extent) const {
    if (has_word(words, word_kind::count)) refuse_description("tenon: a field has one .count()");
    return saying(weight_word{word_kind::count}, extent_word(extent, false));
  }
  [[nodiscard]] consteval field_description transposed() const {
    return weight().with(&field_info::transposed, true);
  }
  [[nodiscard]] consteval field_description json_name(std::string_view text) const {
    return with(&field_info::json_name, text);
  }
  [[nodiscard]] consteval field_description unpacked() const { return with(&field_info::packed, false); }
  [[nodiscard]] consteval field_description zigzag() const {
    return with(&field_info::encoding, integer_encoding::zigzag);
  }
  [[nodiscard]] consteval field_description fixed() const {
    return with(&field_info::encoding, integer_encoding::fixed);
  }

 private:
  template <std::same_as<weight_word>... More>
  [[nodiscard]] constexpr field_description<Member, Words + sizeof...(More)> saying(
      const More&... more) const {
    field_description<Member, Words + sizeof...(More)> next{info};
    auto place = std::copy(words.begin(), words.end(), next.words.begin());
    ((*place++ = more), ...);
    return next;
  }

  template <class Value>
  [[nodiscard]] constexpr field_description with(Value field_info::* part, Value value) const {
    field_description next = *this;
    next.info.*part = value;
    return next;
  }
};

template <class Enum>
struct value_description {
  Enum value;
  name_set names;

  [[nodiscard]] consteval value_description name(std::string_view text) const {
    value_description next = *this;
    next.names.name = text;
    return next;
  }
  [[nodiscard]] consteval value_description alias(std::string_view text) const {
    value_description next = *this;
    next.names.add_alias(text);
    return next;
  }
};

template <auto... Members>
struct oneof_description {};

template <class Pointer>
concept data_member_pointer = std::is_member_object_pointer_v<Pointer>;

template <class T>
concept enumeration = std::is_enum_v<T>;

}  // namespace detail

template <detail::data_member_pointer auto Member>
inline constexpr detail::field_description<Member> field{};

template <detail::enumeration auto Value>
inline constexpr detail::value_description<decltype(Value)> value{Value, {detail::spelling<Value>}};

template <detail::data_member_pointer auto... Members>
inline constexpr detail::oneof_description<Members...> one_of{};

}  // namespace tenon
