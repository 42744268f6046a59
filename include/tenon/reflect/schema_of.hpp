#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/bytes.hpp>
#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/erased.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/schema.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace tenon::detail {

/// A format derives from this, and redeclares the members that differ.
struct basic_format {
  /// Whether a list in a list or map is a message with the one field `values`, as protobuf needs.
  static constexpr bool wraps_nested_lists = false;
  /// Whether the format has its own table for `T`, which `own_schema<T>()` then gives.
  template <class T>
  static constexpr bool has_own_schema = false;
  /// Whether `own_alternative<Variant, Index>(names)` gives the tables of a variant's alternatives.
  static constexpr bool has_own_alternatives = false;
  /// Whether the format fills `message_layout::weights`, with the members for which its
  /// `takes_weight<Member>` is true, unless they are marked `.weight()`.
  static constexpr bool has_weights = false;
  /// Whether the format uses `message_layout::filled`.
  static constexpr bool skips_empty_members = false;
  /// Lets the format add to a struct's table. The fields keep their addresses.
  static void complete(message_layout& /*layout*/) {}
  /// The place for the format's static assertions on each struct that is reached.
  template <class T>
  static constexpr void check_struct() {}
};

template <class Format, class T>
constexpr const schema* schema_of();

template <class Format, class T, std::size_t Index, class Member>
constexpr const schema* member_schema() {
  constexpr field_role role = fields_of<T>[Index].role;
  if constexpr (role == field_role::skipped || is_weight<Member, role>()) {
    return nullptr;
  } else if constexpr (std::same_as<Member, unknown_fields>) {
    return &unknown_fields_marker;
  } else {
    static_assert(!std::is_const_v<Member>,
                  "tenon: a const member cannot be filled; .skip() it in tenon::describe<T>");
    return schema_of<Format, Member>();
  }
}

template <class Format, class T, std::size_t Index, class Member>
constexpr const schema* weight_schema() {
  constexpr field_info field = fields_of<T>[Index];
  // `.shape()` marks a weight too, but asks for nothing that only a parameter file can do.
  constexpr bool has_only_shape =
      field.role == field_role::weight && has_word(field.words, word_kind::shape) && !field.transposed &&
      !has_word(field.words, word_kind::joined) && !has_word(field.words, word_kind::stacked);
  if constexpr (field.role == field_role::by_type || has_only_shape) {
    if constexpr (Format::template takes_weight<Member>) return schema_of<Format, Member>();
  }
  return nullptr;
}

template <class Member>
bool is_filled([[maybe_unused]] const Member& member) {
  if constexpr (optional_type<Member>) {
    return static_cast<bool>(member);
  } else if constexpr (is_instance<Member, std::vector> || std::derived_from<Member, std::string>) {
    return !member.empty();
  } else if constexpr (std::integral<Member> || std::is_enum_v<Member>) {
    return member != Member{};
  } else {
    return true;
  }
}

/// A required member always counts.
template <class T, std::size_t... Index>
std::uint64_t filled_members(const void* object) {
  return detail::apply_members(*const_cast<T*>(static_cast<const T*>(object)), [](const auto&... members) {
    // A list and not a fold, which Clang limits to 256 members.
    std::uint64_t bits = 0;
    [[maybe_unused]] const std::array<std::uint64_t, sizeof...(Index)> steps{
        (bits |= fields_of<T>[Index].required || detail::is_filled(members) ? member_bit(Index) : 0)...};
    return bits;
  });
}

template <class Format, class T, std::size_t... Index>
message_layout lay_out_struct(std::index_sequence<Index...>) {
  const erased_object probe = erased<T>::make();
  return detail::apply_members(erased<T>::self(probe.get()), [&]<class... Members>(Members&... members) {
    const schema* const types[] = {member_schema<Format, T, Index, Members>()..., nullptr};
    const void* const addresses[] = {std::addressof(members)..., nullptr};
    message_layout layout = lay_out(fields_of<T>, types, addresses, probe.get(), is_proto3<T>);
    layout.readers_know_defaults = is_proto2<T>;
    if constexpr (Format::has_weights) {
      const schema* const weights[] = {weight_schema<Format, T, Index, Members>()..., nullptr};
      add_weights(layout, lay_out(fields_of<T>, weights, addresses, probe.get(), false));
    }
    if constexpr (Format::skips_empty_members) {
      layout.filled = &filled_members<T, Index...>;
      layout.filled_by_default = layout.filled(probe.get());
    }
    Format::complete(layout);
    return layout;
  });
}

