#pragma once

#include <tenon/codecs/json/quoting.hpp>
#include <tenon/codecs/json/view.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/shards/manifest.hpp>
#include <tenon/params/shards/write.hpp>
#include <tenon/params/writing.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace tenon {

namespace detail {

/// Spreads bytes over new files beside a manifest, which it removes again unless `keep()` is called. No file
/// is replaced, so the old manifest stays good until the new one takes its place.
class shard_files {
 public:
  shard_files(const std::filesystem::path& manifest, std::size_t total, std::size_t shard_bytes)
      : folder_(manifest.parent_path()), shard_bytes_(shard_bytes) {
    const std::size_t count = total == 0 ? 1 : (total - 1) / shard_bytes + 1;
    for (std::size_t generation = 1; names_.size() < count;) {
      names_.push_back(prefix_for(manifest) + std::to_string(generation) + "-shard" +
                       std::to_string(names_.size() + 1) + "of" + std::to_string(count) + ".bin");
      if (std::error_code unknown; std::filesystem::exists(folder_ / names_.back(), unknown)) {
        names_.clear();
        ++generation;
      }
    }
    file_.emplace(folder_ / names_.front());
  }
  shard_files(const shard_files&) = delete;
  shard_files& operator=(const shard_files&) = delete;
  ~shard_files() {
    for (std::error_code ignored; finished_ != 0; --finished_)
      std::filesystem::remove(folder_ / names_[finished_ - 1], ignored);
  }

  static std::string prefix_for(const std::filesystem::path& manifest) {
    return manifest.stem().string() + "-save";
  }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

  void write(std::string_view bytes) {
    while (!bytes.empty()) {
      if (filled_ == shard_bytes_) {
        finish_shard();
        file_.emplace(folder_ / names_[finished_]);
      }
      const std::string_view part = bytes.substr(0, shard_bytes_ - filled_);
      file_->write(part);
      filled_ += part.size();
      bytes.remove_prefix(part.size());
    }
  }

  void finish_shard() {
    file_->commit();
    ++finished_;
    filled_ = 0;
  }

  void keep() { finished_ = 0; }

 private:
  std::filesystem::path folder_;
  std::size_t shard_bytes_;
  std::vector<std::string> names_;
  std::optional<atomic_file> file_;
  std::size_t filled_ = 0;
  std::size_t finished_ = 0;
};

/// The shards that an earlier save to `path` made for it. Those of other writers may be shared, and stay.
inline std::vector<std::string> own_shards(const std::filesystem::path& path) {
  std::vector<std::string> names;
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return names;
  try {
    const mapped_file manifest(path);
    for (const json_view group : manifest_groups(json_view::of(manifest.bytes(), {}))) {
      for (const json_view listed : json_object(group).list("paths")) {
        const std::string name = listed.is_string() ? listed.string() : "";
        if (name.find('/') == std::string::npos && name.starts_with(shard_files::prefix_for(path)))
          names.push_back(name);
      }
    }
  } catch (const error&) {
    return {};  // What is being replaced need not be a manifest.
  }
  return names;
}

inline dtype shard_dtype(const weight_entry& entry, bool allow_lossy) {
  const dtype_kind kind = facts_of(entry.dtype).kind;
  if (entry.dtype == dtype::boolean || entry.dtype == dtype::string || entry.dtype == dtype::float16)
    return entry.dtype;
  const dtype real = kind == dtype_kind::complex ? dtype::complex64 : dtype::float32;
  return storable_dtype(entry, kind < dtype_kind::real ? dtype::int32 : real, allow_lossy);
}

inline std::string manifest_entry(const weight_entry& entry, dtype stored) {
  std::string shape = shape_text(entry.shape);
  std::erase(shape, ' ');
  const std::string type = stored == dtype::float16
                               ? R"("float32","quantization":{"dtype":"float16","original_dtype":"float32"})"
                               : json_string(name_of(stored));
  return R"({"name":)" + json_string(entry.name) + R"(,"shape":)" + shape + R"(,"dtype":)" + type + '}';
}

/// The JSON of one group. `weights` are its entries, joined by commas.
inline std::string manifest_text(std::span<const std::string> shards, const std::string& weights) {
  std::string paths;
  for (const std::string& name : shards) paths.append(paths.empty() ? "" : ",").append(json_string(name));
  return R"([{"paths":[)" + paths + R"(],"weights":[)" + weights + "]}]";
}

/// Passes on the bytes of one weight.
inline void write_shard_weight(const tensor_source& from, dtype stored,
                               const std::function<void(std::string_view)>& write) {
  if (stored != dtype::string) return write_elements(from, stored, memory_order::row_major, write);
  tensor<std::string> strings(from.shape);
  copy_elements(from, {strings.data(), stored, from.shape});
  for (const std::string& text : strings) {
    if (text.size() > std::numeric_limits<std::uint32_t>::max())
      throw error(errc::limit, "a string is longer than 4 GiB");
    const auto length = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(text.size()));
    write({length.data(), length.size()});
    write(text);
  }
}

inline std::size_t shard_bytes_of(const weight_file& tensors, std::span<const dtype> stored) {
  const progress_callback unreported;
  weight_feed feed(tensors, unreported);
  std::size_t total = 0;
  for (std::size_t i = 0; i < stored.size(); ++i) {
    if (stored[i] == dtype::string) {
      feed.with(i, [&](const tensor_source& from) {
        write_shard_weight(from, stored[i], [&](std::string_view bytes) { total += bytes.size(); });
      });
    } else {
      total += byte_count(tensors.entries()[i].shape, stored[i]);
    }
  }
  return total;
}

TENON_DECL void write_shards(const std::filesystem::path& path, const weight_file& tensors,
                             const std::function<std::string(const std::string& manifest)>& document,
                             const shards::write_options& options) {
  located_in({.file = path.string()}, [&] {
    if (options.shard_bytes == 0) throw error(errc::invalid_argument, "shard_bytes must not be 0");
    std::vector<dtype> stored;
    std::string weights;
    for (const weight_entry& entry : tensors.entries()) {
      stored.push_back(shard_dtype(entry, options.allow_lossy));
      weights.append(weights.empty() ? "" : ",").append(manifest_entry(entry, stored.back()));
    }
    shard_files files(path, shard_bytes_of(tensors, stored), options.shard_bytes);
    const std::string text = document(manifest_text(files.names(), weights));

    weight_feed feed(tensors, options.progress);
    for (std::size_t i = 0; i < stored.size(); ++i) {
      feed.with(i, [&](const tensor_source& from) {
        write_shard_weight(from, stored[i], [&](std::string_view bytes) { files.write(bytes); });
      });
    }
    files.finish_shard();
    const std::vector<std::string> outdated = own_shards(path);
    replace_file(path, text);
    files.keep();
    for (const std::string& name : outdated) {
      std::error_code ignored;
      if (std::ranges::count(files.names(), name) == 0)
        std::filesystem::remove(path.parent_path() / name, ignored);
    }
  });
}

}  // namespace detail

namespace shards {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::write_shards(path, tensors, [](const std::string& manifest) { return manifest + '\n'; }, options);
}

}  // namespace shards
}  // namespace tenon
