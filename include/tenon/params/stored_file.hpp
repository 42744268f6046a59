#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/tensor.hpp>

#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

static_assert(std::endian::native == std::endian::little,
              "tenon: parameter files need a little-endian target");

/// A mapped file that tensors are copied out of.
class stored_file {
 public:
  /// `siblings` counts the files of the same model that are open already. Past a few, the descriptor is
  /// closed, since a process may have no more than a thousand.
  explicit stored_file(const std::filesystem::path& path, std::size_t siblings = 0)
      : name_(path.string()), mapping_(path) {
    constexpr std::size_t most_descriptors = 64;
    descriptor file = mapping_.take_descriptor();
    if (siblings < most_descriptors && S_ISREG(file.status().st_mode)) file_ = std::move(file);
  }

  [[nodiscard]] std::string_view bytes() const { return mapping_.bytes(); }
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The kernel copies faster than `memcpy` does from pages that it must first map.
  void copy(std::size_t offset, std::size_t size, char* to) const {
    constexpr std::size_t worth_a_call = 4096;
    while (file_ && size >= worth_a_call) {
      const auto count = ::pread(file_->handle(), to, size, static_cast<::off_t>(offset));
      if (count == 0)
        throw error(errc::truncated, "the file was truncated after it was opened", {.file = name_});
      if (count < 0 && errno != EINTR) throw system_failure("read", name_);
      const auto done = static_cast<std::size_t>(std::max<::ssize_t>(count, 0));
      offset += done;
      size -= done;
      to += done;
    }
    bytes().copy(to, size, offset);
  }

  /// Fills `to` with the elements at `from.data`, which is in this file.
  void fill(const tensor_source& from, const tensor_target& to) const {
    if (!is_laid_out_as(from, to.type, to.order)) return copy_elements(from, to);
    copy(static_cast<std::size_t>(static_cast<const char*>(from.data) - bytes().data()),
         byte_count(from.shape, from.type), static_cast<char*>(to.data));
  }

 private:
  std::string name_;
  mapped_file mapping_;
  std::optional<descriptor> file_;
};

/// The store of a format whose tensors lie in its files as plain values.
struct raw_store final : weight_store {
  struct place {
    std::size_t file;
    std::size_t offset;
  };

  std::vector<stored_file> files;
  std::vector<place> places;
  std::endian byte_order = std::endian::little;

  [[nodiscard]] std::optional<tensor_source> in_place(std::size_t index,
                                                      const weight_entry& entry) const override {
    const auto [file, offset] = places[index];
    return tensor_source{files[file].bytes().data() + offset, entry.dtype, entry.shape, entry.order,
                         byte_order};
  }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    files[places[index].file].fill(*in_place(index, entry), to);
  }
};

/// The file that a model in `folder` names. It may not lie outside, but may be a link, as in download caches.
inline std::filesystem::path shard_path(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path relative = std::filesystem::path(name).lexically_normal();
  if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
      name.find('\0') != std::string::npos) {
    throw error(errc::unsupported,
                "the shard " + in_quotes(name) + " is not a path inside the model's folder");
  }
  return folder / relative;
}

/// The error for a file that has `present` of the `needed` bytes of `what`.
inline error truncation(std::string_view what, std::size_t needed, std::size_t present, location where = {}) {
  return {errc::truncated,
          "the file is truncated, as by a download that stopped: it has " + std::to_string(present) +
              " of the " + std::to_string(needed) + " bytes of " + std::string(what),
          std::move(where)};
}

/// Throws unless exactly the `needed` bytes of a file's tensors are `present`.
inline void check_data_size(std::size_t needed, std::size_t present, location where = {}) {
  if (present < needed) throw truncation("its data", needed, present, std::move(where));
  if (present > needed) {
    throw error(errc::syntax, std::to_string(present - needed) + " bytes are left over after the last tensor",
                std::move(where));
  }
}

}  // namespace tenon::detail
