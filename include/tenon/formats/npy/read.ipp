#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/npy/header.hpp>
#include <tenon/formats/npy/read.hpp>
#include <tenon/formats/pickle/read.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

/// Leaves the elements in `bytes`.
inline npy_header take_npy_header(std::string_view& bytes, const limits& bounds) {
  if (!npy_magic.starts_with(bytes.substr(0, npy_magic.size()))) {
    reject_foreign_file(bytes);
    throw error(errc::wrong_format, "this is not a .npy file: it does not start with \\x93NUMPY");
  }
  const auto [offset, length] = find_npy_header(bytes, bytes.size(), bounds);
  npy_header header = npy_header_parser(bytes.substr(offset, length)).parse();
  bytes.remove_prefix(offset + length);
  if (header.unsupported.empty())
    check_data_size(byte_count(header.array.shape, header.array.dtype), bytes.size());
  return header;
}

TENON_DECL weight_file open_npy(stored_file file, const limits& bounds) {
  std::string_view rest = file.bytes();
  npy_header header = located_in({.file = file.name()}, [&] { return take_npy_header(rest, bounds); });
  if (header.is_pickled && rest.starts_with('\x80')) {
    weight_file arrays = open_pickled_arrays(file, rest, "", limits_for_pickle(bounds, rest.size()));
    if (!arrays.entries().empty()) return arrays;
  }
  if (!header.unsupported.empty())
    throw error_at({.file = file.name()}, errc::unsupported, {header.unsupported, " is not supported"});
  weight_index index{.file = file.name(), .nameless = true};
  const std::string stem = path_text(path_from(file.name()).stem());
  header.array.name = stem.empty() ? "tensor" : stem;
  index.entries.push_back(header.array);
  auto store = std::make_shared<raw_store>();
  store->byte_order = header.byte_order;
  store->places.push_back({0, file.bytes().size() - rest.size()});
  store->files.push_back(std::move(file));
  index.store = std::move(store);
  return file_of(std::move(index));
}

}  // namespace detail

namespace npy {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_npy(detail::stored_file(path), options.limits);
}

}  // namespace npy
}  // namespace tenon
