#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <string_view>

namespace tenon {
namespace detail {

/// A shard is no whole model, so it does not look for quantized weights.
TENON_DECL weight_file open_safetensors_shard(stored_file file, const limits& bounds);
TENON_DECL weight_file open_safetensors(const stored_file& file, const limits& bounds);
TENON_DECL weight_file open_safetensors_index(const stored_file& file, const limits& bounds);

}  // namespace detail

namespace safetensors {

/// Opens one file, or all the shards of an index.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

}  // namespace safetensors
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/safetensors/read.ipp>
#endif
