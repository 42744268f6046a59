#pragma once

#include <string_view>

namespace tenon::detail::tf_checkpoint {

inline constexpr std::string_view index_ending = ".index";

/// An index ends with the magic number of LevelDB's tables.
inline bool is_index(std::string_view bytes) { return bytes.ends_with("\x57\xFB\x80\x8B\x24\x75\x47\xDB"); }

}  // namespace tenon::detail::tf_checkpoint
