#pragma once

// The messages that contain a GraphDef, and are often mistaken for one.

#include <tenon/base/sizes.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/identify.hpp>
#include <tenon/formats/wrong_format.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_COLD inline error not_frozen(std::string_view message) {
  return {errc::wrong_format, text_from({"this is a ", message,
                                         ", not a GraphDef; freeze it first, or give its folder to "
                                         "tenon::params::open to read its weights"})};
}

/// `field` is one of the outermost message, as text or JSON spells it.
inline void refuse_field_of_other_message(std::string_view field) {
  for (const std::string_view name : {"meta_info_def", "metaInfoDef", "graph_def", "graphDef"}) {
    if (field == name) throw not_frozen("MetaGraphDef");
  }
  for (const std::string_view name :
       {"saved_model_schema_version", "savedModelSchemaVersion", "meta_graphs", "metaGraphs"}) {
    if (field == name) throw not_frozen("SavedModel");
  }
}

/// Takes the length-delimited field `number` off the front of `bytes`, or what is there of it.
inline std::optional<std::string_view> take_leading_field(std::string_view& bytes, char number) {
  if (!bytes.starts_with(static_cast<char>(number * 8 + 2))) return std::nullopt;
  const char* at = bytes.data() + 1;
  const auto size = take_varint(at, bytes.data() + bytes.size());
  if (!size) return std::nullopt;
  bytes.remove_prefix(static_cast<std::size_t>(at - bytes.data()));
  const std::string_view content = bytes.substr(0, capped_size(*size));
  bytes.remove_prefix(content.size());
  return content;
}

/// Field 2 holds a graph in a MetaGraphDef, and functions in a GraphDef. A node is recognized by its second
/// field, the op's name.
inline void refuse_other_binary_message(std::string_view bytes) {
  if (bytes.starts_with("\x08\x01\x12")) throw not_frozen("SavedModel");
  if (is_onnx_tensor(bytes) || is_sentencepiece(bytes) || is_binary_caffe(bytes))
    throw wrong_format(format_by_content(bytes, {}), {});
  take_leading_field(bytes, 1);
  auto graph = take_leading_field(bytes, 2);
  auto node = graph ? take_leading_field(*graph, 1) : std::nullopt;
  const auto op = node && take_leading_field(*node, 1) ? take_leading_field(*node, 2) : std::nullopt;
  if (op && !op->empty() && op->front() >= 'A') throw not_frozen("MetaGraphDef");
}

/// A graph starts with a node, or has only the fields 2 to 5, of which 3 is a number.
inline void refuse_unknown_message(std::string_view bytes) {
  if (starts_with_node(bytes)) return;
  const auto fields = outer_fields_of(bytes);
  if (fields && (fields->varints & ~(1U << 3U)) == 0 && (fields->delimited & ~0b110100U) == 0) return;
  const file_format& found = format_by_content(bytes, {});
  if (found.kind == file_kind::protobuf_binary) throw wrong_format(found, {});
}

/// `failure`, with advice if it shows that a text is of another message.
TENON_COLD inline error with_schema_advice(const error& failure, std::string_view text) {
  const std::string complaint = text_from({"unknown field ", quote(first_field_name(text))});
  // A suggestion means a misspelled graph, but Caffe's and Triton's "name" is no misspelled "node".
  const bool is_foreign = failure.message() == complaint ||
                          (first_field_name(text) == "name" && failure.message().starts_with(complaint));
  if (!is_foreign || !failure.where().path.empty()) return failure;
  return {failure.code(),
          {complaint,
           "; this is protobuf text of another message than a TensorFlow graph, and `tenon-inspect "
           "--structs` on its .proto file gives structs that tenon::pbtxt::read reads it into"},
          failure.where()};
}

}  // namespace tenon::detail
