#pragma once

#include <tenon/base/compiler.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace tenon::detail {

/// The CRC-32 of zip and gzip. To continue one, pass the CRC of the earlier bytes as `before`.
TENON_DECL std::uint32_t crc32_of(std::string_view bytes, std::uint32_t before = 0);

/// What a piece with the CRC `crc` adds to the CRC of a whole in which `after` bytes follow it. The CRC of
/// the whole is the XOR of the shares of its pieces, so they may be taken in any order.
TENON_DECL std::uint32_t crc32_share(std::uint32_t crc, std::size_t after);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/zip/crc32.ipp>
#endif
