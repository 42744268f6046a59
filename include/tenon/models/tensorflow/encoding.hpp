#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/encoding.hpp>

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

inline std::optional<message_encoding> encoding_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".pbtxt" || extension == ".prototxt") return message_encoding::text;
  if (extension == ".json") return message_encoding::json;
  if (extension == ".pb") return message_encoding::binary;
  return std::nullopt;
}

/// `tf.io.write_graph` writes text by default, whatever the name, so a `.pb` is judged by its content too.
inline message_encoding encoding_of(std::string_view bytes, const std::filesystem::path& path) {
  using enum message_encoding;
  const auto named = encoding_named_by(path);
  if (named && named != binary) return *named;
  const std::string_view head = without_bom(bytes).substr(0, 4096);
  // Field tags and short lengths are control bytes.
  if (std::ranges::any_of(head, is_control)) return binary;
  const std::size_t first = head.find_first_not_of(" \t\r\n");
  if (named && head.starts_with('\n') && head.find("node") == std::string_view::npos) return binary;
  return first != std::string_view::npos && head[first] == '{' ? json : text;
}

}  // namespace tenon::detail
