#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/models/tensorflow/schema/tensor_proto.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <iterator>
#include <optional>

namespace tenon {

struct constant_options {
  /// Allows a conversion that can change values, such as int64 to int32.
  bool allow_lossy = false;
  tenon::limits limits{};
};

/// The shape of a constant, which must be fully known.
[[nodiscard]] TENON_DECL extents constant_shape(const tensor_proto& constant);

namespace detail {

TENON_DECL void fill_from_constant(const tensor_proto& constant, const tensor_destination& destination,
                                   const constant_options& options);

}  // namespace detail

/// Checks a constant as `read_constant` does, and gives its bytes in its own dtype without filling anything.
/// Strings count by their lengths.
[[nodiscard]] TENON_DECL std::size_t constant_size(const tensor_proto& constant,
                                                   const constant_options& options = {});

/// Gives `to` the shape and values of `constant`. Everything is checked before `to` is touched.
template <class Tensor>
void read_constant(const tensor_proto& constant, Tensor&& to, const constant_options& options = {}) {
  if constexpr (detail::require_tensor<Tensor>()) {
    detail::fill_from_constant(constant, detail::tensor_destination(to), options);
  }
}

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/constant.ipp>
#endif
