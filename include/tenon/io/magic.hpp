#pragma once

// What a file is, by its first bytes.

#include <tenon/base/text.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/io/file_kind.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail {

/// The outer fields of a protobuf message whose numbers are below 32, as one bit for each number.
struct message_outline {
  std::uint32_t varints = 0;
  std::uint32_t delimited = 0;
  std::string_view first_part{};  ///< The content of the first delimited field.
};

/// Nothing if `bytes` is no such message. Its last field may be cut short.
inline std::optional<message_outline> outline_of(std::string_view bytes) {
  message_outline found;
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
    const std::string_view part = std::string_view(at, end).substr(0, *number);
    if (found.delimited == 0) found.first_part = part;
    found.delimited |= 1U << *tag / 8;
    if (*tag / 8 == 7)
      break;  // An ONNX model has its graph here, and later versions may add any field after it.
    at += part.size();
  }
  return found;
}

/// Tells ONNX from a SavedModel. Both start with a version in field 1. ONNX has its graph in field 7, and a
/// SavedModel has its graphs in field 2.
inline file_kind versioned_message_kind(std::string_view bytes) {
  const auto outline = bytes.starts_with('\x08') ? outline_of(bytes) : std::nullopt;
  if (!outline || (outline->varints & ~(1U << 1U | 1U << 5U)) != 0) return file_kind::unknown;
  if ((outline->delimited & 1U << 7U) != 0) return file_kind::onnx;
  const bool graphs = outline->delimited == 1U << 2U && outline->first_part.find_first_of("\x0A\x12") == 0;
  return graphs && bytes[1] == 1 ? file_kind::saved_model : file_kind::unknown;
}

/// Goes by the names of members: the first member at the start, and the last few in the directory at the end.
inline file_kind zip_kind(std::string_view bytes) {
  constexpr std::size_t enough = 4096;
  const std::string_view tail = bytes.substr(bytes.size() > enough ? bytes.size() - enough : 0);
  const auto names = [&](std::string_view part) {
    return bytes.substr(0, 512).find(part) != std::string_view::npos ||
           tail.find(part) != std::string_view::npos;
  };
  constexpr std::size_t name_at = 30;  // Test for .npy first: an array can have any name.
  if (bytes.size() > name_at &&
      bytes.substr(name_at, static_cast<unsigned char>(bytes[26])).ends_with(".npy"))
    return file_kind::npz;
  if (names("data.pkl")) return file_kind::pytorch;
  if (names("model.weights.")) return file_kind::keras_archive;
  return names(".npy") ? file_kind::npz : file_kind::zip;
}

inline file_kind pickle_kind(std::string_view bytes) {
  if (bytes.size() < 3 || bytes[0] != '\x80' || bytes[1] < 2 || bytes[1] > 5) return file_kind::unknown;
  constexpr std::string_view torch_number = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
  if (bytes.substr(0, 32).find(torch_number) != std::string_view::npos) return file_kind::pytorch;
  return bytes.ends_with('.') ? file_kind::pickle : file_kind::unknown;
}

inline file_kind marked_text_kind(std::string_view bytes) {
  if (without_bom(bytes).starts_with("#Parameter#") || without_bom(bytes).starts_with("#LookupParameter#"))
    return file_kind::dynet;
  const std::string head = lower_case(without_leading_blanks(bytes.substr(0, 256)));
  if (head.starts_with("version https://git-lfs")) return file_kind::lfs_pointer;
  return head.starts_with("<!doctype html") || head.starts_with("<html") ? file_kind::html
                                                                         : file_kind::unknown;
}

/// `unknown` for the kinds that have no magic bytes: JSON, protobuf text and GraphDef.
inline file_kind kind_by_magic(std::string_view bytes) {
  // Test for safetensors first, because its header length could look like any other magic. No header reaches
  // 4 GiB.
  if (bytes.size() > 9 && bytes.substr(4, 5) == std::string_view("\0\0\0\0{", 5) &&
      bytes.find_first_of("\"} \r\n\t", 9) == 9)
    return file_kind::safetensors;
  if (bytes.starts_with("GGUF") && bytes.substr(0, 8).find('\0') != std::string_view::npos)
    return file_kind::gguf;
  for (const std::string_view mark : {"lmgg", "fmgg", "tjgg", "algg"}) {
    if (bytes.starts_with(mark) && bytes.substr(0, 8).find('\0') != std::string_view::npos)
      return file_kind::ggml;
  }
  if (bytes.starts_with("\x93NUMPY")) return file_kind::npy;
  if (bytes.starts_with("\x89HDF")) return file_kind::hdf5;
  if (bytes.starts_with("PK\x03\x04") || bytes.starts_with("PK\x05\x06")) return zip_kind(bytes);
  if (bytes.starts_with("\x1F\x8B\x08")) return file_kind::gzip;
  if (bytes.size() >= 8 && bytes.substr(4, 4) == "TFL3") return file_kind::tflite;
  if (bytes.starts_with("L119547037146038801333356L"))
    return file_kind::pytorch;  // Its magic number, in protocol 1.
  if (bytes.size() > 262 && bytes.substr(257, 5) == "ustar" &&
      bytes.substr(0, 2048).find("sys_info") != std::string_view::npos)
    return file_kind::pytorch;
  if (bytes.starts_with('\x80')) return pickle_kind(bytes);
  return bytes.starts_with('\x08') ? versioned_message_kind(bytes) : marked_text_kind(bytes);
}

}  // namespace tenon::detail
