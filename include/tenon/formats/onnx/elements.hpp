#pragma once

// Decodes the tensors whose elements do not lie in a file as plain values.

#include <tenon/base/sizes.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/list_reader.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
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
  std::vector<std::string_view> records{};  ///< Those of its list, if that must be decoded.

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

inline onnx_elements decode_onnx(const onnx_dense& tensor, const stored_file& model) {
  onnx_elements elements(tensor.type, tensor.shape);
  if (tensor.file != nullptr) {
    tensor.file->copy(tensor.file->offset_of(tensor.data), elements.bytes.size(), elements.bytes.data());
    // The reader watches only the model's file for a sparse tensor.
    if (tensor.file != &model) tensor.file->check_unchanged();
    return elements;
  }
  std::span<char> numbers = elements.bytes;
  std::span<std::string> strings = elements.strings;
  for (const std::string_view records : tensor.records) {
    onnx_list_reader list(model, records);
    if (tensor.type == dtype::string) {
      strings = list.read(strings);
    } else {
      numbers = list.read(tensor.type, numbers);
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

inline onnx_elements decode_onnx(const onnx_sparse& tensor, const stored_file& model) {
  const onnx_elements values = decode_onnx(tensor.values, model);
  const onnx_elements stored = decode_onnx(tensor.indices, model);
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
