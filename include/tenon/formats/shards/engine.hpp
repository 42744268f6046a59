#pragma once

#include <tenon/formats/engine.hpp>
#include <tenon/formats/shards/read.hpp>
#include <tenon/formats/shards/write.hpp>

namespace tenon::detail {

template <>
inline constexpr file_opener opener_for<file_kind::tfjs_manifest> = &open_with_limits<open_manifest>;

// Any other JSON may be a manifest, or hold one.
template <>
inline constexpr file_opener opener_for<file_kind::tfjs_graph_model> = &open_with_limits<open_manifest>;
template <>
inline constexpr file_opener opener_for<file_kind::keras_config> = &open_with_limits<open_manifest>;
template <>
inline constexpr file_opener opener_for<file_kind::json> = &open_with_limits<open_manifest>;

template <>
inline constexpr file_writer writer_for<file_kind::json> = &write_with<shards::write_options, shards::write>;

}  // namespace tenon::detail
