#pragma once

#include <tenon/formats/dynet/read.hpp>
#include <tenon/formats/dynet/write.hpp>
#include <tenon/formats/engine.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::dynet> = &open_dynet;

template <>
inline constexpr file_writer writer_for<file_kind::dynet> = &write_with<dynet::write_options, dynet::write>;

}  // namespace tenon::detail
