#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::pytorch> = &open_pytorch;
template <>
inline constexpr file_opener opener_for<file_kind::pytorch_index> = &open_pytorch_index;
template <>
inline constexpr file_opener opener_for<file_kind::pytorch_export> = &open_pytorch_export;

template <>
inline constexpr file_writer writer_for<file_kind::pytorch> =
    &write_with<pytorch::write_options, pytorch::write>;

}  // namespace tenon::detail
