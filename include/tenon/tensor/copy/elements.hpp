#pragma once

// The converting copy, between elements on the host.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/handles.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <cstddef>

namespace tenon::detail {

/// For a streaming reader: copies a run of elements, which has one axis, to their places in `to`. The run
/// starts at element `first` of the tensor, counted in `order`.
TENON_DECL void scatter_run(const stored_view& run, memory_order order, std::size_t first,
                            const tensor_target& to);

/// For a streaming writer: copies `count` elements of `from` to `run.data`, starting at element `first` in
/// `run.order`. `run.shape` and `run.strides` are not used.
TENON_DECL void gather_run(const stored_view& from, std::size_t first, std::size_t count,
                           const tensor_target& run);

/// Copies a whole tensor to one of the same shape. Lossy conversions are allowed: see `check_conversion`.
TENON_DECL void copy_elements(const stored_view& from, const tensor_target& to);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/copy.ipp>
#endif
