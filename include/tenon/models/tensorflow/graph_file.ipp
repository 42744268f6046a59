#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/codecs/encoding.hpp>
#include <tenon/models/tensorflow/graph_file.hpp>
#include <tenon/models/tensorflow/other_messages.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <filesystem>
#include <string_view>

namespace tenon {

namespace detail {

TENON_DECL graph_file parse_json_graph(std::string_view text, const std::filesystem::path& path, bool weights,
                                       const read_options& options) {
  const json::read_options how = protobuf_json(options);
  const config root = json::parse(text, how);
  const config* topology = find_key(root, "modelTopology");
  const config& body = topology != nullptr ? *topology : root;
  if (find_key(body, "class_name") != nullptr || find_key(body, "model_config") != nullptr) {
    throw error(errc::wrong_format, "this is a layers model, not a graph; tenon::keras::read reads it");
  }
  if (body.is_object()) {
    for (const auto& member : members_of(body)) refuse_field_of_other_message(member.first);
  }
  if (topology == nullptr) return {from_config<graph_def>(root, how)};

  graph_file file{located_in({.path = "modelTopology"}, [&] { return from_config<graph_def>(body, how); }),
                  signature_in(root)};
  if (weights) {
    if (options.unknown == unknown::error) refuse_initializer(root);
    const bool listed = find_key(root, "weightsManifest") != nullptr;
    store_weights(file.graph, listed ? open_model_weights(text, path, options.limits) : weight_file(),
                  options);
  }
  return file;
}

TENON_DECL graph_file parse_graph_file(std::string_view bytes, const std::filesystem::path& path,
                                       const tensorflow::graph_options& options) {
  const read_options how{options.unknown, options.limits, options.progress};
  return located_in({.file = path_text(path)}, [&]() -> graph_file {
    switch (encoding_of(bytes, path)) {
      case message_encoding::json:
        return parse_json_graph(bytes, path, !options.skip_weights, how);
      case message_encoding::text:
        refuse_field_of_other_message(first_field_name(bytes));
        try {
          return {tenon::pbtxt::parse<graph_def>(bytes, how)};
        } catch (const error& failure) {
          throw with_schema_advice(failure, bytes);
        }
      default:
        refuse_other_binary_message(bytes);
        if (how.unknown == unknown::error) refuse_unknown_message(bytes);
        return {pb::parse<graph_def>(bytes, how)};
    }
  });
}

TENON_DECL graph_file read_graph_file(const std::filesystem::path& path,
                                      const tensorflow::graph_options& options) {
  return with_newest(stored_file(path), [&](const stored_file& newest) {
    return parse_graph_file(newest.bytes(), path, options);
  });
}

}  // namespace detail

namespace tensorflow {

TENON_DECL graph_def read_graph(const std::filesystem::path& path, const graph_options& options) {
  return detail::read_graph_file(path, options).graph;
}

TENON_DECL graph_def read_graph_bytes(detail::borrowed_bytes bytes, const graph_options& options) {
  return detail::parse_graph_file(bytes.chars(), {}, options).graph;
}

TENON_DECL void write_graph(const std::filesystem::path& path, const graph_def& graph) {
  const auto named =
      detail::extension_of(path).starts_with(".onnx") ? std::nullopt : detail::encoding_named_by(path);
  if (named == detail::message_encoding::text) return tenon::pbtxt::write(path, graph);
  if (named == detail::message_encoding::binary) return pb::write(path, graph);
  if (named == detail::message_encoding::json)
    return json::write(path, graph, {.dialect = json::dialect::protobuf});
  throw error(errc::invalid_argument, "a graph is written as .pbtxt, .pb or .json",
              {.file = detail::path_text(path)});
}

}  // namespace tensorflow
}  // namespace tenon
