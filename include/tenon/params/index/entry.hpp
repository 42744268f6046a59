#pragma once

#include <tenon/tensor.hpp>
#include <tenon/tensor/blocks/format.hpp>

#include <bit>
#include <cstddef>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {

using weight_metadata = std::map<std::string, std::string>;

/// Only DyNet files have lookups and gradients.
enum class weight_kind { parameter, lookup, gradient };

/// What a file says about one of its tensors.
struct weight_entry {
  std::string name{};
  tenon::dtype dtype = tenon::dtype::float32;  ///< After any quantization is undone.
  extents shape{};
  memory_order order = memory_order::row_major;  ///< As stored. Reading keeps logical indices in any order.
  weight_kind kind = weight_kind::parameter;
  bool batched = false;  ///< The last axis is a DyNet batch.
  /// Why tenon cannot decode the entry; empty if it can. Reading an unreadable entry is an error, and its
  /// dtype and shape may be unknown.
  std::string unreadable{};
  block_format blocks = block_format::none;  ///< How a quantized entry is stored. Its dtype is float32.
  /// The tensor need not be a weight, as a graph's constant need not. A load never reports it as unused.
  bool incidental = false;
  /// Set for integers that are stored with their scales. The entry's dtype is then float32.
  std::shared_ptr<const tenon::quantization> quantization{};
};

namespace detail {

/// How a format spells a dtype.
struct dtype_code {
  std::string_view code;
  dtype type;
};

/// Where an entry is, in a store that has several files.
struct store_place {
  std::size_t file;
  std::size_t position;  ///< Of its first byte in that file, or among that file's entries.
};

class checksum_list;
class stored_file;
struct grouped_weight;

/// Where the bytes of an entry are.
struct entry_origin {
  const stored_file* file = nullptr;  ///< Null for the program's own memory.
  std::size_t order = 0;              ///< Grows with their offset in that file.
  const checksum_list* checksums = nullptr;
  std::size_t checksum = 0;     ///< The one of them that covers the entry. It may cover more.
  bool verifies_views = false;  ///< The checksum is verified even if the entry is only viewed.
  const device_view* device = nullptr;
  /// Set for a weight that is decoded from several entries. The other members are then those of its codes.
  const grouped_weight* grouped = nullptr;
};

/// How a format finds or decodes the elements of its entries. Calls may come from several threads at once.
class weight_store {
 public:
  virtual ~weight_store() = default;

  /// The elements, if they lie in memory or in a file as plain values or blocks. They may have any strides.
  /// This reads none of them: the one reader does, from the entry's `origin`.
  [[nodiscard]] virtual std::optional<stored_view> in_place(std::size_t /*index*/,
                                                            const weight_entry& /*entry*/) const {
    return std::nullopt;
  }

  [[nodiscard]] virtual entry_origin origin(std::size_t /*index*/) const { return {}; }

  /// Decodes an entry that is not in place. `to` has the entry's shape, no strides, and a dtype that the
  /// entry's converts to. It may not touch a mapping: see `stored_file::window_on`.
  virtual void fill(std::size_t /*index*/, const weight_entry& /*entry*/, const tensor_target& /*to*/) const {
    throw error(errc::unsupported, "this format cannot decode the tensor");
  }
};

/// Whether each element is already as a tensor of `type` and `blocks` holds it. A file's bool may be any
/// byte, so it is always converted.
inline bool is_stored_as(const stored_view& from, dtype type, block_format blocks) {
  return from.dtype == type && type != dtype::boolean && from.blocks == blocks &&
         from.byte_order == std::endian::native && !from.parts;
}

/// Whether they also follow each other as in a plain tensor of that `order`.
inline bool is_laid_out_as(const stored_view& from, dtype type, memory_order order) {
  return is_stored_as(from, type, block_format::none) && is_dense(from, order);
}

/// The dtype that a store deals in. For an entry with a `quantization`, stores know only the integers.
inline dtype stored_dtype(const weight_entry& entry) {
  return entry.quantization ? entry.quantization->dtype : entry.dtype;
}

/// How the entry lies where it is stored as it is listed. The view has no bytes yet.
inline stored_view layout_of(const weight_entry& entry, std::endian byte_order = std::endian::native) {
  return {stored_dtype(entry), entry.blocks, entry.shape, strides_of(entry.shape, entry.order), {},
          byte_order};
}

inline std::string_view chars_of(const stored_view& view) {
  return {reinterpret_cast<const char*>(view.bytes.data()), view.bytes.size()};
}

TENON_COLD inline error not_a_matrix(const extents& shape) {
  return {errc::shape_mismatch, text_from({".transposed() needs a matrix, not the shape ", shape})};
}

/// The number of elements in a reader's or writer's buffer. It holds enough columns of a wide matrix to
/// transpose it by tiles.
inline constexpr std::size_t run_length = std::size_t{1} << 17U;

}  // namespace detail
}  // namespace tenon
