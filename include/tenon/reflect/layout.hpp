#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/schema.hpp>

#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Stands for an `unknown_fields` member among the types given to `lay_out`.
inline constexpr schema unknown_fields_marker{schema_kind::custom};

/// Builds a struct's table from one object of it. A null type leaves the member out.
TENON_DECL message_layout lay_out(std::span<const field_info> infos, const schema* const* types,
                                  const void* const* members, const void* object, bool proto3);

/// A table is never destroyed, because a global object may save itself in its destructor.
/// Makes the fields of `weights` the weights of `layout`.
TENON_DECL void add_weights(message_layout& layout, message_layout weights);

TENON_DECL const message_layout& kept_for_good(message_layout layout);

/// For a reader that meets `field` of a oneof: clears any other member that is set by default.
inline void clear_preset_rivals(const message_layout& layout, const field_schema& field, void* object) {
  if (!layout.presets_oneof) return;
  for (const field_schema& other : layout.fields) {
    if (other.oneof == field.oneof && &other != &field && other.type->kind == schema_kind::optional) {
      other.type->as<optional_schema>().reset(other.in(object));
    }
  }
}

/// The complaint about two members of one oneof.
TENON_DECL std::string rivals_text(std::string_view one, std::string_view other);

/// For a writer that meets `field` of a oneof: throws if it and an earlier member are both set.
TENON_DECL void check_alone_in_oneof(const message_layout& layout, const field_schema& field,
                                     const void* object);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/reflect/layout.ipp>
#endif
