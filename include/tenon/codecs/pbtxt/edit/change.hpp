#pragma once

#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>

namespace tenon::detail::pbtxt {

struct typed_object {
  const schema* type;
  const void* object;

  [[nodiscard]] bool is(schema_kind kind) const { return type->kind == kind; }

  /// What is inside any optionals that are set.
  [[nodiscard]] typed_object content() const {
    if (!is(schema_kind::optional)) return *this;
    const typed_object inner{type->as<optional_schema>().content, type->as<optional_schema>().get(object)};
    return inner.object != nullptr ? inner.content() : *this;
  }

  /// The alternative of a variant, or else the object itself.
  [[nodiscard]] typed_object held() const {
    if (!is(schema_kind::variant)) return *this;
    const alternative_schema& alternative = type->as<variant_schema>().held(object);
    return {alternative.type, alternative.get(object)};
  }

  /// The settings of a class, which `keep` then owns, or else the object itself.
  [[nodiscard]] typed_object settings(erased_object& keep) const {
    if (!is(schema_kind::built)) return *this;
    keep = type->as<built_schema>().settings_of(object);
    return {type->as<built_schema>().settings, keep.get()};
  }

  [[nodiscard]] const message_layout& layout() const { return type->as<message_schema>().layout(); }
  [[nodiscard]] typed_object member(const field_schema& field) const {
    return {field.type, field.in(object)};
  }

  [[nodiscard]] const sequence_schema& list() const { return type->as<sequence_schema>(); }
  [[nodiscard]] std::size_t length() const { return list().length(object); }
  [[nodiscard]] typed_object item(std::size_t index) const {
    return {list().element, list().at(object, index)};
  }
};

/// An object as its text gives it, and as it should be.
struct change {
  typed_object before;
  typed_object after;
  const void* preset = nullptr;  ///< What a reader starts from. Null stands for a value-initialized object.
  /// Whether the same text would now be read differently, because a variant has come to hold another type.
  bool is_retyped = false;

  [[nodiscard]] bool is_none() const {
    return !is_retyped && equal(*after.type, before.object, after.object, compared::values);
  }

  /// The change to something inside. In another struct, a member of the same type may have another preset.
  [[nodiscard]] change part(typed_object old, typed_object now, const void* its_preset = nullptr) const {
    const bool is_read_in_place =
        now.is(schema_kind::message) || (now.is(schema_kind::sequence) && !now.type->is_vector());
    return {old, now, its_preset, old.type != now.type || (is_retyped && is_read_in_place)};
  }

  /// The change to the content, if optionals are set both before and after.
  [[nodiscard]] change unwrapped() const {
    const typed_object old = before.content();
    const typed_object now = after.content();
    if (old.is(schema_kind::optional) || now.is(schema_kind::optional)) return *this;
    return part(old, now, after.is(schema_kind::optional) ? nullptr : preset);
  }

  /// The change to what variants hold.
  [[nodiscard]] change held() const {
    return part(before.held(), after.held(), after.is(schema_kind::variant) ? nullptr : preset);
  }
};

}  // namespace tenon::detail::pbtxt
