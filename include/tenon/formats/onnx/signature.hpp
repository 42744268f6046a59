#pragma once

// Tells a binary ONNX model from TensorFlow's messages. None of them has magic bytes.

#include <tenon/base/sizes.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/formats/protobuf/signature.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string_view>

namespace tenon::detail {

/// The outer fields of a protobuf message whose numbers are below 32, as one bit for each number.
struct outer_fields {
  std::uint32_t varints = 0;
  std::uint32_t delimited = 0;
  std::string_view first_part{};  ///< The content of the first delimited field.
};

/// Nothing if `bytes` is no such message. Its last field may be cut short.
inline std::optional<outer_fields> outer_fields_of(std::string_view bytes) {
  outer_fields found;
  const char* const end = bytes.data() + bytes.size();
  for (const char* at = bytes.data(); at != end;) {
    const auto tag = take_varint(at, end);
    if (!tag || *tag < 8 || *tag >= 256 || (*tag % 8 != 0 && *tag % 8 != 2)) return std::nullopt;
    const auto number = take_varint(at, end);
    if (!number) break;
    if (*tag % 8 == 0) {
      found.varints |= 1U << *tag / 8;
      continue;
    }
    const std::string_view part = std::string_view(at, end).substr(0, capped_size(*number));
    if (found.delimited == 0) found.first_part = part;
    found.delimited |= 1U << *tag / 8;
    if (*tag / 8 == 7)
      break;  // An ONNX model has its graph here, and later versions may add any field after it.
    at += part.size();
  }
  return found;
}

/// It starts with its version in field 1, has one more number in field 5, and has its graph in field 7.
inline bool is_binary_onnx(std::string_view bytes) {
  const auto fields = bytes.starts_with('\x08') ? outer_fields_of(bytes) : std::nullopt;
  return fields && (fields->varints & ~(1U << 1U | 1U << 5U)) == 0 && (fields->delimited & 1U << 7U) != 0;
}

/// It starts with the version 1 in field 1, and has its graphs in field 2.
inline bool is_saved_model(std::string_view bytes) {
  const auto fields = bytes.starts_with("\x08\x01") ? outer_fields_of(bytes) : std::nullopt;
  return fields && fields->varints == 1U << 1U && fields->delimited == 1U << 2U &&
         fields->first_part.find_first_of("\x0A\x12") == 0;
}

/// It has a number for its dtype in field 2, where models and graphs have a message or a string. Its extents
/// are in field 1, and its elements in one of the fields 4 to 7, 9 to 11 and 13.
inline bool is_onnx_tensor(std::string_view bytes) {
  const auto fields = outer_fields_of(bytes);
  return fields && (fields->varints & ~(1U << 1U | 1U << 14U)) == 1U << 2U &&
         (fields->delimited & 0b10'1110'1111'0000U) != 0;
}

/// Its fields are nodes (1), a library (2), an old version (3), versions (4) and debugging records (5). The
/// tag of a node is a newline, so a text of blank lines must be ruled out.
inline bool is_binary_graph_def(std::string_view bytes) {
  const auto fields = bytes.starts_with('\x0A') ? outer_fields_of(bytes) : std::nullopt;
  return fields && (fields->varints & ~(1U << 3U)) == 0 && (fields->delimited & ~0b110110U) == 0 &&
         fields->first_part.find_first_of("\x0A\x12") == 0 && starts_with_node(bytes) &&
         !without_leading_blanks(bytes).empty();
}

}  // namespace tenon::detail
