#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

namespace tenon::detail {

TENON_DECL stored_file::stored_file(const std::filesystem::path& path)
    : stored_file(descriptor::open_to_read(path), true) {}

TENON_DECL stored_file::stored_file(descriptor file, bool keep_descriptor)
    : name_(path_text(file.path())), has_folder_(true) {
  const auto mapping = std::make_shared<mapped_file>(std::move(file));
  stamp_ = mapping->stamp();
  bytes_ = mapping->bytes();
  owner_ = mapping;
  is_mapped_ = mapping->is_mapped();
  drops_pages_ = !keep_descriptor && is_mapped_;
  if (keep_descriptor && stamp_.is_regular) {
    file_ = &mapping->file();
  } else {
    static_cast<void>(mapping->take_descriptor());  // Closes it.
  }
}

TENON_DECL stored_file stored_file::in_memory(std::string_view bytes, std::string name,
                                              std::shared_ptr<const void> owner) {
  stored_file memory;
  memory.name_ = std::move(name);
  memory.bytes_ = bytes;
  memory.owner_ = std::move(owner);
  return memory;
}

TENON_DECL descriptor stored_file::neighbour(const std::string& name) const {
  if (!has_folder_) {
    throw error_at({.file = name_}, errc::unsupported,
                   {"these bytes name the file ", quote(name),
                    ", but have no folder to find it in; open the model by its path"});
  }
  return descriptor::open_regular(neighbour_path(path_from(name_), name));
}

TENON_DECL stored_file stored_file::open_neighbour(const std::string& name, std::size_t siblings) const {
  return {neighbour(name), siblings < most_descriptors};
}

/// Whether `file` is in the folder that holds `model`, or below it, once the links among folders are
/// followed.
inline bool lies_beside(const descriptor& file, const std::filesystem::path& model) {
  std::error_code unknown;
  const std::filesystem::path real = std::filesystem::canonical(behind_links(file.path()), unknown);
  const std::filesystem::path folder = std::filesystem::canonical(model.parent_path() / ".", unknown);
  // Ask the open file too, in case a link has changed since it was opened.
  return !folder.empty() &&
         std::mismatch(folder.begin(), folder.end(), real.begin(), real.end()).first == folder.end() &&
         file.is_at(real);
}

TENON_DECL stored_file stored_file::open_raw_neighbour(const std::string& name, std::size_t siblings,
                                                       const limits& bounds) const {
  descriptor file = neighbour(name);
  const std::filesystem::path model = path_from(name_);
  if (!bounds.outside_links && !lies_beside(file, model) && !lies_beside(file, behind_links(model))) {
    throw error(errc::limit, {quote(name),
                              " is a link to a file outside the model's folder; if you trust the model, set "
                              "limits.outside_links to allow it"});
  }
  return {std::move(file), siblings < most_descriptors};
}

TENON_DECL error stored_file::shrunk() const {
  return error_at({.file = name_}, errc::truncated, {"the file was truncated after it was opened"});
}

TENON_DECL void stored_file::check_unchanged() const {
  if (!stamp_.is_regular) return;
  const std::optional<file_stamp> now = file_ != nullptr ? file_->stamp() : stamp_of(path_from(name_));
  if (!now || !now->is_same_file(stamp_) || *now == stamp_) return;
  if (now->size < stamp_.size) throw shrunk();
  throw error_at({.file = name_}, errc::io, {"the file was changed in place after it was opened"});
}

TENON_DECL std::optional<descriptor> stored_file::reopen(bool direct) const {
  std::optional<descriptor> again =
      is_mapped_ ? descriptor::try_open(path_from(name_), direct) : std::nullopt;
  if (again && !again->stamp().is_same_file(stamp_)) again.reset();
  return again;
}

TENON_DECL void stored_file::read_all(const descriptor& source, std::size_t offset,
                                      std::span<char> to) const {
  while (!to.empty()) {
    const std::size_t done = source.read_some_at(offset, to);
    if (done == 0) throw shrunk();
    offset += done;
    to = to.subspan(done);
  }
}

TENON_DECL void stored_file::copy(std::size_t offset, std::size_t size, char* to) const {
  if (!is_mapped_) return static_cast<void>(bytes_.copy(to, size, offset));
  if (const descriptor* const own = own_descriptor()) return read_all(*own, offset, {to, size});
  if (const std::optional<descriptor> again = reopen(false)) return read_all(*again, offset, {to, size});
  // Another file has taken the name of this one, so only the mapping is left.
  constexpr std::size_t step = std::size_t{4} << 20U;
  for (std::size_t done = 0; done < size; done += step) {
    const std::size_t part = std::min(step, size - done);
    fetch(offset + done, part);
    bytes_.copy(to + done, part, offset + done);
    finished_with(offset + done, part);
  }
}

TENON_DECL byte_copier stored_file::copier_for(std::string_view part) const {
  if (!is_mapped_ || !holds(part)) return {};
  return [this](std::string_view from, char* to) { copy(offset_of(from.data()), from.size(), to); };
}

TENON_DECL void stored_file::fetch(std::size_t offset, std::size_t size) const {
  if (is_mapped_ && !fetch_pages(bytes_, offset, size)) throw shrunk();
}

TENON_DECL void stored_file::finished_with(std::size_t offset, std::size_t size) const {
  if (drops_pages_) drop_pages(bytes_, offset, size);
}

/// Whether a relative path, in its normal form, stays in its folder and has only plain names.
inline bool stays_inside(std::string_view rest) {
  constexpr auto separator = static_cast<char>(std::filesystem::path::preferred_separator);
  for (std::size_t end = 0; end != std::string_view::npos; rest.remove_prefix(end + 1)) {
    end = rest.find(separator);
    const std::string_view step = rest.substr(0, end);
    if (step == ".." || (step != "." && !is_plain_name(step))) return false;
  }
  return true;
}

TENON_DECL std::filesystem::path shard_path(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path relative = path_from(name).lexically_normal();
  if (relative.empty() || relative.has_root_path() || name.find('\0') != std::string::npos ||
      !stays_inside(path_text(relative))) {
    throw error(errc::unsupported, {"the shard ", quote(name), " is not a path inside the model's folder"});
  }
  return folder / relative;
}

TENON_DECL std::filesystem::path neighbour_path(const std::filesystem::path& naming,
                                                const std::string& name) {
  std::filesystem::path beside = shard_path(naming.parent_path(), name);
  std::error_code unknown;
  if (std::filesystem::exists(beside, unknown)) return beside;
  std::filesystem::path behind = shard_path(behind_links(naming).parent_path(), name);
  return std::move(std::filesystem::exists(behind, unknown) ? behind : beside);
}

TENON_DECL error truncation(std::string_view what, std::uint64_t needed, std::uint64_t present) {
  return {errc::truncated, text_from({"the file is truncated, as by a download that stopped: it has ",
                                      present, " of the ", needed, " bytes of ", what})};
}

TENON_DECL void check_data_size(std::uint64_t needed, std::size_t present) {
  if (present < needed) throw truncation("its data", needed, present);
  if (present > needed)
    throw error(errc::syntax, {present - needed, " bytes are left over after the last tensor"});
}

}  // namespace tenon::detail
