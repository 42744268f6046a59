#pragma once

#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/types.hpp>
#include <tenon/params/values/value_store.hpp>
#include <tenon/tensor/copy/convert.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::h5 {

/// An attribute message, cut into its parts.
struct attribute {
  std::string_view name{};
  std::string_view datatype{};  ///< Empty if the type or the shape is shared with other objects.
  std::string_view dataspace{};
  std::string_view elements{};
};

inline attribute read_attribute(std::string_view message) {
  fields body(message, "an attribute");
  const std::uint64_t version = body.number(1);
  if (version < 1 || version > 3) throw damage("an attribute", "has an unknown version");
  const bool is_shared = body.number(1) != 0 && version > 1;
  fields sizes(body.bytes(version == 3 ? 7 : 6), "an attribute");
  const auto part = [&] {
    return version == 1 ? body.padded_bytes(sizes.number(2)) : body.bytes(sizes.number(2));
  };
  attribute result{before_nul(part()), part(), part(), body.rest()};
  if (is_shared) result.datatype = {};
  return result;
}

/// Decodes attributes' values. Strings of varying length lie elsewhere, in the collections of a global heap.
class attribute_reader {
 public:
  explicit attribute_reader(address_space& space) : space_(space) {}

  /// The attribute's strings in row-major order; nothing if it has another type. An empty list counts as
  /// strings, because h5py gives it a float type.
  std::optional<std::vector<std::string>> texts(const attribute& from) {
    if (from.datatype.empty()) return std::nullopt;
    const datatype type = read_datatype(from.datatype);
    const dataspace space = read_dataspace(from.dataspace);
    const std::size_t count = space.is_null ? 0 : element_count(space.shape);
    if (space.has_too_many_axes || (count != 0 && !type.is_text())) return std::nullopt;
    std::vector<std::string> result;
    for (fields elements(from.elements, "an attribute"); result.size() < count;)
      result.emplace_back(take_text(type, elements));
    return result;
  }

  void read(const attribute& from, value_sink& to) {
    if (from.datatype.empty()) return to.opaque("attribute of a shared type");
    const datatype type = read_datatype(from.datatype);
    const dataspace space = read_dataspace(from.dataspace);
    if (space.is_null) return to.null();
    if (space.has_too_many_axes) return to.opaque("array of more than 16 axes");
    const std::optional<number_type> number = number_in(type);
    if (!type.is_text() && (!number || facts_of(number->type).kind == dtype_kind::complex))
      return to.opaque("attribute of " + std::string(number ? "complex numbers" : description_of(type)));
    fields elements(from.elements, "an attribute");
    // An empty array may have huge other extents, so give one empty list instead of a list of empty rows.
    give_list(type, element_count(space.shape) == 0 ? extents{0} : space.shape, 0, elements, to);
  }

 private:
  void give_list(const datatype& type, const extents& shape, std::size_t axis, fields& elements,
                 value_sink& to) {
    if (axis == shape.size())
      return type.is_text() ? to.text(take_text(type, elements)) : give_number(type, elements, to);
    to.begin_list();
    for (std::size_t i = 0; i < shape[axis]; ++i) give_list(type, shape, axis + 1, elements, to);
    to.end_list();
  }

  static void give_number(const datatype& type, fields& elements, value_sink& to) {
    const number_type number = *number_in(type);
    const auto take = [&]<class T>(T value) {
      converter(number.type, dtype_of<T>, number.byte_order)(elements.bytes(type.size).data(), &value, 1);
      return value;
    };
    if (number.type == dtype::boolean) return to.boolean(take(bool{}));
    switch (facts_of(number.type).kind) {
      case dtype_kind::unsigned_integer:
        return to.unsigned_integer(take(std::uint64_t{}));
      case dtype_kind::signed_integer:
        return to.signed_integer(take(std::int64_t{}));
      default:
        return to.real(take(double{}));
    }
  }

  std::string_view take_text(const datatype& type, fields& elements) {
    if (type.size == 0) throw damage("a string type", "has no size");
    const std::string_view element = elements.bytes(type.size);
    if (type.kind == type_class::string) return without_padding(element, type.flags & 15U);
    fields reference(element, "a string's reference");
    const std::uint64_t length = reference.number(4);
    if (length == 0) return {};
    const std::uint64_t collection = reference.number(8);
    const std::string_view text =
        fields(heap_object(collection, static_cast<std::size_t>(reference.number(4))), "a string")
            .bytes(length);
    space_.charge(text.size());
    return text;
  }

  static std::string_view without_padding(std::string_view text, std::uint64_t padding) {
    constexpr std::uint64_t terminated = 0;
    constexpr std::uint64_t spaces = 2;
    if (padding == terminated) return before_nul(text);
    return text.substr(0, text.find_last_not_of(padding == spaces ? ' ' : '\0') + 1);
  }

  std::string_view heap_object(std::uint64_t collection, std::size_t index) {
    if (collection != collection_) list_collection(collection);
    if (index >= objects_.size() || objects_[index].empty())
      throw damage("a string", "is missing from its heap");
    return objects_[index];
  }

  void list_collection(std::uint64_t address) {
    constexpr std::string_view what = "a heap of strings";
    constexpr std::size_t head_size = 16;
    fields head = space_.visit(address, head_size, what);
    head.expect("GCOL\1");
    head.bytes(3);
    fields items(space_.bytes_at(address, head.number(8), what), what);
    items.bytes(head_size);
    objects_.clear();
    while (items.rest().size() >= head_size) {
      const auto index = static_cast<std::size_t>(items.number(2));
      if (index == 0) break;  // The free space.
      items.bytes(6);
      space_.charge(head_size + (index > objects_.size() ? index - objects_.size() : 0));
      if (index >= objects_.size()) objects_.resize(index + 1);
      objects_[index] = items.padded_bytes(items.number(8));
    }
    collection_ = address;
  }

  address_space& space_;
  std::uint64_t collection_ = no_address;  ///< The collection that `objects_` lists.
  std::vector<std::string_view> objects_;
};

}  // namespace tenon::detail::h5
