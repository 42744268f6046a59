#pragma once

// Decodes the tensors whose elements do not lie in a file as plain values.

#include <tenon/base/sizes.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A TensorProto that has as much data as its shape needs.
struct onnx_dense {
  dtype type = dtype::float32;
  extents shape{};
  const stored_file* file = nullptr;  ///< Where the elements lie as plain values; null if they do not.
  const char* data = nullptr;
  std::vector<std::string_view> parts{};  ///< The message, if its list must be decoded.
  std::uint32_t list_number = 0;          ///< The field of that message that holds the list.

  [[nodiscard]] stored_view in_place() const { return view_at(data, type, shape); }
};

/// A SparseTensorProto whose three parts agree in shape.
struct onnx_sparse {
  extents shape{};
  onnx_dense values{};
  onnx_dense indices{};
};

/// Decoded elements. They start as zeros or empty strings.
struct onnx_elements {
  dtype type;
  extents shape;
  std::vector<char> bytes;  ///< `new` aligns them for every dtype.
  std::vector<std::string> strings;

  onnx_elements(dtype element, const extents& dims)
      : type(element),
        shape(dims),
        bytes(element == dtype::string ? 0 : padded_byte_count(dims, element)),
        strings(element == dtype::string ? element_count(dims) : 0) {}

  [[nodiscard]] stored_view source() const {
    return view_at(type == dtype::string ? static_cast<const void*>(strings.data()) : bytes.data(), type,
                   shape);
  }
};

/// The bytes that one entry of a typed list fills. An entry may be half of a complex number, or a byte of
/// packed elements.
inline std::size_t onnx_entry_size(dtype type) {
  return std::max<std::size_t>(bits_of(type) / (facts_of(type).kind == dtype_kind::complex ? 16 : 8), 1);
}

/// Whether an entry of a list of integers is within the range of `type`. Floats are given by their bits.
inline bool onnx_entry_fits(std::uint64_t entry, dtype type) {
  const std::size_t bits = type == dtype::boolean ? 1 : 8 * onnx_entry_size(type);
  if (bits == 64) return true;
  const bool fits_signed = (entry + (std::uint64_t{1} << (bits - 1))) >> bits == 0;
  const bool fits_unsigned = entry >> bits == 0;
  // Writers differ on the sign of a byte of packed signed elements.
  if (type == dtype::int4 || type == dtype::int2) return fits_signed || fits_unsigned;
  return facts_of(type).kind == dtype_kind::signed_integer ? fits_signed : fits_unsigned;
}

/// Gives the end of what it wrote.
inline char* decode_onnx_run(wire::cursor run, dtype type, char* to) {
  const wire::wire_type encoded = wire_type_in(onnx_list_for(type));
  const std::size_t size = onnx_entry_size(type);
  for (; !run.done(); to += size) {
    const char* start = run.position();
    const std::uint64_t entry = run.number(encoded);
    if (encoded == wire::wire_type::varint && !onnx_entry_fits(entry, type)) {
      run.fail(errc::out_of_range, start,
               text_from({name_of(type), " cannot hold the ", static_cast<std::int64_t>(entry)}));
    }
    std::memcpy(to, &entry, size);
  }
  return to;
}

inline onnx_elements decode_onnx(const onnx_dense& tensor, const std::string_view& whole) {
  onnx_elements elements(tensor.type, tensor.shape);
  if (tensor.file != nullptr) {
    std::copy_n(tensor.data, elements.bytes.size(), elements.bytes.data());
    return elements;
  }
  const onnx_field list = onnx_list_for(tensor.type);
  char* next_number = elements.bytes.data();
  std::string* next_string = elements.strings.data();
  for (const std::string_view part : tensor.parts) {
    for (wire::cursor from(part, whole); !from.done();) {
      if (const wire::tag field = from.next_tag(); field.number != tensor.list_number) {
        from.skip(field, onnx_group_depth);
      } else if (list == onnx_field::string_data) {
        *next_string++ = from.delimited();
      } else {
        next_number =
            decode_onnx_run({from.numbers(field, wire_type_in(list)), whole}, tensor.type, next_number);
      }
    }
  }
  return elements;
}

/// Sets element `place` of `to`, which is still zero, to element `index` of `from`.
inline void place_onnx_element(const onnx_elements& from, std::size_t index, onnx_elements& to,
                               std::size_t place) {
  const std::size_t bits = bits_of(from.type);
  if (from.type == dtype::string) {
    to.strings[place] = from.strings[index];
  } else if (bits >= 8) {
    std::memcpy(&to.bytes[place * (bits / 8)], &from.bytes[index * (bits / 8)], bits / 8);
  } else {
    const unsigned packed = static_cast<unsigned char>(from.bytes[index * bits / 8]);
    const unsigned element = packed >> index * bits % 8 & ((1U << bits) - 1);
    char& byte = to.bytes[place * bits / 8];
    byte = static_cast<char>(static_cast<unsigned char>(byte) | element << place * bits % 8);
  }
}

inline onnx_elements decode_onnx(const onnx_sparse& tensor, const std::string_view& whole) {
  const onnx_elements values = decode_onnx(tensor.values, whole);
  const onnx_elements stored = decode_onnx(tensor.indices, whole);
  std::vector<std::int64_t> indices(element_count(stored.shape));
  copy_elements(stored.source(), {indices.data(), dtype::int64, stored.shape});

  // Treat a flat index as a coordinate in a tensor with one axis.
  const extents axes = stored.shape.size() == 1 ? extents{element_count(tensor.shape)} : tensor.shape;
  onnx_elements dense(values.type, tensor.shape);
  const std::int64_t* coordinate = indices.data();
  for (std::size_t index = 0, first_free = 0; index < values.shape[0]; ++index) {
    std::size_t place = 0;
    for (const std::size_t extent : axes) {
      const auto at = capped_size(static_cast<std::uint64_t>(*coordinate++));
      if (at >= extent) {
        throw error(errc::out_of_range,
                    {"the index of sparse value ", index, " is outside the shape ", tensor.shape});
      }
      place = place * extent + at;
    }
    if (place < first_free) {
      throw error(errc::syntax,
                  {"the index of sparse value ", index, " does not come after the one before it"});
    }
    first_free = place + 1;
    place_onnx_element(values, index, dense, place);
  }
  return dense;
}

}  // namespace tenon::detail
