#pragma once

// NumPy's arrays in a pickle, which may be a file, the body of a .npy file or a member of an .npz archive.

#include <tenon/base/compiler.hpp>
#include <tenon/formats/pickle/limits.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

#include <string_view>

namespace tenon::detail {

/// `pickle` is a part of `file`. Its entries and values are named by their paths, which start with `root`
/// unless that is empty. There may be no entries. `bounds` are those of `limits_for_pickle`.
TENON_DECL weight_file open_pickled_arrays(const stored_file& file, std::string_view pickle,
                                           std::string_view root, const limits& bounds);

TENON_DECL weight_file open_pickle(const stored_file& file, const open_options& options);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/pickle/read.ipp>
#endif
