#pragma once

// What a tensor is to tenon, tenon's own tensors, and the copy between any two.

#include <tenon/base/hide_macros.hpp>
#include <tenon/tensor/any_tensor.hpp>
#include <tenon/tensor/copy.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/float16.hpp>
#include <tenon/tensor/quantized/quantization.hpp>
#include <tenon/tensor/stored_view.hpp>
#include <tenon/tensor/tensor.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/tensor/view.hpp>
#include <tenon/base/restore_macros.hpp>
