#pragma once

// Makes views of quantized weights, and tells a reader which bytes such a view needs.

#include <tenon/base/compiler.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/quantized/quantization.hpp>
#include <tenon/tensor/stored_view.hpp>

#include <array>
#include <cstddef>
#include <memory>
#include <span>

namespace tenon::detail {

/// All of a weight, with the axes of `weight.shape`. Throws if a part has too few bytes.
TENON_DECL stored_view view_of(quantized_weight weight);

/// Throws unless the scales, zero points and axis fit a tensor of `shape`.
TENON_DECL void check_quantization(const quantization& scaling, const extents& shape);

/// The values that a view of integers stands for. The integers may have any strides.
TENON_DECL stored_view with_scales(const stored_view& integers, std::shared_ptr<const quantization> scaling);

/// Throws if the view's index of groups names one that does not exist. Copying finds that too.
TENON_DECL void check_groups(const stored_view& view);

/// Whether two views of quantized weights would be equal if their parts had the same bytes.
TENON_DECL bool have_same_form(const stored_view& a, const stored_view& b);

/// Bytes for each `quantized_weight::role`.
using part_bytes = std::array<std::span<const std::byte>, quantized_weight::most_parts>;

/// The run of each part's bytes that decoding `view` reads. Where the weight has rows, these are whole.
TENON_DECL part_bytes bytes_needed(const stored_view& view);

/// `view`, reading `copies` in place of `originals`, which include `bytes_needed(view)`. The copies must
/// outlive the result.
TENON_DECL stored_view reading_from(stored_view view, const part_bytes& originals, const part_bytes& copies);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/tensor/quantized/views.ipp>
#endif
