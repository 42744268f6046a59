#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/tf_checkpoint/read.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::tf_checkpoint> = &open_tf_checkpoint;

}  // namespace tenon::detail
