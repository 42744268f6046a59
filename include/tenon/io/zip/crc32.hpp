#pragma once

#include <tenon/base/compiler.hpp>

#include <cstdint>
#include <string_view>

namespace tenon::detail {

/// The CRC-32 of zip and gzip. To continue one, pass the CRC of the earlier bytes as `before`.
TENON_DECL std::uint32_t crc32_of(std::string_view bytes, std::uint32_t before = 0);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/zip/crc32.ipp>
#endif
