#pragma once

// The bytes of one array, for a .npy file or a member of an .npz archive.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/header.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/save/writing.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <string>
#include <string_view>

namespace tenon::detail {

/// The entry's dtype, or a wider one if NumPy lacks it.
inline dtype npy_dtype_for(const weight_entry& entry) {
  if (!is_numeric(widened(entry.dtype))) {
    throw error_at({.path = entry.name}, errc::unsupported,
                   {"a .npy file cannot hold ", name_of(entry.dtype)});
  }
  return entry.dtype == dtype::bfloat16 ? dtype::float32 : widened(entry.dtype);
}

/// Everything before the data, as `numpy.save` writes it. `type` is one of `npy_types`.
inline std::string npy_preamble(dtype type, const extents& shape, memory_order order, bool big_endian) {
  const bool fortran = order == memory_order::column_major;
  std::string tuple = shape_text(shape);
  tuple = text_from({"(", tuple.substr(1, tuple.size() - 2), shape.size() == 1 ? ",)" : ")"});
  std::string header = "{'descr': '";
  const char byte_order = big_endian ? '>' : '<';
  header += bits_of(type) == 8 ? '|' : byte_order;
  header += std::find_if(npy_types.begin(), npy_types.end(), [&](const dtype_code& known) {
              return known.type == type;
            })->code;
  header += text_from({"', 'fortran_order': ", fortran ? "True" : "False", ", 'shape': ", tuple, ", }"});

  // NumPy leaves space for the slowest axis to grow in place, then aligns the data.
  constexpr std::size_t growth_digits = 21;
  constexpr std::size_t alignment = 64;
  if (!shape.empty())
    header.append(growth_digits - std::to_string(shape[axis_at(0, shape.size(), order)]).size(), ' ');
  header.append(alignment - (npy_magic.size() + 4 + header.size() + 1) % alignment, ' ');
  header += '\n';
  return std::string(npy_magic) + '\1' + '\0' + static_cast<char>(header.size() % 256) +
         static_cast<char>(header.size() / 256) + header;
}

/// Passes on what `numpy.save` writes for an entry of `tensors`.
inline void write_npy_array(const weight_file& tensors, std::size_t position, weight_feed& feed,
                            const byte_sink& write) {
  const weight_entry& entry = tensors.entries()[position];
  const dtype type = npy_dtype_for(entry);
  const memory_order order = order_matters(entry.shape) ? entry.order : memory_order::row_major;
  write(npy_preamble(type, entry.shape, order, feed.byte_order(position, type) == std::endian::big));
  feed.write(position, type, order, write);
}

}  // namespace tenon::detail
