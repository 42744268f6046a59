#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/compiler.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/save/extras.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace tenon {
namespace detail {

TENON_DECL void write_by_extension(const std::filesystem::path& path, const weight_file& tensors,
                                   const weight_write_options& options, const save_extras& extras);

/// For a message: ".safetensors, .pt or .json".
TENON_DECL std::string written_extensions();

}  // namespace detail

namespace params {

using tenon::open_options;
using write_options = detail::weight_write_options;

/// Opens a file, or the one model in a folder, and reads only its index. The content decides the format.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

/// The same for memory, which must outlive the result. Bytes that refer to another file are an error.
[[nodiscard]] TENON_DECL weight_file open_bytes(std::span<const std::byte> bytes,
                                                const open_options& options = {});

template <detail::byte_buffer Bytes>
[[nodiscard]] weight_file open_bytes(const Bytes& bytes, const open_options& options = {}) {
  return params::open_bytes({reinterpret_cast<const std::byte*>(std::data(bytes)), std::size(bytes)},
                            options);
}

/// A temporary string or vector would be gone before its tensors are read.
template <detail::byte_buffer Bytes>
  requires(!std::is_trivially_destructible_v<Bytes>)
void open_bytes(const Bytes&& bytes, const open_options& options = {}) = delete;

/// Writes every tensor of `tensors`, one at a time, in the format that the extension of `path` names.
TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options = {});

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/any_format.ipp>
#endif
