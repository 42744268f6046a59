#pragma once

// How `params::open` and `params::write` reach a format. The `engine.hpp` of a format's folder gives its
// kinds of file their reader and writer.

#include <tenon/base/paths.hpp>
#include <tenon/formats/opener.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/params/save/extras.hpp>
#include <tenon/params/values/setting.hpp>

#include <filesystem>

namespace tenon::detail {

using file_writer = void (*)(const std::filesystem::path& path, const weight_file& tensors,
                             const weight_write_options& options, const save_extras& extras);

template <file_kind Kind>
inline constexpr file_opener opener_for = nullptr;

/// Apart from the reader, so that a program that only reads has no code for writing.
template <file_kind Kind>
inline constexpr file_writer writer_for = nullptr;

/// Copies the options that all writers share into the writer's own struct, and the metadata if it takes any.
template <class Options>
Options options_for(const std::filesystem::path& path, const weight_write_options& options,
                    const optional_metadata& metadata) {
  Options own;
  own.allow_lossy = options.allow_lossy;
  own.progress = options.progress;
  own.dtype = options.dtype;
  own.shard_bytes = options.shard_bytes;
  own.force = options.force;
  if constexpr (requires { own.metadata; }) {
    if (metadata) own.metadata = *metadata;
  } else if (metadata && !metadata->empty()) {
    throw error(errc::unsupported, "only safetensors and GGUF files hold metadata",
                {.file = path_text(path)});
  }
  return own;
}

/// For a format that holds no values.
template <class Options, void (*Write)(const std::filesystem::path&, const weight_file&, const Options&)>
void write_with(const std::filesystem::path& path, const weight_file& tensors,
                const weight_write_options& options, const save_extras& extras) {
  if (extras.values != nullptr) {
    throw error(errc::unsupported, "only PyTorch, GGUF and safetensors files hold values",
                {.file = path_text(path), .path = extras.values->items[0].key});
  }
  Write(path, tensors, options_for<Options>(path, options, extras.metadata));
}

}  // namespace tenon::detail
