#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/pad/options.hpp>
#include <tenon/pad/raw_tensor.hpp>

#include <cstddef>
#include <span>

namespace tenon::detail::padding {

/// `output` has the shape that `padded_shape` gave. `constant` is one element, whatever the mode.
TENON_DECL void pad_bytes(raw_tensor<const std::byte> input, raw_tensor<std::byte> output,
                          std::span<const std::byte> constant, const pad_options& how);

}  // namespace tenon::detail::padding

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/pad/bytes.ipp>
#endif