template <class Format, class T>
const message_layout& struct_layout() {
  static_assert(
      requires { T(); }, "tenon: give this struct a default constructor, or its members initializers");
  Format::template check_struct<T>();
  static const message_layout& layout = kept_for_good(lay_out_struct<Format, T>(field_indices<T>{}));
  return layout;
}

template <class Format, class T>
inline constexpr message_schema struct_table{
    {schema_kind::message}, &struct_layout<Format, T>, &erased<T>::defaults};

template <class Format, class List>
const message_layout& wrapper_layout() {
  static const message_layout& layout = kept_for_good([] {
    message_layout made{.needs_finishing = true};
    made.fields.push_back({{{"values"}, 1}, schema_of<Format, List>(), 0});
    return made;
  }());
  return layout;
}

template <class List>
const void* wrapper_defaults() {
  static const auto* const empty = new std::array<List, 1>();
  return empty->data();
}

template <class Format, class List>
inline constexpr message_schema wrapper_table{
    {schema_kind::message}, &wrapper_layout<Format, List>, &wrapper_defaults<List>};

template <class T>
concept list_like = sequence_type<T> || map_type<T> ||
                    (optional_type<T> && (sequence_type<content_t<T>> || map_type<content_t<T>>));

template <class Format, class T>
constexpr const schema* element_schema() {
  if constexpr (Format::wraps_nested_lists && list_like<T>) {
    return &wrapper_table<Format, T>;
  } else {
    return schema_of<Format, T>();
  }
}

template <class Format, class Map>
const message_layout& entry_layout() {
  using entry = typename erased_map<Map>::entry;
  static const message_layout& layout = kept_for_good([] {
    const std::array infos{field_info{{"key"}, 1}, field_info{{"value"}, 2}};
    const std::array types{schema_of<Format, typename Map::key_type>(),
                           element_schema<Format, content_t<Map>>()};
    const erased_object probe = erased<entry>::make();
    const entry& parts = erased<entry>::self(probe.get());
    const std::array<const void*, 2> addresses{&parts.key, std::addressof(parts.value)};
    return lay_out(infos, types.data(), addresses.data(), &parts, false);
  }());
  return layout;
}

template <class Format, class Map>
inline constexpr message_schema entry_table{
    {schema_kind::message}, &entry_layout<Format, Map>, &erased<typename erased_map<Map>::entry>::defaults};

template <class Format, class T, class Holder>
inline constexpr built_schema built_table{{schema_kind::built},
                                          &struct_table<Format, typename T::settings>,
                                          &erased<typename T::settings>::make,
                                          &erased_built<T, Holder>::settings_of,
                                          &erased_built<T, Holder>::build};

template <class Format, class Variant, std::size_t Index>
constexpr alternative_schema alternative_of() {
  using type = std::variant_alternative_t<Index, Variant>;
  std::span<const std::string_view> names;
  if constexpr (named_class<type>) names = class_names<type>;
  if constexpr (Format::has_own_alternatives) {
    return Format::template own_alternative<Variant, Index>(names);
  } else if constexpr (built_from_settings<type> && !Format::template has_own_schema<type>) {
    using built = erased_built<type, Variant>;
    return {names, &built_table<Format, type, Variant>, &built::whole, &built::whole};
  } else {
    return {names, schema_of<Format, type>(), &erased<Variant>::template emplace_alternative<Index>,
            &erased<Variant>::template get_alternative<Index>};
  }
}

template <class Format, class Variant>
inline constexpr auto alternatives_of = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return std::array{alternative_of<Format, Variant, Index>()...};
}(std::make_index_sequence<std::variant_size_v<Variant>>{});

