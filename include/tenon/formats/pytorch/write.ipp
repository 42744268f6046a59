#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/python_name.hpp>
#include <tenon/formats/pytorch/dtypes.hpp>
#include <tenon/formats/pytorch/pickler.hpp>
#include <tenon/formats/pytorch/read.hpp>
#include <tenon/formats/pytorch/write.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io/zip/writer.hpp>
#include <tenon/params/save/writing.hpp>

#include <cstddef>
#include <filesystem>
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

inline void write_archive(const std::filesystem::path& path, const weight_file& tensors,
                          const progress_callback& progress) {
  weight_feed feed(tensors, progress);
  state_dict_pickler pickler;
  for (std::size_t i = 0; i < tensors.entries().size(); ++i) {
    const weight_entry& entry = tensors.entries()[i];
    check_python_name(entry.name);
    pickler.add(entry.name, dtype_to_write(entry), shape_to_write(entry), std::to_string(i));
  }

  constexpr std::size_t alignment = 64;  // As PyTorch's own, so that mapped tensors are aligned.
  zip_writer archive(path, alignment);
  const auto add_text = [&](std::string_view name, std::string_view text) {
    archive.add(name, [&](const zip_writer::sink& put) { put(text); });
  };
  add_text("archive/data.pkl", pickler.finished());
  add_text("archive/byteorder", "little");
  for (std::size_t i = 0; i < tensors.entries().size(); ++i) {
    const dtype type = dtype_to_write(tensors.entries()[i]).type;
    archive.add(text_from({"archive/data/", i}),
                [&](const zip_writer::sink& put) { feed.write(i, type, memory_order::row_major, put); });
  }
  add_text("archive/version", "3\n");
  archive.commit();
}

}  // namespace detail::checkpoint

namespace pytorch {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    if (!options.force) detail::check_target(path, file_kind::pytorch, &detail::open_pytorch);
    detail::checkpoint::write_archive(path, detail::for_one_file(tensors, options), options.progress);
  });
}

}  // namespace pytorch
}  // namespace tenon
