#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/python_name.hpp>
#include <tenon/formats/pytorch/dtypes.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/write.hpp>
#include <tenon/formats/pytorch/writing/rewriter.hpp>
#include <tenon/formats/pytorch/writing/state_dict.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io/zip/writer.hpp>
#include <tenon/params/save/writing.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace tenon {
namespace detail::checkpoint {

/// The entry's dtype, or a wider one if PyTorch lacks it.
inline const torch_dtype& dtype_to_write(const weight_entry& entry) {
  for (const dtype wanted : {entry.dtype, widened(entry.dtype)}) {
    for (const torch_dtype& row : torch_dtypes) {
      if (row.type == wanted) return row;
    }
  }
  throw error_at({.path = entry.name}, errc::unsupported,
                 {"a PyTorch checkpoint cannot hold ", name_of(entry.dtype)});
}

/// PyTorch counts pairs of float4, where tenon counts values.
inline extents shape_to_write(const weight_entry& entry) {
  if (entry.dtype != dtype::float4_e2m1) return entry.shape;
  const std::size_t rank = entry.shape.size();
  if (rank == 0 || entry.shape[rank - 1] % 2 != 0) {
    throw error_at({.path = entry.name}, errc::unsupported,
                   {"PyTorch holds float4 in pairs, so the last axis must be even"});
  }
  extents pairs;
  for (const std::size_t extent : entry.shape)
    pairs.push_back(pairs.size() + 1 == rank ? extent / 2 : extent);
  return pairs;
}

/// `write_storage` passes on the bytes of the storage with that number.
inline void write_archive(const std::filesystem::path& path, std::string_view pickled, std::size_t storages,
                          const std::function<void(std::size_t, const zip_writer::sink&)>& write_storage) {
  constexpr std::size_t alignment = 64;  // As PyTorch's own, so that mapped tensors are aligned.
  zip_writer archive(path, alignment);
  const auto add_text = [&](std::string_view name, std::string_view text) {
    archive.add(name, [&](const zip_writer::sink& put) { put(text); });
  };
  add_text("archive/data.pkl", pickled);
  add_text("archive/byteorder", "little");
  for (std::size_t i = 0; i < storages; ++i)
    archive.add(text_from({"archive/data/", i}), [&](const zip_writer::sink& put) { write_storage(i, put); });
  add_text("archive/version", "3\n");
  archive.commit();
}

inline void write_flat(const std::filesystem::path& path, const weight_file& tensors, const setting* values,
                       const progress_callback& progress) {
  weight_feed feed(tensors, progress);
  state_dict_pickler dict;
  for (std::size_t i = 0; i < tensors.entries().size(); ++i) {
    const weight_entry& entry = tensors.entries()[i];
    check_python_name(entry.name);
    dict.add(entry.name, dtype_to_write(entry), shape_to_write(entry), std::to_string(i));
  }
  new_objects made;
  if (values != nullptr) {
    for (const setting& item : values->items) {
      if (tensors.find(item.key) != nullptr)
        throw error_at({.path = item.key}, errc::duplicate, {"a tensor and a value have this name"});
    }
    dict.add_items(*made.of(*values));
  }
  write_archive(path, dict.finished(), tensors.entries().size(),
                [&](std::size_t i, const zip_writer::sink& put) {
                  feed.write(i, dtype_to_write(tensors.entries()[i]).type, memory_order::row_major, put);
                });
}

/// Whether `tensors` have floats where the checkpoint has quantized weights or FP8, so that other calls must
/// rebuild them.
inline bool are_decoded(const weight_file& tensors, const weight_file& like, bool has_dtype) {
  const auto is_decoded = [&](const weight_entry& old) {
    const weight_entry* const entry = tensors.find(old.name);
    if (entry == nullptr) return true;
    return has_dtype && (old.quantization || (entry->dtype != old.dtype && bits_of(old.dtype) <= 8));
  };
  return index_of(like).store.get() != index_of(like).checkpoint ||
         std::any_of(like.entries().begin(), like.entries().end(), is_decoded);
}

/// Null unless `like` is a checkpoint whose objects can be written again.
inline const checkpoint_store* store_to_follow(const weight_file* like, const weight_file& tensors,
                                               bool has_dtype) {
  if (like == nullptr) return nullptr;
  const auto* const store = static_cast<const checkpoint_store*>(index_of(*like).checkpoint);
  if (store == nullptr) return nullptr;
  if (store->zip || is_legacy(store->file.bytes()))
    return are_decoded(tensors, *like, has_dtype) && original_checkpoint(*store).is_flat() ? nullptr : store;
  // The tar form is from before training checkpoints, and holds flat state dicts.
  if (const value_store& values = *index_of(*like).values; values.size() != 0)
    throw cannot_keep(text_from({"the values of PyTorch's tar form, such as ", quote(values.key(0))}));
  return nullptr;
}

}  // namespace detail::checkpoint

namespace detail {

TENON_DECL void write_pytorch(const std::filesystem::path& path, const weight_file& tensors,
                              const weight_write_options& options, const save_extras& extras) {
  located_in({.file = path_text(path)}, [&] {
    const weight_file stored = for_one_file(tensors, options);
    const checkpoint::checkpoint_store* const store =
        checkpoint::store_to_follow(extras.like, stored, options.dtype.has_value());
    const bool writes_values =
        extras.values != nullptr || (store != nullptr && index_of(*extras.like).values->size() != 0);
    if (!options.force) check_target(path, file_kind::pytorch, writes_values ? nullptr : &open_pytorch);
    if (extras.values != nullptr) checkpoint::check_for_python(*extras.values);
    if (store == nullptr) return checkpoint::write_flat(path, stored, extras.values, options.progress);

    checkpoint::checkpoint_rewriter rewriter(*extras.like, *store, stored);
    const weight_file sources = rewriter.to_feed();
    weight_feed feed(sources, options.progress);
    checkpoint::write_archive(
        path, rewriter.pickled(feed, extras.values), rewriter.storages().size(),
        [&](std::size_t i, const zip_writer::sink& put) { rewriter.storages()[i].write(feed, put); });
  });
}

}  // namespace detail

namespace pytorch {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::write_pytorch(path, tensors, options, {});
}

}  // namespace pytorch
}  // namespace tenon
