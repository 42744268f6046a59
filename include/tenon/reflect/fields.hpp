#pragma once

#include <tenon/reflect/aggregate.hpp>
#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/describe.hpp>
#include <tenon/reflect/enumerators.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tenon {
namespace detail {

template <class T>
concept lists_members = requires { describe<T>::members; };

template <class T>
concept lists_fields = requires { describe<T>::fields; };

}  // namespace detail

/// A struct whose fields are known: an aggregate without bases, or a class that lists its `members`.
template <class T>
concept reflected = detail::lists_members<T> || (!detail::has_tensor_traits<T> && !detail::sequence_type<T> &&
                                                 detail::plain_aggregate<T>);

namespace detail {

template <class T>
consteval std::size_t count_fields() {
  if constexpr (lists_members<T>) {
    static_assert(!lists_fields<T>, "tenon: give `members` or `fields` in tenon::describe<T>, not both");
    return std::tuple_size_v<decltype(describe<T>::members)>;
  } else {
    static_assert(
        takes_braces<T, member_count<T>> && (member_count<T> > 0 || std::is_empty_v<T>),
        "tenon: a member of this struct cannot be made from {}; list the `members` in tenon::describe<T>");
    return member_count<T>;
  }
}

/// Skipped fields count too: an index means the same member everywhere.
template <reflected T>
using field_indices = std::make_index_sequence<count_fields<T>()>;

template <class T, std::size_t Index>
inline constexpr auto listed_member = std::tuple_element_t<Index, decltype(describe<T>::members)>::member;

/// Calls `use` with a reference to each member of `object`, in order, and gives its result.
template <class T, class Use>
constexpr decltype(auto) apply_members(T& object, Use&& use) {
  using plain = std::remove_const_t<T>;
  return [&]<std::size_t... Index>(std::index_sequence<Index...>) -> decltype(auto) {
    if constexpr (lists_members<plain>) {
      return use(object.*listed_member<plain, Index>...);
    } else {
      [[maybe_unused]] const auto tied = detail::tie_members(object);
      return use(tied_member<Index>(tied)...);
    }
  }(field_indices<plain>{});
}

/// The members' names in the source, by which descriptions find them.
template <class T, std::size_t... Index>
consteval std::array<std::string_view, sizeof...(Index)> source_names(std::index_sequence<Index...>) {
  if constexpr (lists_members<T>) {
    return {spelling<listed_member<T, Index>>...};
  } else {
    return {member_name<T, Index>...};
  }
}

template <class T, auto Member, std::size_t Count>
constexpr std::size_t index_of(const std::array<std::string_view, Count>& names) {
  static_assert(
      requires(T& object) { object.*Member; }, "tenon: tenon::describe<T> names a member of another struct");
  std::size_t index = 0;
  while (index < Count && names[index] != spelling<Member>) ++index;
  if (index == Count) refuse_description("tenon: each member of a one_of must be among the `members`");
  return index;
}

template <class T, std::size_t Count, auto... Members>
constexpr void mark_oneof(oneof_description<Members...>, std::uint32_t group,
                          std::array<field_info, Count>& all) {
  static_assert((optional_type<std::remove_reference_t<decltype(std::declval<T&>().*Members)>> && ...),
                "tenon: make each member of a one_of a std::optional, std::unique_ptr or tenon::box");
  constexpr auto names = source_names<T>(field_indices<T>{});
  ((all[index_of<T, Members>(names)].oneof = group), ...);
}

template <class T, std::size_t... Index>
consteval auto list_fields(std::index_sequence<Index...> indices) {
  std::array<field_info, sizeof...(Index)> all{};
  if constexpr (lists_members<T>) {
    all = {std::get<Index>(describe<T>::members).whole_info()...};
  } else {
    constexpr auto names = source_names<T>(indices);
    for (std::size_t i = 0; i != names.size(); ++i) all[i].name = names[i];
    if constexpr (lists_fields<T>) {
      std::apply(
          [&]<class... Change>(const Change&... change) {
            ((all[index_of<T, Change::member>(names)] = change.whole_info()), ...);
          },
          describe<T>::fields);
    }
  }
  if constexpr (requires { describe<T>::oneofs; }) {
    std::uint32_t group = 0;
    std::apply([&](auto... oneof) { (mark_oneof<T>(oneof, ++group, all), ...); }, describe<T>::oneofs);
  }
  for (field_info& info : all) {
    if (info.role == field_role::skipped) static_cast<name_set&>(info) = {};
  }
  return all;
}

template <std::size_t Count>
consteval bool numbers_are_distinct(const std::array<field_info, Count>& all) {
  const field_info* const fields = all.data();  // A call to `[]` would count towards Clang's limit on steps.
  for (std::size_t i = 0; i != Count; ++i) {
    for (std::size_t j = 0; j < i && fields[i].number != 0; ++j) {
      if (fields[i].number == fields[j].number) return false;
    }
  }
  return true;
}

/// One `field_info` for each member, in the order of `apply_members`. A skipped one has no name.
template <reflected T>
inline constexpr auto fields_of = [] {
  constexpr auto all = list_fields<T>(field_indices<T>{});
  if constexpr (lists_fields<T> || lists_members<T>) {
    static_assert(names_are_distinct(all),
                  "tenon: two fields of this struct have one name; change one with .name()");
    static_assert(numbers_are_distinct(all), "tenon: two fields of this struct have one .number()");
  }
  return all;
}();

template <class T, std::size_t... Index>
constexpr void visit_members(T& object, auto& visit, std::index_sequence<Index...>) {
  detail::apply_members(object, [&](auto&... members) {
    // A list and not a fold, which Clang limits to 256 members.
    [[maybe_unused]] const std::array<bool, sizeof...(Index)> steps{
        (visit(std::integral_constant<std::size_t, Index>{}, members), true)...};
  });
}

/// Calls `visit(index, member)` for each field that is not skipped. `index` is an integral constant, for
/// `fields_of<T>[index]`.
template <class T, class Visit>
  requires reflected<std::remove_const_t<T>>
constexpr void for_each_member(T& object, Visit&& visit) {
  auto unless_skipped = [&]<std::size_t Index>(std::integral_constant<std::size_t, Index> index,
                                               auto& member) {
    if constexpr (fields_of<std::remove_const_t<T>>[Index].role != field_role::skipped) visit(index, member);
  };
  detail::visit_members(object, unless_skipped, field_indices<std::remove_const_t<T>>{});
}

/// Whether a field is a weight, which configs and the other structured formats leave out.
template <class Member, field_role Role>
consteval bool is_weight() {
  if constexpr (Role == field_role::by_type) {
    return holds_tensors<Member>();
  } else {
    return Role == field_role::weight;
  }
}

}  // namespace detail

/// Calls `visit(name, member)` for each field that is not skipped, in order.
template <class T, class Visit>
  requires reflected<std::remove_const_t<T>>
constexpr void for_each_field(T& object, Visit&& visit) {
  detail::for_each_member(object, [&](std::size_t index, auto& member) {
    visit(detail::fields_of<std::remove_const_t<T>>[index].name, member);
  });
}

}  // namespace tenon
