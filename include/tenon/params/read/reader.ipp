#pragma once

#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/index/weight_groups.hpp>
#include <tenon/params/read/crc_pieces.hpp>
#include <tenon/params/read/piece_reader.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/tensor/pieces.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// There are never more readers, and so more buffers, than threads at work.
class weight_reader::worker_pool {
 public:
  explicit worker_pool(bool direct) : direct_(direct) {}

  template <std::invocable<piece_reader&> Use>
  void lend(const Use& use) {
    std::unique_ptr<piece_reader> reader = take();
    use(*reader);
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(reader));
  }

  /// Sorted. No reader may be lent out.
  std::vector<crc_piece> take_crcs() {
    std::vector<crc_piece> all;
    for (const auto& reader : idle_) {
      all.insert(all.end(), reader->crcs.pieces.begin(), reader->crcs.pieces.end());
      reader->crcs.pieces.clear();
    }
    std::sort(all.begin(), all.end());
    return all;
  }

 private:
  std::unique_ptr<piece_reader> take() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) return std::make_unique<piece_reader>(direct_);
    std::unique_ptr<piece_reader> reader = std::move(idle_.back());
    idle_.pop_back();
    return reader;
  }

  bool direct_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<piece_reader>> idle_;
};

TENON_DECL weight_reader::weight_reader(const weight_index& index, bool direct)
    : index_(index), workers_(std::make_unique<worker_pool>(direct)) {}

TENON_DECL weight_reader::~weight_reader() = default;

TENON_DECL void weight_reader::watch(std::size_t position, const entry_origin& origin, bool verifies) {
  if (origin.grouped != nullptr) {
    for (const entry_origin& part : origin.grouped->origins) watch(position, part, verifies);
    return;
  }
  if (origin.file == nullptr) return;
  if (files_.empty() || files_.back() != origin.file) files_.push_back(origin.file);
  const bool again = !unverified_.empty() && unverified_.back().second.checksums == origin.checksums &&
                     unverified_.back().second.checksum == origin.checksum;
  if (verifies && !again && awaits_verdict(origin)) unverified_.emplace_back(position, origin);
}

TENON_DECL void weight_reader::check_files() {
  std::sort(files_.begin(), files_.end(), std::less<>());
  files_.erase(std::unique(files_.begin(), files_.end()), files_.end());
  for (const stored_file* file : files_) file->check_unchanged();
}

TENON_DECL entry_source weight_reader::open(const entry_share& share) {
  entry_source source{share, index_.store->origin(share.position), index_.in_place(share.position)};
  watch(share.position, source.origin, true);
  if (source.elements && !share.is_whole())
    source.elements = index_.at(share.position, [&] { return share.of(*source.elements); });
  return source;
}

/// A piece for the host lies in one range of the file, and a piece for a device in one range of the device.
inline piece_grid grid_for(const stored_view& from, const target_box& to) {
  if (to.is_on_device()) {
    // A transposed piece is a whole block thick, so it must be shorter to fit the staging memory.
    const std::size_t thickness = transposes(from, to) ? unit_of(from.dtype, from.blocks).values : 1;
    return {from, to.strides, elements_in(piece_bytes, from, to) / thickness};
  }
  // A transposing copy is slower at the edges of a piece, so its pieces are thicker.
  return {from, from.strides, elements_in(transposes(from, to) ? 2 * piece_bytes : piece_bytes, from, to)};
}

/// Whether the elements fit in one piece whatever their dtype, or must be decoded at once.
inline bool is_one_piece(const entry_source& from, const target_box& to) {
  return !from.elements || element_count(to.shape) <= piece_bytes / (bits_of(dtype::complex128) / 8);
}

TENON_DECL std::size_t weight_reader::count_pieces(const entry_source& from, const target_box& to) {
  return is_one_piece(from, to) ? 1 : grid_for(*from.elements, to).size();
}

