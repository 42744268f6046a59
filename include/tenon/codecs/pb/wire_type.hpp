#pragma once

#include <cstdint>
#include <string_view>

namespace tenon::detail::wire {

enum class wire_type : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  delimited = 2,
  group_start = 3,
  group_end = 4,
  fixed32 = 5,
};

inline std::string_view name_of(wire_type type) {
  switch (type) {
    case wire_type::varint:
      return "a varint";
    case wire_type::fixed64:
      return "8 fixed bytes";
    case wire_type::fixed32:
      return "4 fixed bytes";
    case wire_type::delimited:
      return "length-delimited data";
    default:
      return "a group";
  }
}

}  // namespace tenon::detail::wire
