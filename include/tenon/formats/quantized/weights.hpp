#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/stored_file.hpp>

namespace tenon::detail {

/// Lets a file that has just been opened from `source` find its quantized weights. Only if some entry may be
/// codes, this reads the configs beside `source`.
TENON_DECL weight_file with_quantized_weights(weight_file file, const stored_file& source,
                                              const limits& bounds);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/quantized/weights.ipp>
#endif
