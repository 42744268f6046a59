#pragma once

#include <tenon/formats/pytorch/pickle_numpy.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/zip_file.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <cstddef>
#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

struct storage_place {
  const zip_member* member = nullptr;  ///< Null in a legacy file.
  std::size_t offset = 0;              ///< In a legacy file.
  std::size_t size = 0;
};

struct tensor_place {
  storage_place storage{};
  std::size_t offset = 0;  ///< Bytes from the start of the storage to the first element.
  std::optional<extents> strides{};
  bool conjugated = false;
  bool negated = false;
  /// Set if the elements lie in the pickle. The other members then mean nothing.
  std::unique_ptr<const pickle::numpy_numbers> array{};
};

/// Applies PyTorch's lazy `conj` and `neg` to dense numbers.
inline void change_signs(const tensor_target& numbers, bool conjugate, bool negate) {
  const dtype_kind family = facts_of(numbers.type).kind;
  const bool complex = family == dtype_kind::complex;
  const std::size_t width = bits_of(numbers.type) / (complex ? 16 : 8);
  const std::size_t parts = element_count(numbers.shape) * (complex ? 2 : 1);
  for (std::size_t i = 0; i < parts; ++i) {
    if (negate == (conjugate && complex && i % 2 == 1)) continue;
    unsigned char* const bytes = static_cast<unsigned char*>(numbers.data) + i * width;
    if (complex || family == dtype_kind::real) {
      bytes[width - 1] ^= 0x80U;
      continue;
    }
    for (unsigned carry = 1, byte = 0; byte < width; ++byte, carry >>= 8U) {
      carry += bytes[byte] ^ 0xFFU;
      bytes[byte] = static_cast<unsigned char>(carry);
    }
  }
}

/// A member's local header is read only along with its elements, so that opening loads no page of tensor
/// data.
struct checkpoint_store final : weight_store {
  explicit checkpoint_store(stored_file opened) : file(std::move(opened)) {}

  stored_file file;
  std::optional<zip_file> zip;  ///< A legacy file has none.
  const zip_member* main_pickle = nullptr;
  std::endian byte_order = std::endian::little;
  std::vector<tensor_place> places;
  std::deque<std::string> inflated_pickles;  ///< Those in which arrays lie.

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    return in_place_at(places[index], entry);
  }
  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    fill_from(places[index], entry, to);
  }
  [[nodiscard]] entry_origin origin(std::size_t index) const override { return origin_of(places[index]); }

  [[nodiscard]] std::optional<stored_view> in_place_at(const tensor_place& place,
                                                       const weight_entry& entry) const {
    if (!lies_in_place(place, entry)) return std::nullopt;
    std::string unused;
    return located_in({.file = file.name()}, [&] { return elements(place, entry, unused); });
  }

  void fill_from(const tensor_place& place, const weight_entry& entry, const tensor_target& to) const {
    std::string decoded;
    stored_view source = elements(place, entry, decoded);
    std::string changed;
    if (place.conjugated || place.negated || source.dtype != stored_dtype(entry)) {
      changed.resize(byte_count(entry.shape, entry.dtype));
      const tensor_target numbers{changed.data(), entry.dtype, entry.shape, entry.order};
      read_elements(file, source, numbers);
      if (place.conjugated || place.negated) change_signs(numbers, place.conjugated, place.negated);
      source = placed_at(changed.data(), layout_of(entry));
    }
    read_elements(file, source, to);
  }

  [[nodiscard]] entry_origin origin_of(const tensor_place& place) const {
    if (place.array) return array_origin(place.array->data.spelling);
    if (place.storage.member != nullptr) return zip->origin_in(*place.storage.member, place.offset);
    return {.file = &file, .order = place.storage.offset + place.offset};
  }

 private:
  /// An array lies in the pickle, which opening has verified, and may have inflated.
  [[nodiscard]] entry_origin array_origin(std::string_view bytes) const {
    if (!file.holds(bytes)) return {};
    return {.file = &file, .order = file.offset_of(bytes.data())};
  }

  static bool lies_in_place(const tensor_place& place, const weight_entry& entry) {
    if (place.array) return !place.array->data.as_text && place.array->layout.dtype == entry.dtype;
    const zip_member* const member = place.storage.member;
    return !place.conjugated && !place.negated && (member == nullptr || member->is_stored());
  }

  const char* storage_for(const storage_place& storage, const weight_entry& entry,
                          std::string& buffer) const {
    if (!zip) return file.bytes().data() + storage.offset;
    const zip_archive& archive = zip->archive();
    if (storage.member->is_stored()) return zip->packed(*storage.member).data();
    if (byte_count(entry.shape, stored_dtype(entry)) >= storage.size / 2) {
      buffer = zip->reader_of(*storage.member).contents();
      return buffer.data();
    }
    // Many small views may share a deflated storage, so it is inflated once and kept.
    const std::scoped_lock lock(kept_mutex_);
    if (kept_.empty()) kept_ = std::vector<std::string>(archive.members().size());
    std::string& kept = kept_[static_cast<std::size_t>(storage.member - archive.members().data())];
    if (kept.empty()) kept = zip->reader_of(*storage.member).contents();
    return kept.data();
  }

  stored_view elements(const tensor_place& place, const weight_entry& entry, std::string& buffer) const {
    if (place.array) return place.array->elements(file, buffer);
    stored_view layout =
        layout_of(entry, bits_of(stored_dtype(entry)) > 8 ? byte_order : std::endian::native);
    if (place.strides) layout.strides = *place.strides;
    return placed_at(storage_for(place.storage, entry, buffer) + place.offset, layout);
  }

  mutable std::mutex kept_mutex_;
  mutable std::vector<std::string> kept_;  // For each member.
};

}  // namespace tenon::detail::checkpoint
