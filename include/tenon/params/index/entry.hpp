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
struct source_collector;
}  // namespace detail

/// A tensor to write. It refers to the elements, which must stay in place until they are written.
class named_tensor {
 public:
  template <tensor_like T>
  named_tensor(std::string name, const T& elements)
      : name_(std::move(name)),
        source_(detail::located_in({.path = name_}, [&] { return detail::source_of(elements); })) {}

  named_tensor(std::string name, const stored_view& view)
      : name_(std::move(name)),
        source_(detail::located_in({.path = name_}, [&] { return detail::source_of(view); })) {}

 private:
  friend class weight_file;
  friend struct detail::source_collector;

  std::string name_;
  stored_view source_;
  bool transposed_ = false;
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

/// How a format reads the elements of its entries. Calls may come from several threads at once.
class weight_store {
 public:
  virtual ~weight_store() = default;

  /// The elements, if they lie in memory as plain values or blocks. They may have any strides.
  [[nodiscard]] virtual std::optional<stored_view> in_place(std::size_t /*index*/,
                                                            const weight_entry& /*entry*/) const {
    return std::nullopt;
  }

  /// `to` has the entry's shape, no strides, and a dtype that the entry's converts to.
  virtual void fill(std::size_t index, const weight_entry& entry, const tensor_target& to) const = 0;

  /// Whether `in_place` reads the whole entry to verify it. If so, `fill` is the faster way to copy it.
  [[nodiscard]] virtual bool verifies_views(std::size_t /*index*/) const { return false; }

  /// Throws if the bytes that `in_place` gives fail a checksum. Whoever copies them must call this, unless
  /// they use `fill` or `fill_part`, which verify what they copy.
  virtual void verify(std::size_t /*index*/) const {}

  /// `part` is a slice of what `in_place` gives. `to` may have strides.
  virtual void fill_part(std::size_t /*index*/, const stored_view& part, const tensor_target& to) const {
    copy_elements(part, to);
  }
};

/// Whether elements are already the bytes that a tensor of `type` and `order` holds.
inline bool is_laid_out_as(const stored_view& from, dtype type, memory_order order) {
  // A file's bool may be any byte, so it is always converted.
  return from.dtype == type && type != dtype::boolean && from.byte_order == std::endian::native &&
         from.blocks == block_format::none && !from.parts && is_dense(from, order);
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