/// Copies a small tensor from a file at once, since setting up a `piece_reader` would take longer. False if
/// it needs one after all.
inline bool copy_at_once(const entry_source& from, const target_box& to) {
  const stored_file* const file = from.origin.file;
  if (file == nullptr || !from.elements || !is_one_small_run(*from.elements, to) ||
      awaits_verdict(from.origin))
    return false;
  const std::span<const std::byte> bytes = from.elements->bytes;
  file->copy(file->offset_of(bytes.data()), bytes.size(),
             reinterpret_cast<char*>(to.data + to.bytes_of(to.first)));
  return true;
}

TENON_DECL void weight_reader::read(const entry_source& from, const target_box& to) const {
  // From a mapped file, a `piece_reader` takes many small tensors with one call to the system.
  if (from.origin.file != nullptr && !from.origin.file->is_mapped() && copy_at_once(from, to)) return;
  for (std::size_t i = 0, count = count_pieces(from, to); i < count; ++i) read_piece(from, to, i);
}

TENON_DECL void weight_reader::read_piece(const entry_source& from, const target_box& to,
                                          std::size_t number) const {
  if (!from.elements) return decode_into(from, to);
  if (element_count(to.shape) == 0) return;
  const stored_view& elements = *from.elements;
  const auto copy = [&](piece_reader& reader) {
    const bool is_share = !from.share.is_whole();
    if (is_one_piece(from, to)) return reader.read(from.origin, elements, to, is_share);
    const tensor_piece piece = grid_for(elements, to)[number];
    reader.read(from.origin, piece_of(elements, piece), to.piece(piece.start, piece.shape), is_share);
  };
  index_.at(from.share.position, [&] { workers_->lend(copy); });
}

TENON_DECL void weight_reader::decode_into(const entry_source& from, const target_box& to) const {
  const std::size_t position = from.share.position;
  if (!from.share.is_whole() || to.is_on_device() || !dense_order(to.shape, to.strides))
    return read({.share = {position}, .elements = decoded_share(from)}, to);
  const weight_entry& entry = index_.entries[position];
  if (!entry.quantization) return fill_by_store(from, to);
  const any_tensor codes = integers(from);
  index_.at(position,
            [&] { copy_elements(with_scales(source_of(codes), entry.quantization), to.on_host()); });
}

TENON_DECL void weight_reader::fill_by_store(const entry_source& from, const target_box& to) const {
  const std::size_t position = from.share.position;
  const auto fill = [&] { index_.store->fill(position, index_.entries[position], to.on_host()); };
  index_.at(position, [&] { from.origin.file != nullptr ? from.origin.file->decoding(fill) : fill(); });
}

TENON_DECL any_tensor weight_reader::integers(const entry_source& from) const {
  const std::size_t position = from.share.position;
  const weight_entry& entry = index_.entries[position];
  any_tensor whole(stored_dtype(entry), {0}, entry.order);
  const target_box box = tensor_destination(whole).prepare_box(entry.shape, whole.dtype());
  const entry_source codes{{position}, from.origin, index_.as_stored(position)};
  codes.elements ? read(codes, box) : fill_by_store(codes, box);
  return whole;
}

TENON_DECL any_tensor weight_reader::decoded(const entry_source& from) const {
  const std::size_t position = from.share.position;
  const weight_entry& entry = index_.entries[position];
  any_tensor whole(entry.dtype, {0}, entry.order);
  const target_box box =
      index_.at(position, [&] { return tensor_destination(whole).prepare_box(entry.shape, entry.dtype); });
  read({{position}, from.origin, from.elements}, box);
  return whole;
}

TENON_DECL stored_view weight_reader::decoded_share(const entry_source& from) const {
  const auto whole = std::make_shared<const any_tensor>(decoded(from));
  stored_view elements = index_.at(from.share.position, [&] { return from.share.of(source_of(*whole)); });
  elements.owner = whole;
  return elements;
}

