#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace tenon {
namespace detail {

TENON_DECL weight_file open_dynet(const stored_file& file, const open_options& options);

}  // namespace detail

namespace dynet {

/// One entry for each record. A name that repeats gains `#2`, `#3` and so on.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

}  // namespace dynet
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/dynet/read.ipp>
#endif
