#pragma once

#include <tenon/tensor/extents.hpp>

namespace tenon::detail::padding {

/// A tensor as bytes.
template <class Byte>
struct raw_tensor {
  Byte* data;
  const extents& shape;
  memory_order order;
};

}  // namespace tenon::detail::padding
