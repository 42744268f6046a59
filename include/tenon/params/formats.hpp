#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/format.hpp>

#include <filesystem>

namespace tenon {
namespace detail {

TENON_DECL void write_by_extension(const std::filesystem::path& path, const weight_file& tensors,
                                   const format_write_options& options);

}  // namespace detail

namespace params {

using tenon::open_options;
using write_options = detail::weight_write_options;

/// Reads the index alone. The extension chooses the format; failing that, the first bytes do.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

/// Writes every tensor of `tensors`, one at a time, in the format that the extension of `path` names.
TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options = {});

}  // namespace params
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/formats.ipp>
#endif
