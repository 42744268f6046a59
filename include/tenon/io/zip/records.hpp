#pragma once

// What reading and writing share of the zip format. Its numbers are little-endian.

#include <tenon/base/sizes.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::detail {

/// The unsigned number in the `width` bytes at `offset`, which the caller has checked.
inline std::uint64_t little_endian_at(std::string_view bytes, std::size_t offset, std::size_t width) {
  std::uint64_t number = 0;
  while (width-- > 0) number = number << 8U | static_cast<unsigned char>(bytes[offset + width]);
  return number;
}

/// The same for a size or an offset. One that `std::size_t` cannot hold lies past the end of any file.
inline std::size_t size_at(std::string_view bytes, std::size_t offset, std::size_t width) {
  return capped_size(little_endian_at(bytes, offset, width));
}

inline void append_little_endian(std::string& bytes, std::uint64_t number, std::size_t width) {
  for (; width > 0; --width, number >>= 8U) bytes += static_cast<char>(number & 0xFFU);
}

namespace zip {

struct record {
  std::string_view signature;
  std::size_t size;  ///< Of the fixed part.

  /// Whether the whole fixed part is at `offset`.
  [[nodiscard]] constexpr bool is_at(std::string_view bytes, std::size_t offset) const {
    return offset <= bytes.size() && bytes.size() - offset >= size &&
           bytes.substr(offset).starts_with(signature);
  }
};

inline constexpr record local_header{"PK\3\4", 30};
inline constexpr record directory_entry{"PK\1\2", 46};
inline constexpr record zip64_end{"PK\6\6", 56};
inline constexpr record zip64_locator{"PK\6\7", 20};
inline constexpr record end{"PK\5\6", 22};

/// This value in a four-byte field means that the real one is in the extra field `zip64_extra`.
inline constexpr std::uint64_t in_zip64 = 0xFFFF'FFFF;
inline constexpr std::uint64_t zip64_extra = 1;

inline constexpr unsigned stored = 0;
inline constexpr unsigned deflated = 8;

}  // namespace zip
}  // namespace tenon::detail