TENON_DECL void weight_reader::stream(const entry_source& from, const stream_format& format,
                                      const byte_sink& write) const {
  if (from.elements) return stream_elements(from, *from.elements, format, write);
  const entry_source in_memory{{from.share.position}};
  const device_view* const device = from.origin.device;
  if (device == nullptr || !from.share.is_whole() || !is_dense(device->layout, format.order))
    return stream_elements(in_memory, decoded_share(from), format, write);
  workers_->lend([&](piece_reader& reader) {
    device->for_each_run(reader.staging, [&](const stored_view& run, std::size_t /*first*/) {
      stream_elements(in_memory, run, format, write);
    });
  });
}

TENON_DECL void weight_reader::stream_elements(const entry_source& from, const stored_view& elements,
                                               const stream_format& format, const byte_sink& write) const {
  target_box to{.type = format.type, .blocks = format.blocks, .shape = elements.shape};
  to.strides = strides_of(to.shape, format.order);
  if (from.origin.file == nullptr && copies_bytes(elements, to) && is_dense(elements, format.order))
    return write(chars_of(elements));
  // What stays in the cache is written fastest, but a transposing copy needs many rows at once.
  const std::size_t size = transposes(elements, to) ? 2 * piece_bytes : 2 * cached_bytes;
  const piece_grid grid(elements, to.strides, elements_in(size, elements, to));
  workers_->lend([&](piece_reader& reader) {
    for (std::size_t i = 0; i < grid.size(); ++i) {
      const tensor_piece piece = grid[i];
      const std::size_t bytes = to.bytes_of(element_count(piece.shape));
      to.data = reader.staging.at_least(bytes, nullptr, nullptr);
      to.shape = piece.shape;
      to.strides = strides_of(piece.shape, format.order);
      index_.at(from.share.position,
                [&] { reader.read(from.origin, piece_of(elements, piece), to, !from.share.is_whole()); });
      write({reinterpret_cast<const char*>(to.data), bytes});
    }
  });
}

TENON_DECL void weight_reader::finish() {
  check_files();
  if (unverified_.empty()) return;
  const std::vector<crc_piece> pieces = workers_->take_crcs();
  workers_->lend([&](piece_reader& reader) {
    for (const auto& item : unverified_) {
      located_in({.file = item.second.file->name(), .path = index_.entries[item.first].name},
                 [&] { verify(item.second, pieces, reader.cursor, reader.buffer); });
    }
  });
  unverified_.clear();
}

TENON_DECL void read_entry(const weight_index& index, std::size_t position, const target_box& to) {
  const entry_source from{{position}, index.store->origin(position), index.in_place(position)};
  if (index.at(position, [&] { return copy_at_once(from, to); })) return from.origin.file->check_unchanged();
  weight_reader reader(index);
  reader.watch(position, from.origin, true);
  reader.read(from, to);
  reader.finish();
}

TENON_DECL void read_entry(const weight_index& index, std::size_t position, const tensor_destination& to) {
  const weight_entry& entry = index.entries[position];
  const block_format blocks = to.takes_blocks() ? index.stored_blocks(position) : block_format::none;
  if (blocks == block_format::none) index.require_elements(position);
  read_entry(index, position,
             index.at(position, [&] { return to.prepare_box(entry.shape, entry.dtype, blocks); }));
}

TENON_DECL void read_elements(const stored_file& file, const stored_view& from, const tensor_target& to) {
  if (element_count(from.shape) == 0 || !file.holds(chars_of(from))) return copy_elements(from, to);
  piece_reader reader(false);
  const target_box whole = box_of(to);
  const piece_grid grid = grid_for(from, whole);
  for (std::size_t i = 0; i < grid.size(); ++i)
    reader.read({.file = &file}, piece_of(from, grid[i]), whole.piece(grid[i].start, grid[i].shape), false);
}

TENON_DECL void verify_checksum(const entry_origin& origin) {
  if (!awaits_verdict(origin)) return;
  file_cursor cursor(false);
  scratch_bytes buffer;
  located_in({.file = origin.file->name()}, [&] { verify(origin, {}, cursor, buffer); });
}

}  // namespace tenon::detail
