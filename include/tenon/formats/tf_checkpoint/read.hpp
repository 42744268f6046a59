#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/weights.hpp>

namespace tenon::detail {

/// `file` is the checkpoint's index.
TENON_DECL weight_file open_tf_checkpoint(const stored_file& file, const open_options& options);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/tf_checkpoint/read.ipp>
#endif
