#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/io/byte_window.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

static_assert(std::endian::native == std::endian::little,
              "tenon: parameter files need a little-endian target");

/// The bytes that tensors are copied out of: a mapped file, or memory. They stay at one address while this
/// object or a copy lives.
class stored_file {
 public:
  TENON_DECL explicit stored_file(const std::filesystem::path& path);

  /// `bytes` must outlive the result, unless `owner` keeps them. `name` is only for errors.
  [[nodiscard]] TENON_DECL static stored_file in_memory(std::string_view bytes, std::string name = {},
                                                        std::shared_ptr<const void> owner = {});

  /// The same for bytes that the caller has read from `path`. Files that they name are looked for there.
  [[nodiscard]] static stored_file read_from(const std::filesystem::path& path, std::string_view bytes,
                                             std::shared_ptr<const void> owner = {}) {
    stored_file file = in_memory(bytes, path_text(path), std::move(owner));
    file.has_folder_ = true;
    return file;
  }

  /// Opens a regular file that this one names, such as a shard; see `shard_path`. It is an error for bytes in
  /// memory. `siblings` is the number already open. After the first few, the file keeps no descriptor.
  [[nodiscard]] TENON_DECL stored_file open_neighbour(const std::string& name, std::size_t siblings) const;

  /// The same for data without a header. Any file could pass for that, so a link may not lead elsewhere.
  [[nodiscard]] TENON_DECL stored_file open_raw_neighbour(const std::string& name, std::size_t siblings,
                                                          const limits& bounds) const;

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  /// The path as it was given. It may be empty for memory.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// Whether there is a folder in which to look for other files.
  [[nodiscard]] bool has_folder() const { return has_folder_; }

  /// Whether the path that this was opened by now leads to another file.
  [[nodiscard]] bool was_replaced() const { return file_ != nullptr && !file_->is_at(file_->path()); }

  /// If false, the bytes are the program's own, or a copy that cannot change.
  [[nodiscard]] bool is_mapped() const { return is_mapped_; }

  /// `place` is among `bytes()`.
  [[nodiscard]] std::size_t offset_of(const void* place) const {
    return static_cast<std::size_t>(static_cast<const char*>(place) - bytes_.data());
  }

  /// Throws if the file has been written to, or cut short, since it was opened. Replacing it does no harm.
  TENON_DECL void check_unchanged() const;

  [[nodiscard]] TENON_COLD TENON_DECL error shrunk() const;

  /// Null unless the file is mapped, and has kept its descriptor.
  [[nodiscard]] const descriptor* own_descriptor() const { return is_mapped_ ? file_ : nullptr; }

  /// Opens the mapped file again. Nothing if the system refuses, or the path now leads to another file.
  [[nodiscard]] TENON_DECL std::optional<descriptor> reopen(bool direct) const;

  /// Reads through a descriptor of this file.
  TENON_DECL void read_all(const descriptor& source, std::size_t offset, std::span<char> to) const;

  /// If the file has shrunk, this throws where `memcpy` from the mapping would raise a signal.
  TENON_DECL void copy(std::size_t offset, std::size_t size, char* to) const;

  /// Whether `part` lies among `bytes()`.
  [[nodiscard]] bool holds(std::string_view part) const {
    return !std::less()(part.data(), bytes_.data()) &&
           !std::greater()(part.data() + part.size(), bytes_.data() + bytes_.size());
  }

  /// `copy` for a decoder of `part`, which may lie in this file or in memory. This object must outlive it.
  [[nodiscard]] TENON_DECL byte_copier copier_for(std::string_view part) const;

  [[nodiscard]] byte_window window_on(std::string_view part) const {
    return byte_window(part, copier_for(part));
  }

  /// Returns `decode()`. If that fails because the file has changed, the error says so, and not what the
  /// decoder made of the new bytes.
  template <std::invocable Decode>
  auto decoding(const Decode& decode) const {
    try {
      return decode();
    } catch (const error&) {
      check_unchanged();
      throw;
    }
  }

  /// Brings the pages of a part into memory.
  TENON_DECL void fetch(std::size_t offset, std::size_t size) const;

  /// Releases the pages of a part that was read through `bytes()`, so that many shards do not all stay in
  /// memory.
  TENON_DECL void finished_with(std::size_t offset, std::size_t size) const;

  /// For a scan that has stepped over `part` of `bytes()`. Reading one byte can make megabytes around it
  /// resident, so this releases the pages of a large part. They stay readable.
  void stepped_over(std::string_view part) const {
    constexpr std::size_t large = std::size_t{1} << 16U;
    if (is_mapped_ && part.size() >= large)
      drop_pages(bytes_, static_cast<std::size_t>(part.data() - bytes_.data()), part.size());
  }

 private:
  stored_file() = default;
  TENON_DECL stored_file(descriptor file, bool keep_descriptor);

  static constexpr std::size_t most_descriptors = 3;

  [[nodiscard]] TENON_DECL descriptor neighbour(const std::string& name) const;

  std::string name_;
  std::string_view bytes_;
  std::shared_ptr<const void> owner_;
  const descriptor* file_ = nullptr;  // A part of `owner_`.
  file_stamp stamp_;
  bool has_folder_ = false;
  bool drops_pages_ = false;
  bool is_mapped_ = false;
};

/// Returns `read(file)`, for a file that names shards. A concurrent save replaces that file and removes the
/// old shards. If that makes the read fail, it starts again from the new file.
template <std::invocable<const stored_file&> Read>
auto with_newest(const stored_file& file, const Read& read) {
  constexpr int most_attempts = 100;
  std::vector<stored_file> reopened;
  for (int attempt = 1;; ++attempt) {
    const stored_file& newest = reopened.empty() ? file : reopened[0];
    try {
      return read(newest);
    } catch (const error&) {
      if (attempt == most_attempts || !newest.was_replaced()) throw;
    }
    reopened.clear();
    reopened.push_back(stored_file(path_from(file.name())));
  }
}

/// The store of a format whose tensors lie in its files as plain values.
struct raw_store final : weight_store {
  std::vector<stored_file> files;
  std::vector<store_place> places;
  std::endian byte_order = std::endian::little;

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    const auto [file, offset] = places[index];
    return placed_at(files[file].bytes().data() + offset, layout_of(entry, byte_order));
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return {.file = &files[places[index].file], .order = places[index].position};
  }
};

/// The path of the file `name` that a model in `folder` refers to. It may not lie outside the folder, but may
/// be a link, as in download caches.
TENON_DECL std::filesystem::path shard_path(const std::filesystem::path& folder, const std::string& name);

/// The same, where the file `naming` refers to `name`. It looks beside `naming` first and then, if that is a
/// link, beside its target.
TENON_DECL std::filesystem::path neighbour_path(const std::filesystem::path& naming, const std::string& name);

/// The error for a file that has `present` of the `needed` bytes of `what`.
TENON_COLD TENON_DECL error truncation(std::string_view what, std::uint64_t needed, std::uint64_t present);

/// Throws unless exactly the `needed` bytes of a file's tensors are `present`.
TENON_DECL void check_data_size(std::uint64_t needed, std::size_t present);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/index/stored_file.ipp>
#endif
