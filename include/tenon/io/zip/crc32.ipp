#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/crc32_clmul.hpp>
#include <tenon/io/zip/crc32_plain.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tenon::detail {

TENON_DECL std::uint32_t crc32_of(std::string_view bytes, std::uint32_t before) {
#ifdef TENON_X86_64
  if (has_clmul()) return ~crc::advance_clmul(~before, bytes);
#endif
  return ~crc::advance_plain(~before, bytes);
}

TENON_DECL std::uint32_t crc32_share(std::uint32_t crc, std::size_t after) {
  return crc::after_zeros(crc, after);
}

}  // namespace tenon::detail
