#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/array_writer.hpp>
#include <tenon/formats/npy/write.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io.hpp>
#include <tenon/params/save/writing.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::npy {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    if (tensors.entries().size() != 1) {
      throw error(errc::unsupported, {"a .npy file holds one tensor, not ", tensors.entries().size()});
    }
    if (!options.force) detail::check_target(path, file_kind::npy);
    const weight_file stored = detail::for_one_file(tensors, options);
    detail::weight_feed feed(stored, options.progress, {.keeps_byte_order = true});
    detail::atomic_file file(path);
    detail::write_npy_array(stored, 0, feed, [&](std::string_view bytes) { file.write(bytes); });
    file.commit();
  });
}

}  // namespace tenon::npy
