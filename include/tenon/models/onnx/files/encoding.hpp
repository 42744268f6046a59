#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/encoding.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

/// The extensions are those of Python's `onnx.save`.
inline std::optional<message_encoding> onnx_encoding_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".onnx" || extension == ".pb") return message_encoding::binary;
  if (extension == ".json" || extension == ".onnxjson") return message_encoding::json;
  if (extension == ".txtpb" || extension == ".textproto" || extension == ".pbtxt" || extension == ".prototxt")
    return message_encoding::text;
  return std::nullopt;
}

/// Writers start a binary model with its `ir_version`, whose tag and value are control bytes.
inline message_encoding onnx_encoding_of(std::string_view bytes, const std::filesystem::path& path) {
  if (bytes.starts_with('\x08')) return message_encoding::binary;
  if (onnx_encoding_named_by(path).value_or(message_encoding::binary) == message_encoding::binary) {
    for (const char byte : bytes.substr(0, 4096)) {
      if (is_control(byte)) return message_encoding::binary;
    }
  }
  return starts_like_json(bytes) ? message_encoding::json : message_encoding::text;
}

}  // namespace tenon::detail
