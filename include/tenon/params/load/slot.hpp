#pragma once

#include <tenon/params/index/index.hpp>
#include <tenon/params/read/steps.hpp>
#include <tenon/params/shapes/formula.hpp>
#include <tenon/reflect/box.hpp>
#include <tenon/reflect/weight_words.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// The entries that make up one tensor.
struct entry_group {
  /// Item after item, each with its joined parts. A part that is zeros has the position `not_stored`.
  std::span<const std::size_t> positions;
  std::size_t parts = positions.size();  ///< Of each item.
  bool stacked = false;
};

/// Where the entries of a group go in their tensor.
struct placement {
  extents shape{};  ///< As the tensor holds it: joined, stacked, transposed and split.
  dtype offered = dtype::float32;
  arrangement arranged{};
  std::span<const fill_part> parts{};
};

struct weight_slot;

/// A member that points to its entries where it can, instead of holding a copy.
class weight_viewer {
 public:
  /// The elements that it will point to. If it gives none, they are copied.
  virtual std::optional<stored_view> take(const weight_index& index, const placement& placed,
                                          const weight_slot& slot) = 0;

 protected:
  ~weight_viewer() = default;
};

/// A tensor of the program's that waits for an entry.
struct weight_slot {
  std::string name;
  tensor_destination destination{};
  box<extents> expected_shape{};  ///< Required of the entry, even if the tensor could be resized.
  bool flat = false;              ///< Only the element count of `expected_shape` is required.
  bool transposed = false;
  bool decodes_blocks = false;  ///< Even if the destination could hold them as they are stored.
  bool takes_any_name = false;  ///< It is an item of a map, and was made for the entry that it takes.
  bool is_saved = false;        ///< Its `expected_shape` is checked in place of the declared one.
  weight_words words{};         ///< They say what to join or stack if the file has no entry called `name`.
  std::size_t parent_length = 0;
  declared_shape declared{};
  weight_viewer* viewer = nullptr;

  /// The field path to which the names of its parts are relative.
  [[nodiscard]] std::string_view parent() const { return std::string_view(name).substr(0, parent_length); }
};

/// The shape that the program has given to `tensor`, if any. In another library's tensor, a shape without
/// axes or without data is only what a new one has, as for `xt::xarray`.
template <tensor_storage T>
std::optional<extents> given_shape(const T& tensor) {
  const extents shape = detail::shape_of(tensor);
  const bool deliberate =
      std::derived_from<traits_of<T>, own_tensor_traits> || (!shape.empty() && detail::has_memory(tensor));
  return deliberate && element_count(shape) != 0 ? std::optional(shape) : std::nullopt;
}

inline std::optional<extents> given_shape(const stored_view& view) {
  return element_count(view.shape) != 0 ? std::optional(view.shape) : std::nullopt;
}

/// Makes `slot` require the shape that the program has given to `tensor`.
template <class T>
void expect_shape_of(const T& tensor, weight_slot& slot) {
  slot.flat = flat_range<T>;
  if (const auto shape = detail::given_shape(tensor)) slot.expected_shape = *shape;
}

template <tensor_storage T>
weight_slot slot_of_same_shape(std::string name, T& tensor) {
  weight_slot slot{.name = std::move(name), .destination = tensor_destination(tensor)};
  detail::expect_shape_of(tensor, slot);
  return slot;
}

}  // namespace tenon::detail
