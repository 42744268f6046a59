#pragma once

#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <span>

namespace tenon::detail {

/// Stands for an `unknown_fields` member among the types given to `lay_out`.
inline constexpr schema unknown_fields_marker{schema_kind::custom};

/// Builds a struct's table from one object of it. A null type leaves the member out.
inline message_layout lay_out(std::span<const field_info> infos, const schema* const* types,
                              const void* const* members, const void* object) {
  message_layout layout;
  for (std::size_t i = 0; i < infos.size(); ++i) {
    const auto offset =
        static_cast<std::size_t>(static_cast<const char*>(members[i]) - static_cast<const char*>(object));
    if (types[i] == &unknown_fields_marker) {
      layout.unknown_offset = offset;
    } else if (types[i] != nullptr) {
      // Less one, no number wraps around to the end.
      const auto later = [&](const field_schema& other) { return other.number - 1 > infos[i].number - 1; };
      layout.fields.insert(std::ranges::find_if(layout.fields, later), {infos[i], types[i], offset});
    }
  }
  return layout;
}

}  // namespace tenon::detail
