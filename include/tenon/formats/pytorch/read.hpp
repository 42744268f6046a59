#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <string_view>

namespace tenon {
namespace detail {

TENON_DECL weight_file open_pytorch(const stored_file& file, const open_options& options);

TENON_DECL weight_file open_pytorch_export(const stored_file& file, const open_options& options);

TENON_DECL weight_file open_pytorch_index(const stored_file& file, const open_options& options);

}  // namespace detail

namespace pytorch {

/// Opens a checkpoint, a `torch.export` archive, or all the shards of a `.json` index. An entry's name joins
/// the keys and list indices that lead to its tensor with dots.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

}  // namespace pytorch
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/pytorch/read.ipp>
#endif
