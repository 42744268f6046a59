#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/pickle/read.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::pickle> = &open_pickle;

}  // namespace tenon::detail
