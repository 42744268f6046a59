#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/identify.hpp>
#include <tenon/formats/pytorch/export_form.hpp>
#include <tenon/formats/pytorch/legacy_form.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/store.hpp>
#include <tenon/formats/pytorch/tar_form.hpp>
#include <tenon/formats/pytorch/zip_form.hpp>
#include <tenon/formats/quantized/weights.hpp>
#include <tenon/formats/safetensors/read.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/params/index/weight_map.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace tenon {
namespace detail {
namespace checkpoint {

inline void list(weight_index& index, checkpoint_store& store, const open_options& options) {
  const std::string_view bytes = store.file.bytes();
  index.checkpoint = &store;
  if (is_legacy(bytes)) return list_legacy(index, store, options.limits);
  if (is_tar(bytes)) return tar_form(store, options.limits).list(index);
  if (kind_by_signature(bytes) != file_kind::zip) reject_foreign_file(bytes, {}, file_kind::pytorch);
  if (!starts_like_zip(bytes))
    throw error(errc::wrong_format,
                "this is not a PyTorch checkpoint: it is neither a zip archive nor a pickle");
  zip_form(store, options).list(index);
}

inline weight_file open_one(const stored_file& file, const open_options& options) {
  weight_index index{.file = file.name()};
  const auto store = std::make_shared<checkpoint_store>(file);
  index.store = store;
  located_in({.file = index.file}, [&] { list(index, *store, options); });
  return file_of(std::move(index));
}

/// Shards named `.bin` are sometimes safetensors.
inline weight_file open_shard(const stored_file& shard, const open_options& options) {
  return kind_by_signature(shard.bytes()) == file_kind::safetensors
             ? open_safetensors_shard(shard, options.limits)
             : open_one(shard, options);
}

}  // namespace checkpoint

TENON_DECL weight_file open_pytorch(const stored_file& file, const open_options& options) {
  return with_quantized_weights(checkpoint::open_one(file, options), file, options.limits);
}

TENON_DECL weight_file open_pytorch_export(const stored_file& file, const open_options& options) {
  return located_in({.file = file.name()}, [&] { return checkpoint::export_form(file, options).open(); });
}

TENON_DECL weight_file open_pytorch_index(const stored_file& file, const open_options& options) {
  const auto open_shard = [&](const stored_file& shard) { return checkpoint::open_shard(shard, options); };
  return with_quantized_weights(open_weight_map(file, options.limits, open_shard), file, options.limits);
}

}  // namespace detail

namespace pytorch {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  const detail::stored_file file(path);
  const file_kind kind = detail::format_by_content(file.bytes(), options.limits).kind;
  if (kind == file_kind::pytorch_export) return detail::open_pytorch_export(file, options);
  return kind == file_kind::pytorch_index || kind == file_kind::safetensors_index
             ? detail::open_pytorch_index(file, options)
             : detail::open_pytorch(file, options);
}

}  // namespace pytorch
}  // namespace tenon
