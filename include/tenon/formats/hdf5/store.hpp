#pragma once

#include <tenon/formats/hdf5/attribute.hpp>
#include <tenon/formats/hdf5/dataset.hpp>
#include <tenon/formats/hdf5/read.hpp>
#include <tenon/formats/hdf5/walk.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/zip_file.hpp>
#include <tenon/params/values/value_store.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::h5 {

/// The datasets and the attributes of one file.
class store final : public weight_store, public value_store {
 public:
  store(hdf5_image image, const address_space& space, std::vector<placement> places,
        std::vector<keyed_attribute> attributes)
      : image_(std::move(image)),
        space_(space),
        places_(std::move(places)),
        attributes_(std::move(attributes)) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    const auto& [data, byte_order, chunks] = places_[index];
    if (chunks) return std::nullopt;
    return placed_at(data == nullptr ? image_.bytes.data() : data, layout_of(entry, byte_order));
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    places_[index].chunks->fill(image_.file, image_.skip_checksums, to);
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    const char* const data = places_[index].data;
    const std::size_t offset = data == nullptr ? 0 : static_cast<std::size_t>(data - image_.bytes.data());
    if (is_unverified()) return image_.archive->origin_in(*image_.member, offset);
    return {.file = &image_.file, .order = offset};
  }

  [[nodiscard]] std::size_t size() const override { return attributes_.size(); }
  [[nodiscard]] std::string_view key(std::size_t index) const override { return attributes_[index].key; }

  void read(std::size_t index, value_sink& to) const override {
    address_space space = space_;  // Each read counts its own work.
    attribute_reader(space).read(attributes_[index].parts, to);
  }

 private:
  /// Whether the image was opened without its CRC being checked. Inflating a member checks it.
  [[nodiscard]] bool is_unverified() const { return image_.member != nullptr && image_.member->is_stored(); }

  hdf5_image image_;
  address_space space_;
  std::vector<placement> places_;
  std::vector<keyed_attribute> attributes_;
};

}  // namespace tenon::detail::h5
