#pragma once

#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/npy/header.hpp>
#include <tenon/params/npy/read.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

TENON_DECL error npz_refusal(location where) {
  return {errc::unsupported, ".npz archives are not supported; unzip this one, and read the .npy files in it",
          std::move(where)};
}

TENON_DECL bool starts_like_npy(std::string_view bytes) { return bytes.starts_with(npy_magic); }

/// The array in the bytes of a file.
inline tensor_source parse_npy(std::string_view bytes, const limits& bounds) {
  if (!npy_magic.starts_with(bytes.substr(0, npy_magic.size()))) {
    if (bytes.starts_with("PK")) throw npz_refusal();
    reject_foreign_file(bytes);
    throw error(errc::wrong_format, "this is not a .npy file: it does not start with \\x93NUMPY");
  }
  const std::size_t length_at = npy_magic.size() + 2;
  if (bytes.size() < length_at) throw truncation("its magic and version", length_at, bytes.size());
  const int major = static_cast<unsigned char>(bytes[length_at - 2]);
  const int minor = static_cast<unsigned char>(bytes[length_at - 1]);
  if (major < 1 || major > 3 || minor != 0) {
    throw error(errc::unsupported,
                ".npy version " + std::to_string(major) + '.' + std::to_string(minor) + " is not supported");
  }
  const std::size_t header_at = length_at + (major == 1 ? 2 : 4);
  if (bytes.size() < header_at) throw truncation("its preamble", header_at, bytes.size());
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[length_at], header_at - length_at);
  if (length > bounds.header_bytes)
    throw past_limit("the header's size", "header_bytes", bounds.header_bytes);
  bytes.remove_prefix(header_at);
  if (bytes.size() < length) throw truncation("its header", length, bytes.size());

  tensor_source array = npy_header_parser(bytes.substr(0, length)).parse();
  bytes.remove_prefix(length);
  check_data_size(byte_count(array.shape, array.type), bytes.size());
  array.data = bytes.data();
  return array;
}

TENON_DECL weight_file open_npy(stored_file file, const limits& bounds) {
  const tensor_source array =
      located_in({.file = file.name()}, [&] { return parse_npy(file.bytes(), bounds); });
  weight_index index{.file = file.name(), .nameless = true};
  index.entries.push_back(
      {std::filesystem::path(file.name()).stem().string(), array.type, array.shape, array.order});
  auto store = std::make_shared<raw_store>();
  store->byte_order = array.byte_order;
  store->places.push_back(
      {0, static_cast<std::size_t>(static_cast<const char*>(array.data) - file.bytes().data())});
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