template <class T>
consteval std::string_view class_key_of() {
  if constexpr (requires { describe<T>::class_key; }) {
    return describe<T>::class_key;
  } else {
    return {};
  }
}

template <class Format, class T>
constexpr auto container_table() {
  using calls = erased<T>;
  if constexpr (optional_type<T>) {
    return optional_schema{{schema_kind::optional},
                           schema_of<Format, content_t<T>>(),
                           &calls::get,
                           &calls::emplace,
                           &calls::reset};
  } else if constexpr (sequence_type<T>) {
    sequence_schema table{{schema_kind::sequence},
                          element_schema<Format, content_t<T>>(),
                          fixed_length<T>,
                          &calls::length,
                          &calls::at,
                          &calls::clear,
                          nullptr,
                          &calls::reserve,
                          nullptr};
    if constexpr (std::same_as<T, std::vector<bool>>) {
      table.push_bit = &calls::push_bit;
    } else {
      table.slot = &calls::slot;
    }
    if constexpr (std::same_as<T, std::vector<std::string>>) table.push_text = &calls::push_text;
    return table;
  } else {
    using key = typename T::key_type;
    static_assert(std::integral<key> || std::is_enum_v<key> || std::derived_from<key, std::string>,
                  "tenon: the key of a map must be a string, an integer or an enum");
    return map_schema{{schema_kind::map},
                      schema_of<Format, key>(),
                      element_schema<Format, content_t<T>>(),
                      &entry_table<Format, T>,
                      &erased<typename erased_map<T>::entry>::make,
                      &erased_map<T>::insert,
                      &calls::clear,
                      &calls::length,
                      &erased_map<T>::append_items,
                      &erased_map<T>::slot};
  }
}

template <class T>
concept scalar_type =
    (std::integral<T> && sizeof(T) <= 8) || std::same_as<T, float> || std::same_as<T, double> ||
    std::same_as<T, std::string> || std::same_as<T, bytes> || std::is_enum_v<T>;

template <scalar_type T>
constexpr auto scalar_table() {
  if constexpr (std::same_as<T, bool>) {
    return schema{schema_kind::boolean, sizeof(T)};
  } else if constexpr (std::is_arithmetic_v<T>) {
    return schema{std::integral<T> ? schema_kind::integer : schema_kind::floating, sizeof(T),
                  std::is_signed_v<T>};
  } else if constexpr (std::is_enum_v<T>) {
    static_assert(described_enum<T>, "tenon: list this enum's values in tenon::describe<E>");
    return enum_schema{{schema_kind::enumeration, sizeof(T), std::is_signed_v<std::underlying_type_t<T>>},
                       enumerators_of<T>,
                       open_enum<T>};
  } else {
    return schema{std::same_as<T, bytes> ? schema_kind::bytes : schema_kind::string};
  }
}

template <class Format, class T>
constexpr auto make_table() {
  if constexpr (scalar_type<T>) {
    return scalar_table<T>();
  } else if constexpr (container_type<T>) {
    return container_table<Format, T>();
  } else if constexpr (variant_type<T>) {
    return variant_schema{
        {schema_kind::variant}, alternatives_of<Format, T>, &erased<T>::index, class_key_of<T>()};
  } else {
    static_assert(
        std::same_as<T, std::monostate>,
        "tenon: this type cannot be reflected; list its `members` in tenon::describe<T>, include its "
        "adapter if it is a tensor, or .skip() the field");
    return schema{schema_kind::null};
  }
}

template <class Format, class T>
inline constexpr auto table_of = make_table<Format, T>();

/// The table by which `Format` reads and writes a `T`.
template <class Format, class T>
constexpr const schema* schema_of() {
  if constexpr (Format::template has_own_schema<T>) {
    return Format::template own_schema<T>();
  } else if constexpr (built_from_settings<T>) {
    return &built_table<Format, T, T>;
  } else if constexpr (!scalar_type<T> && !container_type<T> && !std::same_as<T, std::monostate> &&
                       reflected<T>) {
    return &struct_table<Format, T>;
  } else {
    return &table_of<Format, T>;
  }
}

}  // namespace tenon::detail
