#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>

namespace tenon {
namespace detail {

TENON_DECL weight_file open_tflite(const stored_file& file, const limits& bounds);

}  // namespace detail

namespace tflite {

/// The constants of every subgraph, under their tensors' names. A repeated name gets `#2`, `#3` and so on.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

}  // namespace tflite
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/tflite/read.ipp>
#endif
