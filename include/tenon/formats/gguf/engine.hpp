#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/gguf/read.hpp>
#include <tenon/formats/gguf/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::gguf> = &open_with_limits<open_gguf>;

template <>
inline constexpr file_writer writer_for<file_kind::gguf> = &write_with<gguf::write_options, gguf::write>;

}  // namespace tenon::detail
