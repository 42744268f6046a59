#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/save/extras.hpp>
#include <tenon/weights.hpp>

#include <filesystem>

namespace tenon::detail {

TENON_DECL void write_pytorch(const std::filesystem::path& path, const weight_file& tensors,
                              const weight_write_options& options, const save_extras& extras);

}  // namespace tenon::detail

namespace tenon::pytorch {

using write_options = detail::weight_write_options;

/// Writes a dict of row-major tensors, which `torch.load` reads with `weights_only=True` and `mmap=True`.
TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options = {});

}  // namespace tenon::pytorch

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/pytorch/write.ipp>
#endif
