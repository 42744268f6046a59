#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/codecs/json/scanner.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/io/mapped_file.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/save/shard_set.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

namespace tenon::detail {

inline constexpr unsigned mark_digits = 12;

/// Of a shard that has no format of its own.
inline constexpr std::string_view raw_data_ending = ".data";

/// "model-save", for model.json and for model.safetensors.index.json.
inline std::string shard_prefix(const std::filesystem::path& manifest) {
  std::string stem = path_text(manifest.stem());
  constexpr std::string_view index = ".safetensors.index";
  if (stem.ends_with(index)) stem.resize(stem.size() - index.size());
  return stem + "-save";
}

inline bool looks_like_shard(std::string_view name) {
  return (name.ends_with(raw_data_ending) || format_by_extension(name).family == format_family::parameters) &&
         is_plain_name(name);
}

/// Whether tenon made the shard for `manifest`: the prefix is followed by the mark of a save. The shards of
/// other writers may be shared, and are never removed.
inline bool is_own_shard(std::string_view name, const std::filesystem::path& manifest) {
  const std::string prefix = shard_prefix(manifest);
  if (!name.starts_with(prefix) || !looks_like_shard(name)) return false;
  const std::size_t mark_end = name.find_first_not_of("0123456789abcdef", prefix.size());
  const std::string_view mark = name.substr(prefix.size(), mark_end - prefix.size());
  const bool counted = !mark.empty() && mark.find_first_of("abcdef") == std::string_view::npos;  // As in 1.0.
  return (counted || mark.size() == mark_digits) && name[mark_end] == '-';
}

inline void add_shards_in_json(std::string_view rest, string_set& names) {
  try {
    for (std::size_t quote = rest.find('"'); quote != std::string_view::npos; quote = rest.find('"')) {
      json_scanner in(rest.substr(quote));
      if (const std::string text = in.string(); looks_like_shard(text)) names.emplace(text);
      rest.remove_prefix(quote + in.offset());
    }
  } catch (const error&) {
    return;  // What is being replaced need not be well formed.
  }
}

/// An ONNX model has its data file's name among its bytes.
inline void add_data_files(std::string_view bytes, const std::string& prefix, string_set& names) {
  constexpr std::size_t longest_ending = 40;
  for (std::size_t at = bytes.find(prefix); at != std::string_view::npos; at = bytes.find(prefix, at + 1)) {
    const std::string_view text = bytes.substr(at, prefix.size() + longest_ending);
    if (const std::size_t end = text.find(raw_data_ending, prefix.size()); end != std::string_view::npos)
      names.emplace(text.substr(0, end + raw_data_ending.size()));
  }
}

/// The shards that a manifest of any format names. A journal does not say which format it served.
inline string_set shards_named_in(const std::filesystem::path& manifest) {
  string_set names;
  if (std::error_code unknown; !std::filesystem::is_regular_file(manifest, unknown)) return names;
  const mapped_file file(manifest);
  if (starts_like_json(file.bytes())) add_shards_in_json(file.bytes(), names);
  if (names.empty()) add_data_files(file.bytes(), shard_prefix(manifest), names);
  return names;
}

/// A journal's records are `MANIFEST/SHARD/SHARD/`, each ended by a zero byte. The last whole one counts.
inline void remove_orphans(const descriptor& journal, const std::filesystem::path& folder) {
  const std::size_t size = journal.regular_size().value_or(0);
  if (size == 0) return;
  const std::shared_ptr<const char> text = journal.map(size);
  std::string_view record(text.get(), size);
  if (record.find('\0') == std::string_view::npos) return;
  record = record.substr(0, record.rfind('\0'));
  record.remove_prefix(record.rfind('\0') + 1);  // If there is none, npos + 1 is 0.

  const std::filesystem::path manifest = folder / path_from(record.substr(0, record.find('/')));
  const string_set in_use = shards_named_in(manifest);
  for (std::size_t end = record.find('/'); end != std::string_view::npos;) {
    record.remove_prefix(end + 1);
    end = record.find('/');
    const std::string name(record.substr(0, end));
    if (is_own_shard(name, manifest) && !in_use.contains(name)) discard_file(folder / path_from(name));
  }
}

TENON_DECL shard_set::shard_set(const std::filesystem::path& manifest, std::vector<std::string> endings)
    : path_(manifest),
      manifest_(manifest),
      folder_(manifest_.target().parent_path()),
      journal_(folder_, manifest, ".journal", &remove_orphans),
      names_(std::move(endings)) {
  if (!names_.empty()) old_access_ = access_of_old_shards();
  std::string start = shard_prefix(manifest_.target());
  const std::uint64_t mark = random_bits();
  for (unsigned shift = 0; shift < 4 * mark_digits; shift += 4)
    start += "0123456789abcdef"[(mark >> shift) & 15U];
  for (std::string& name : names_) name.insert(0, start + '-');
}

TENON_DECL shard_set::~shard_set() {
  for (const std::filesystem::path& path : garbage_) discard_file(path);
}

TENON_DECL atomic_file& shard_set::next() {
  // Finished shards stay unnamed, so that a kill leaves nothing. Each holds a descriptor, so limit their
  // number.
  constexpr std::size_t most_waiting = 16;
  if (waiting_.size() == most_waiting || (!waiting_.empty() && waiting_.back()->is_visible()))
    place_waiting_shards();
  waiting_.push_back(std::make_shared<atomic_file>(folder_ / path_from(names_[placed_ + waiting_.size()]),
                                                   path_, old_access_));
  return *waiting_.back();
}

TENON_DECL void shard_set::commit() {
  manifest_.finish();
  place_waiting_shards();
  flush_folder(folder_);  // The shards must reach the disk before the manifest does.

  const folder_lock lock(folder_, path_);
  std::vector<std::string> old;
  std::vector<std::filesystem::path> outdated;
  bool used_beside_link = false;
  for (const std::string& name : old_shards()) {
    if (kept_.contains(name)) continue;
    if (is_own_shard(name, manifest_.target())) {
      old.push_back(name);
      outdated.push_back(folder_ / path_from(name));
    }
    std::error_code unknown;
    const std::filesystem::path beside = path_.parent_path() / path_from(name);
    if (path_ == manifest_.target() || !std::filesystem::exists(beside, unknown)) continue;
    used_beside_link = true;
    // Release 1.0 wrote the shards beside a link, under the link's name.
    if (is_own_shard(name, std::filesystem::is_symlink(beside, unknown) ? manifest_.target() : path_))
      outdated.push_back(beside);
  }
  if (used_beside_link) link_shards();
  std::vector<std::string> both = names_;
  both.insert(both.end(), old.begin(), old.end());
  note_at_risk(both);

  manifest_.commit();
  garbage_ = std::move(outdated);
  try {
    note_at_risk(old);
  } catch (const error&) {
    return;  // The save succeeded, and the previous record is still valid.
  }
}

TENON_DECL string_set shard_set::old_shards() const {
  try {
    return shards_named_in(manifest_.target());
  } catch (const error&) {
    return {};  // A user may be allowed to replace a file but not to read it.
  }
}

TENON_DECL std::optional<file_access> shard_set::access_of_old_shards() const {
  string_set names = old_shards();
  // These are the names that ONNX's own tools give to external data.
  for (const char* ending : {".data", "_data"}) names.insert(path_text(path_.filename()) + ending);
  std::optional<file_access> common;
  for (const std::string& name : names) {
    for (const std::filesystem::path& folder : {folder_, path_.parent_path()}) {
      const std::optional<file_access> access = access_of(folder / path_from(name));
      if (access && common) common->narrow_to(*access);
      if (!common) common = access;
    }
  }
  return common;
}

TENON_DECL void shard_set::note_at_risk(const std::vector<std::string>& shards) {
  std::string record = path_text(manifest_.target().filename()) + '/';
  for (const std::string& name : shards) record.append(name) += '/';
  journal_.file().write(record + '\0');
  journal_.take_name();
}

TENON_DECL void shard_set::place_waiting_shards() {
  for (const auto& shard : waiting_) shard->finish();
  if (placed_ == 0) note_at_risk(names_);
  for (const auto& shard : waiting_) {
    shard->put_in_place();
    garbage_.push_back(shard->target());
  }
  placed_ += waiting_.size();
  waiting_.clear();
}

TENON_DECL void shard_set::link_shards() {
  std::error_code failure;
  const std::filesystem::path from_link =
      std::filesystem::relative(folder_ / path_from("."), path_.parent_path() / path_from("."), failure);
  if (path_text(from_link) == ".") return;
  for (const std::string& text : names_) {
    const std::filesystem::path name = path_from(text);
    if (!failure) std::filesystem::create_symlink(from_link / name, path_.parent_path() / name, failure);
    if (failure) throw system_failure("link the shards", path_, failure);
    garbage_.push_back(path_.parent_path() / name);
  }
}

}  // namespace tenon::detail
