#pragma once

#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/zip_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <optional>
#include <vector>

namespace tenon::detail {

/// Verifies a member before it gives out its elements, even as a view.
class npz_store final : public weight_store {
 public:
  struct place {
    const zip_member* member = nullptr;
    std::size_t offset = 0;  ///< Of the elements, in the member.
    std::endian byte_order = std::endian::little;
  };

  npz_store(const stored_file& file, const open_options& options)
      : zip_(file, options.limits, options.skip_checksums) {}

  [[nodiscard]] const zip_archive& archive() const { return zip_.archive(); }
  void add(const place& next) { places_.push_back(next); }

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    const place& at = places_[index];
    if (!at.member->is_stored()) return std::nullopt;
    return placed_at(zip_.packed(*at.member).data() + at.offset, layout_of(entry, at.byte_order));
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    entry_origin found = zip_.origin_in(*places_[index].member, 0);
    found.verifies_views = true;
    return found;
  }

  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    const place& at = places_[index];
    zip_reader reader = zip_.reader_of(*at.member);
    reader.skip(at.offset);
    if (is_laid_out_as(layout_of(entry, at.byte_order), to.type, to.order)) {
      reader.read(static_cast<char*>(to.data), at.member->size - at.offset);
    } else {
      convert(reader, entry, at.byte_order, to);
    }
    reader.finish();
  }

 private:
  static void convert(zip_reader& reader, const weight_entry& entry, std::endian byte_order,
                      const tensor_target& to) {
    const std::size_t count = element_count(entry.shape);
    const std::size_t width = bits_of(entry.dtype) / 8;
    std::vector<char> buffer(std::min(count, run_length) * width);
    for (std::size_t first = 0; first < count; first += run_length) {
      const std::size_t length = std::min(run_length, count - first);
      reader.read(buffer.data(), length * width);
      scatter_run(
          placed_at(buffer.data(), {.dtype = entry.dtype, .shape = {length}, .byte_order = byte_order}),
          entry.order, first, to);
    }
  }

  zip_file zip_;
  std::vector<place> places_;
};

}  // namespace tenon::detail
