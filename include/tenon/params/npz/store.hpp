#pragma once

#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/params/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Gives out no element of a member without checking its CRC.
class npz_store final : public weight_store {
 public:
  struct place {
    const zip_member* member = nullptr;
    std::size_t offset = 0;  ///< Of the elements, in the member.
    std::endian byte_order = std::endian::little;
  };

  npz_store(stored_file file, const limits& bounds)
      : file_(std::move(file)), archive_(file_.bytes(), bounds), checked_(archive_.members().size()) {}

  [[nodiscard]] const zip_archive& archive() const { return archive_; }
  void add(const place& next) { places_.push_back(next); }

  [[nodiscard]] std::optional<tensor_source> in_place(std::size_t index,
                                                      const weight_entry& entry) const override {
    const place& at = places_[index];
    if (!at.member->is_stored()) return std::nullopt;
    const std::string_view contents = archive_.packed(*at.member);
    if (!checked_[index]) {
      located_in({.file = file_.name()}, [&] { check_crc(*at.member, crc32_of(contents)); });
      checked_[index] = true;
    }
    return tensor_source{contents.data() + at.offset, entry.dtype, entry.shape, entry.order, at.byte_order};
  }

  [[nodiscard]] bool has_checksum(std::size_t /*index*/) const override { return true; }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    const place& at = places_[index];
    zip_reader reader(archive_, *at.member);
    reader.skip(at.offset);
    tensor_source run{nullptr, entry.dtype, entry.shape, entry.order, at.byte_order};
    if (is_laid_out_as(run, to.type, to.order)) {
      reader.read(static_cast<char*>(to.data), at.member->size - at.offset);
    } else {
      const std::size_t count = element_count(entry.shape);
      const std::size_t width = bits_of(entry.dtype) / 8;
      std::vector<char> buffer(std::min(count, run_length) * width);
      run.data = buffer.data();
      for (std::size_t first = 0; first < count; first += run_length) {
        const std::size_t length = std::min(run_length, count - first);
        reader.read(buffer.data(), length * width);
        scatter_run(run, first, length, to);
      }
    }
    reader.finish();
  }

 private:
  stored_file file_;
  zip_archive archive_;
  std::vector<place> places_;
  mutable std::vector<std::atomic<bool>> checked_;
};

}  // namespace tenon::detail
