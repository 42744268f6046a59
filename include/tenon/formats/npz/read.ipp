#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/npy/header.hpp>
#include <tenon/formats/npz/pickled.hpp>
#include <tenon/formats/npz/read.hpp>
#include <tenon/formats/npz/signature.hpp>
#include <tenon/formats/npz/store.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

/// Describes `entry` by the start of `member`, and inflates no more than that.
inline npz_store::place describe_npz_member(const zip_archive& archive, const zip_member& member,
                                            const limits& bounds, weight_entry& entry, bool& is_pickled) {
  if (const std::string obstacle = zip_obstacle(member); !obstacle.empty()) {
    entry.unreadable = "it " + obstacle;
    return {};
  }
  zip_reader reader(archive, member);
  std::string start(std::min(npy_lead_bytes, member.size), '\0');
  reader.read(start.data(), start.size());
  if (!start.starts_with(npy_magic)) {
    entry.unreadable = "its member of the archive is no .npy file";
    return {};
  }
  const auto [offset, length] = find_npy_header(start, member.size, bounds);
  if (const std::size_t present = start.size(); offset + length > present) {
    start.resize(offset + length);
    reader.read(&start[present], start.size() - present);
  }
  const npy_header header = npy_header_parser(std::string_view(start).substr(offset, length)).parse();
  const std::size_t needed = byte_count(header.array.shape, header.array.dtype);
  entry.dtype = header.array.dtype;
  entry.shape = header.array.shape;
  entry.order = header.array.order;
  is_pickled = header.is_pickled;
  if (!header.unsupported.empty()) {
    entry.unreadable = "it has " + header.unsupported;
  } else if (const std::size_t present = member.size - offset - length; present != needed) {
    throw error(errc::syntax, {"the shape ", entry.shape, " needs ", needed,
                               " bytes, and its member of the archive has ", present});
  }
  return {&member, offset + length, header.byte_order};
}

inline std::vector<pickled_member> list_npz(const stored_file& file, const open_options& options,
                                            weight_index& index) {
  if (!is_npz(file.bytes())) {
    reject_foreign_file(file.bytes());
    throw error(errc::wrong_format, "this is not an .npz file: it does not start as a zip archive does");
  }
  const auto store = std::make_shared<npz_store>(file, options);
  index.store = store;
  std::vector<pickled_member> pickled;
  for (const zip_member& member : store->archive().members()) {
    if (!member.name.ends_with(npz_suffix)) continue;
    weight_entry entry{std::string(member.name.substr(0, member.name.size() - npz_suffix.size()))};
    bool is_pickled = false;
    const npz_store::place place = located_in({.path = entry.name}, [&] {
      return describe_npz_member(store->archive(), member, options.limits, entry, is_pickled);
    });
    store->add(place);
    if (is_pickled) pickled.push_back({index.entries.size(), &member, place.offset});
    index.entries.push_back(std::move(entry));
  }
  open_pickled_members(file, store->archive(), options.limits, index.entries, pickled);
  return pickled;
}

TENON_DECL weight_file open_npz(const stored_file& file, const open_options& options) {
  weight_index index{.file = file.name()};
  const auto pickled = located_in({.file = index.file}, [&] { return list_npz(file, options, index); });
  const weight_file plain = file_of(std::move(index));
  return pickled.empty() ? plain : with_pickled_arrays(plain, pickled);
}

}  // namespace detail

namespace npz {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_npz(detail::stored_file(path), options);
}

}  // namespace npz
}  // namespace tenon
