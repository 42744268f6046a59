#pragma once

#include <tenon/base/text.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

enum class onnx_encoding { binary, text, json };

/// The extensions are those of Python's `onnx.save`.
inline std::optional<onnx_encoding> onnx_encoding_named_by(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".onnx" || extension == ".pb") return onnx_encoding::binary;
  if (extension == ".json" || extension == ".onnxjson") return onnx_encoding::json;
  if (extension == ".txtpb" || extension == ".textproto" || extension == ".pbtxt" || extension == ".prototxt")
    return onnx_encoding::text;
  return std::nullopt;
}

/// Writers start a binary model with its `ir_version`, whose tag and value are control bytes.
inline onnx_encoding onnx_encoding_of(std::string_view bytes, const std::filesystem::path& path) {
  if (bytes.starts_with('\x08')) return onnx_encoding::binary;
  if (onnx_encoding_named_by(path).value_or(onnx_encoding::binary) == onnx_encoding::binary) {
    for (const char byte : bytes.substr(0, 4096)) {
      if (is_control(byte)) return onnx_encoding::binary;
    }
  }
  return starts_like_json(bytes) ? onnx_encoding::json : onnx_encoding::text;
}

}  // namespace tenon::detail
