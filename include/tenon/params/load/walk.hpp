#pragma once

// Names each weight in an object by its field path, as a PyTorch `state_dict` does.

#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/load/context.hpp>
#include <tenon/params/load/has_weights.hpp>
#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/tensor.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace tenon::detail {

template <class Key>
std::string key_text(const Key& key) {
  if constexpr (std::integral<Key>) {
    return std::to_string(key);
  } else {
    static_assert(std::convertible_to<Key, std::string_view>,
                  "tenon: key a map of weights by strings or integers");
    return std::string(std::string_view(key));
  }
}

/// A visitor that follows what the descriptions declare.
template <class Visitor>
concept has_context = requires(Visitor& visitor) {
  { visitor.context() } -> std::same_as<field_context&>;
};

/// A description's list of names, as views.
template <const auto& Names>
inline constexpr auto views_of = [] {
  std::array<std::string_view, std::size(Names)> views{};
  for (std::size_t i = 0; i < views.size(); ++i) views[i] = Names[i];
  return views;
}();

template <class T>
consteval bool holds_only_tensors() {
  if constexpr (single_weight<T, true> || !container_type<T>) {
    return single_weight<T, true>;
  } else {
    return holds_only_tensors<std::remove_cv_t<content_t<T>>>();
  }
}

template <class T, std::size_t Index, class Member>
consteval void check_description() {
  constexpr const field_info& field = fields_of<T>[Index];
  constexpr bool arranged = field.transposed || has_word(field.words, word_kind::joined) ||
                            has_word(field.words, word_kind::stacked);
  static_assert(
      !arranged || is_one_tensor<Member, true>(),
      "tenon: a field that is .joined() or .transposed() must be one tensor, or an optional of one, "
      "and so must one that is .stacked()");
  static_assert(
      !has_word(field.words, word_kind::shape) || holds_only_tensors<Member>(),
      "tenon: .shape() is for a tensor or a container of tensors; give a struct its sizes with .where()");
  static_assert(!has_word(field.words, word_kind::part_or_zeros) || has_word(field.words, word_kind::shape),
                "tenon: a part that may be zeros takes its extent from the field's .shape(); declare one");
  static_assert(
      !has_word(field.words, word_kind::count) ||
          ((sequence_type<Member> || map_type<Member>) && !single_weight<Member, true>),
      "tenon: .count() is for a vector, an array or a map of tensors or structs; a tensor has a .shape()");
}

template <bool Marked, class T, class Visitor>
void walk_weights(T& value, const std::string& name, Visitor& visitor);

template <bool Marked, class T, class Visitor>
void walk_contents(T& container, const std::string& name, Visitor& visitor) {
  using plain = std::remove_const_t<T>;
  if constexpr (optional_type<plain>) {
    if (container) walk_weights<Marked>(*container, name, visitor);
  } else if constexpr (map_type<plain>) {
    for (auto& item : container)
      walk_weights<Marked>(item.second, child_name(name, key_text(item.first)), visitor);
  } else {
    std::size_t index = 0;
    for (auto& item : container)
      walk_weights<Marked>(item, child_name(name, std::to_string(index++)), visitor);
  }
}

template <class T, std::size_t Index, class Member, class Visitor>
void walk_field(Member& member, const std::string& parent, Visitor& visitor) {
  constexpr const field_info& field = fields_of<T>[Index];
  constexpr bool is_marked_weight = field.role == field_role::weight;
  const std::string path = visitor.field_name(parent, field);
  if constexpr (has_context<Visitor> &&
                (fields_of<T>[Index].transposed || !fields_of<T>[Index].words.empty())) {
    check_description<T, Index, std::remove_cv_t<Member>>();
    visitor.context().enter_field(parent, field);
    walk_weights<is_marked_weight>(member, path, visitor);
    if constexpr (has_word(fields_of<T>[Index].words, word_kind::count))
      visitor.context().sizes.count(path, std::size(member));
    visitor.context().leave_field(field);
  } else {
    walk_weights<is_marked_weight>(member, path, visitor);
  }
}

template <class T, class Visitor>
void walk_fields(T& object, const std::string& name, Visitor& visitor) {
  using plain = std::remove_const_t<T>;
  detail::for_each_member(object,
                          [&]<std::size_t Index, class Member>(std::integral_constant<std::size_t, Index>,
                                                               [[maybe_unused]] Member& member) {
                            if constexpr (field_has_weights<plain, Index, Member>())
                              walk_field<plain, Index>(member, name, visitor);
                          });
}

template <class T, class Visitor>
void walk_object(T& object, const std::string& name, Visitor& visitor) {
  using description = describe<std::remove_const_t<T>>;
  if constexpr (requires { visitor.object(name, object); }) visitor.object(name, object);
  if constexpr (has_context<Visitor> && requires { description::ignored; })
    visitor.context().ignore(name, views_of<description::ignored>);
  if constexpr (has_context<Visitor> && requires { description::own_sizes; }) {
    visitor.context().sizes.enter_object(views_of<description::own_sizes>);
    walk_fields(object, name, visitor);
    visitor.context().sizes.leave();
  } else {
    walk_fields(object, name, visitor);
  }
}

template <bool Marked, class T, class Visitor>
void walk_tensor(T& tensor, const std::string& name, Visitor& visitor) {
  // Files that release 1.1.0 wrote have an entry for each innermost `std::array`.
  if constexpr (has_context<Visitor> && nested_array<T> && std::rank_v<T> <= 1) {
    if (field_context& context = visitor.context(); context.offers_rows(name)) {
      const bool outer = std::exchange(context.in_rows, true);
      walk_contents<Marked>(tensor, name, visitor);
      context.in_rows = outer;
      return;
    }
  }
  visitor.tensor(name, tensor);
}

/// Calls `visitor.tensor` or `visitor.scalar` for each weight, and `visitor.enter` before each container. If
/// the visitor has `object`, that is called for each struct before its fields. If it has `choose`, that is
/// called for each variant before its alternative is walked.
template <bool Marked, class T, class Visitor>
void walk_weights(T& value, const std::string& name, Visitor& visitor) {
  using plain = std::remove_const_t<T>;
  if constexpr (Marked && element<plain>) {
    visitor.scalar(name, value);
  } else if constexpr (single_weight<plain, Marked>) {
    walk_tensor<Marked>(value, name, visitor);
  } else if constexpr (container_type<plain>) {
    visitor.template enter<Marked>(name, value);
    walk_contents<Marked>(value, name, visitor);
  } else if constexpr (variant_type<plain>) {
    if constexpr (requires { visitor.template choose<Marked>(name, value); })
      visitor.template choose<Marked>(name, value);
    std::visit([&](auto& active) { walk_weights<Marked>(active, name, visitor); }, value);
  } else if constexpr (reflected<plain>) {
    walk_object(value, name, visitor);
  }
}

/// The base of visitors that resize no container and ignore aliases.
struct passive_visitor {
  template <bool Marked>
  static void enter(const std::string& /*name*/, const auto& /*container*/) {}

  static std::string field_name(std::string_view parent, const field_info& field) {
    return child_name(parent, field.name);
  }
};

}  // namespace tenon::detail
