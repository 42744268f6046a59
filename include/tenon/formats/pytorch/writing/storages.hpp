#pragma once

// The storages of a checkpoint that is saved again. Each keeps its layout, so that tied tensors stay tied and
// views stay views.

#include <tenon/error.hpp>
#include <tenon/formats/pytorch/store.hpp>
#include <tenon/formats/pytorch/tensor_record.hpp>
#include <tenon/params/save/writing.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::checkpoint {

/// Has each storage as an entry with one axis, for the one reader to copy.
struct storage_store final : weight_store {
  explicit storage_store(const checkpoint_store& of) : original(of) {}

  const checkpoint_store& original;
  std::vector<tensor_place> places;

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    return original.in_place_at(places[index], entry);
  }
  void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const override {
    original.fill_from(places[index], entry, to);
  }
  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return original.origin_of(places[index]);
  }
};

/// A tensor whose elements the program gives.
struct given_tensor {
  std::string name;
  tensor_record record;
  std::size_t in_feed;
};

struct kept_storage {
  storage_record record{};
  storage_place place{};
  std::optional<dtype> type{};  ///< That of its entries, if it has any.
  dtype written = dtype::uint8;
  std::vector<given_tensor> given{};
  std::size_t in_feed = 0;

  [[nodiscard]] bool is_converted() const { return type && *type != written; }
  [[nodiscard]] std::size_t old_bytes() const {
    return record.type ? record.count * width_of(*record.type) : place.size;
  }

  /// The dtype in which its old elements are copied.
  [[nodiscard]] dtype copied_type() const {
    const dtype own = type.value_or(record.type.value_or(dtype::uint8));
    return is_packed(own) || old_bytes() % width_of(own) != 0 ? dtype::uint8 : own;
  }

  /// Set if the storage is just one given tensor, so that it needs no buffer.
  [[nodiscard]] std::optional<memory_order> order_as_one_tensor() const {
    if (given.size() != 1) return std::nullopt;
    const tensor_record& only = given[0].record;
    if (only.conjugated || only.negated || element_count(only.shape) * width_of(only.type) != old_bytes())
      return std::nullopt;
    return dense_order(only.shape, only.strides);
  }

  void write(weight_feed& feed, const byte_sink& put) const {
    if (const auto order = order_as_one_tensor()) return feed.write(given[0].in_feed, written, *order, put);
    const dtype copied = is_converted() ? written : copied_type();
    if (given.empty()) return feed.write(in_feed, copied, memory_order::row_major, put);
    std::string whole = bytes_from(feed, in_feed, copied, memory_order::row_major);
    std::vector<std::string> parts;
    for (const given_tensor& tensor : given) {
      std::string& part =
          parts.emplace_back(bytes_from(feed, tensor.in_feed, written, memory_order::row_major));
      const tensor_record& layout = tensor.record;
      if (layout.conjugated || layout.negated)
        change_signs({part.data(), written, layout.shape}, layout.conjugated, layout.negated);
      if (!part.empty()) copy_elements(view_at(part.data(), unit(), layout.shape), place_in(whole, layout));
    }
    for (std::size_t i = 0; i < given.size(); ++i) require_intact(whole, i, parts[i]);
    put(whole);
  }

  static std::string bytes_from(weight_feed& feed, std::size_t position, dtype as, memory_order order) {
    std::string bytes;
    feed.write(position, as, order, [&](std::string_view piece) { bytes += piece; });
    return bytes;
  }

 private:
  /// One of PyTorch's elements.
  [[nodiscard]] dtype unit() const { return is_packed(written) ? dtype::uint8 : written; }

  [[nodiscard]] tensor_target place_in(std::string& whole, const tensor_record& layout) const {
    return {whole.data() + layout.offset * width_of(written), unit(), layout.shape, memory_order::row_major,
            layout.strides};
  }

  /// A later tensor, or another of its own elements, may have overwritten a part of this one.
  void require_intact(std::string& whole, std::size_t number, const std::string& part) const {
    if (part.empty()) return;
    const tensor_record& layout = given[number].record;
    std::string found(part.size(), '\0');
    copy_elements(placed_at(place_in(whole, layout).data,
                            {.dtype = unit(), .shape = layout.shape, .strides = layout.strides}),
                  {found.data(), unit(), layout.shape});
    if (found == part) return;
    const bool is_last = number + 1 == given.size();
    throw error_at({.path = given[number].name}, errc::duplicate,
                   {"in the checkpoint, this tensor shares elements ",
                    is_last ? "among its own indices" : text_from({"with ", quote(given[number + 1].name)}),
                    number + 2 < given.size() ? " or others" : "", ", and they now have different values"});
  }
};

}  // namespace tenon::detail::checkpoint
