#pragma once

#include <tenon/formats/hdf5/attribute.hpp>
#include <tenon/formats/hdf5/chunks.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/object.hpp>
#include <tenon/formats/hdf5/types.hpp>
#include <tenon/params/index/entry.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::h5 {

/// Where a dataset's elements are.
struct placement {
  const char* data = nullptr;
  std::endian byte_order = std::endian::little;
  std::shared_ptr<const chunk_grid> chunks{};  ///< If it is set, `data` is not.
};

enum class layout_class { compact, contiguous, chunked, mapped_from_others };

/// Keras stores bfloat16 as two opaque bytes, and names it in an attribute.
inline bool is_marked_bfloat16(attribute_reader& attributes, const object& dataset) {
  for (const std::string_view message : dataset.attributes) {
    const attribute mark = read_attribute(message);
    if (mark.name != "dtype") continue;
    const auto texts = attributes.texts(mark);
    return texts && texts->size() == 1 && texts->front() == "bfloat16";
  }
  return false;
}

/// A later `libver` has five other ways to find a dataset's chunks.
inline std::string later_index_obstacle(fields layout) {
  constexpr std::array<std::string_view, 5> indexes{"a single chunk", "an implicit index", "a fixed array",
                                                    "an extensible array", "a B-tree of version 2"};
  layout.bytes(1);  // Flags.
  const std::uint64_t rank = layout.number(1);
  layout.bytes(rank * layout.number(1));
  const auto index = static_cast<std::size_t>(layout.number(1) - 1);
  return text_from({"is chunked as a later `libver` does it, with ",
                    index < indexes.size() ? indexes[index] : "an unknown index"});
}

/// Why the elements cannot be read from this file; empty if they can. The text follows "it" in a message.
inline std::string storage_obstacle(const object& dataset) {
  if (dataset.is_external) return "keeps its elements in another file, which tenon never opens";
  fields layout(dataset.layout, "a dataset's layout");
  const std::uint64_t version = layout.number(1);
  if (version < 3) return "has the layout of HDF5 1.6 or earlier";
  switch (static_cast<layout_class>(layout.number(1))) {
    case layout_class::compact:
    case layout_class::contiguous:
      if (!dataset.filters.empty()) throw damage("a dataset", "has filters, but no chunks");
      return {};
    case layout_class::chunked:
      return version == 3 ? "" : later_index_obstacle(layout);
    case layout_class::mapped_from_others:
      return "is a virtual dataset, whose sources tenon never opens";
  }
  throw damage("a dataset's layout", "is of an unknown class");
}

/// Nothing if the dataset's storage was never allocated.
inline std::optional<std::string_view> stored_bytes(const address_space& space, const object& dataset) {
  fields layout(dataset.layout, "a dataset's layout");
  layout.bytes(1);
  if (static_cast<layout_class>(layout.number(1)) == layout_class::compact)
    return layout.bytes(layout.number(2));
  const std::uint64_t address = layout.number(8);
  if (address == no_address) return std::nullopt;
  return space.bytes_at(address, layout.number(8), "a dataset");
}

/// Gives `entry` the dataset's dtype and shape, and the reason if it is unreadable.
inline placement read_dataset(address_space& space, attribute_reader& attributes, growth_check& growth,
                              const object& dataset, weight_entry& entry) {
  const auto unreadable = [&](std::string_view reason, std::string_view rest = {}) {
    entry.unreadable.append("it ").append(reason).append(rest);
    return placement{};
  };
  const dataspace extent = read_dataspace(dataset.dataspace);
  if (extent.is_null) return unreadable("has neither a shape nor a value");
  if (extent.has_too_many_axes) return unreadable("has more than 16 axes");
  const datatype type = read_datatype(dataset.datatype);
  std::optional<number_type> number = number_in(type);
  if (type.kind == type_class::opaque && type.size == 2 && is_marked_bfloat16(attributes, dataset))
    number = number_type{dtype::bfloat16, std::endian::little};
  entry.shape = extent.shape;
  if (number) entry.dtype = number->type;
  const std::size_t size = byte_count(entry.shape, entry.dtype);
  if (!number) return unreadable("holds ", description_of(type));
  if (size == 0) return {};

  pipeline steps = read_pipeline(dataset.filters);
  if (!steps.obstacle.empty()) return unreadable(steps.obstacle, rewrite_advice);
  if (const std::string obstacle = storage_obstacle(dataset); !obstacle.empty())
    return unreadable(obstacle, rewrite_advice);
  if (static_cast<layout_class>(dataset.layout[1]) == layout_class::chunked) {
    space.charge(sizeof(chunk_grid));
    auto chunks = std::make_shared<const chunk_grid>(space, dataset, layout_of(entry, number->byte_order),
                                                     std::move(steps));
    chunks->count_growth(growth);
    return {.chunks = std::move(chunks)};
  }
  const std::optional<std::string_view> bytes = stored_bytes(space, dataset);
  if (!bytes) return unreadable("was created, but its elements were never written");
  if (bytes->size() != size) {
    throw damage(text_from({"a dataset of shape ", entry.shape}),
                 text_from({"has ", bytes->size(), " bytes, not ", size}));
  }
  return {bytes->data(), number->byte_order};
}

}  // namespace tenon::detail::h5
