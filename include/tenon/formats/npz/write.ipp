#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/array_writer.hpp>
#include <tenon/formats/npy/python_name.hpp>
#include <tenon/formats/npz/write.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io/zip/writer.hpp>
#include <tenon/params/save/writing.hpp>

#include <filesystem>
#include <string>

namespace tenon::npz {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    if (!options.force) detail::check_target(path, file_kind::npz);
    const weight_file stored = detail::for_one_file(tensors, options);
    detail::weight_feed feed(stored, options.progress);
    for (const weight_entry& entry : stored.entries()) {
      detail::npy_dtype_for(entry);
      detail::check_python_name(entry.name);
      if (entry.name.find('\0') != std::string::npos) {
        throw detail::error_at({.path = entry.name}, errc::unsupported,
                               {"NumPy would cut this name at its zero byte"});
      }
    }
    detail::zip_writer archive(path);
    for (const weight_entry& entry : stored.entries()) {
      archive.add(entry.name + ".npy", [&](const detail::zip_writer::sink& put) {
        detail::write_npy_array(stored, detail::index_of(stored).position_of(entry), feed, put);
      });
    }
    archive.commit();
  });
}

}  // namespace tenon::npz
