#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/npy/header.hpp>
#include <tenon/params/npy/write.hpp>
#include <tenon/params/writing.hpp>

#include <bit>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::npy {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = path.string()}, [&] {
    if (tensors.entries().size() != 1) {
      throw error(errc::unsupported,
                  "a .npy file holds one tensor, not " + std::to_string(tensors.entries().size()));
    }
    const weight_entry& entry = tensors.entries().front();
    if (!detail::is_numeric(entry.dtype)) {
      throw error(errc::unsupported, "a .npy file cannot hold " + std::string(name_of(entry.dtype)),
                  {.path = detail::excerpt(entry.name)});
    }
    const dtype type = entry.dtype == dtype::bfloat16 ? dtype::float32 : entry.dtype;
    const memory_order order = detail::order_matters(entry.shape) ? entry.order : memory_order::row_major;

    detail::atomic_file file(path);

    detail::weight_feed(tensors, options.progress).with(0, [&](detail::tensor_source source) {
      // The bytes of a big-endian array pass through as they are, as in numpy.
      const bool big_endian = std::exchange(source.byte_order, std::endian::native) == std::endian::big;
      file.write(detail::npy_preamble(type, entry.shape, order, big_endian));
      detail::write_elements(source, type, order, [&](std::string_view bytes) { file.write(bytes); });
    });
    file.commit();
  });
}

}  // namespace tenon::npy
