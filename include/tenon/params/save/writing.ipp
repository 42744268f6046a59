#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/joined_store.hpp>
#include <tenon/params/save/writing.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_DECL weight_feed::weight_feed(const weight_file& tensors, const progress_callback& callback,
                                    feed_options options)
    : index_(index_of(tensors)), options_(options), reader_(index_), progress_(callback, "write") {
  for (std::size_t position = 0; position < index_.entries.size(); ++position) {
    index_.require_readable(position);
    if (!options.keeps_blocks) index_.require_elements(position);
    reader_.watch(position, index_.store->origin(position), false);
    progress_.expect(element_count(index_.entries[position].shape));
  }
  reader_.check_files();
  progress_.start();
}

/// Converts the pieces that `write` is given from one dtype to another.
inline byte_sink converting(dtype from, dtype to, const byte_sink& write) {
  return [from, to, &write, buffer = std::string()](std::string_view bytes) mutable {
    const std::size_t count = bytes.size() * 8 / bits_of(from);
    buffer.resize(byte_count(extents{count}, to));
    converter(from, to)(bytes.data(), buffer.data(), count);
    write(buffer);
  };
}

TENON_DECL std::endian weight_feed::byte_order(std::size_t position, dtype type) const {
  if (!options_.keeps_byte_order || index_.entries[position].dtype != type) return std::endian::native;
  const std::optional<stored_view> elements = index_.in_place(position);
  return elements && elements->dtype == type ? elements->byte_order : std::endian::native;
}

TENON_DECL void weight_feed::write(std::size_t position, dtype type, memory_order order,
                                   const byte_sink& sink) {
  const weight_entry& entry = index_.entries[position];
  entry_source source = reader_.open({position});
  const stored_view* const held = source.origin.device != nullptr ? &source.origin.device->layout
                                  : source.elements               ? &*source.elements
                                                                  : nullptr;
  const block_format blocks = options_.keeps_blocks ? entry.blocks : block_format::none;
  if (blocks != block_format::none && held == nullptr) {
    throw error(errc::unsupported, "to copy blocks, the format's function must give a span or a reference",
                index_.where(position));
  }
  // Bytes that are taken to be in the machine's order pass through as they are.
  if (source.elements && byte_order(position, type) != std::endian::native)
    source.elements->byte_order = std::endian::native;
  if (held == nullptr || held->dtype == entry.dtype || type == entry.dtype) {
    reader_.stream(source, {type, order, blocks}, sink);
  } else {
    // Round to the entry's dtype first, even if the format's is wider.
    reader_.stream(source, {entry.dtype, order}, converting(entry.dtype, type, sink));
  }
  finish(position);
}

TENON_DECL stored_view weight_feed::whole(std::size_t position) {
  const entry_source source = reader_.open({position});
  if (const auto& elements = source.elements; elements && source.origin.file == nullptr &&
                                              elements->dtype == index_.entries[position].dtype &&
                                              elements->blocks == block_format::none && !elements->parts &&
                                              dense_order(elements->shape, elements->strides))
    return *elements;
  const auto decoded = std::make_shared<const any_tensor>(reader_.decoded(source));
  stored_view view = source_of(*decoded);
  view.owner = decoded;
  return view;
}

TENON_DECL void weight_feed::finish(std::size_t position) {
  progress_.finish(element_count(index_.entries[position].shape));
  if (++finished_ == index_.entries.size()) reader_.finish();
}

TENON_DECL weight_file with_floats_as(const weight_file& tensors, std::optional<dtype> type,
                                      bool allow_lossy) {
  if (!type) return tensors;
  if (facts_of(*type).kind != dtype_kind::real) {
    throw error(errc::invalid_argument,
                {".dtype must be float16, bfloat16, float32 or float64, not ", name_of(*type)});
  }
  const weight_file plain = tensors.dequantized();
  weight_index index = index_of(plain);
  // No option mends an unreadable entry, so that error comes before one about narrowing.
  for (std::size_t position = 0; position < index.entries.size(); ++position)
    index.require_readable(position);
  for (weight_entry& entry : index.entries) {
    if (facts_of(widened(entry.dtype)).kind != dtype_kind::real) continue;
    index.require_elements(index.position_of(entry));
    entry.dtype = storable_dtype(entry, *type, allow_lossy);
    entry.blocks = block_format::none;
  }
  // The store still gives the elements in their old dtype, and the feed converts them.
  const auto store = std::make_shared<joined_store>();
  store->add_whole(plain);
  index.store = store;
  return file_of(std::move(index));
}

TENON_DECL dtype storable_dtype(const weight_entry& entry, dtype nearest, bool allow_lossy) {
  located_in({.path = entry.name}, [&] { check_conversion(entry.dtype, nearest, allow_lossy); });
  return nearest;
}

}  // namespace tenon::detail
