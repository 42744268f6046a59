#pragma once

// The three encodings in which a model's file may hold a protobuf message.

#include <tenon/base/text.hpp>
#include <tenon/formats/table.hpp>
#include <tenon/json.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

inline std::optional<message_encoding> encoding_named_by(const std::filesystem::path& path) {
  return format_by_extension(extension_of(path)).encoding;
}

/// Goes by the content, since `tf.io.write_graph` writes text under any name. The extension decides only
/// where the content leaves doubt.
inline message_encoding encoding_of(std::string_view bytes, const std::filesystem::path& path) {
  const auto named = encoding_named_by(path);
  // Field tags and short lengths are control bytes, but a text may have some in its strings.
  const std::string_view head = bytes.substr(0, 4096);
  const bool named_as_text = named && named != message_encoding::binary;
  if (bytes.starts_with('\x08') || (!named_as_text && std::any_of(head.begin(), head.end(), is_control)))
    return message_encoding::binary;
  if (starts_like_json(bytes)) return message_encoding::json;
  // The tag of a graph's first node is a newline, and a long name may follow it before any control byte.
  const bool may_be_named_encoding =
      first_field_name(bytes).empty() && (named_as_text || bytes.starts_with('\n'));
  return named && may_be_named_encoding ? *named : message_encoding::text;
}

inline json::read_options protobuf_json(const read_options& options) {
  return {json::dialect::protobuf, options.unknown, options.limits, options.progress};
}

}  // namespace tenon::detail
