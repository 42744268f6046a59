#pragma once

// Protobuf files that tenon names, and that a user reads with structs from their schemas.

#include <tenon/base/text.hpp>
#include <tenon/base/varint.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::detail {

inline constexpr std::string_view schema_advice =
    "`tenon-inspect --structs` on its .proto file gives structs that tenon::pb::read reads it into";

struct wire_record {
  std::uint64_t number;
  bool is_delimited;
  std::string_view content{};  ///< Of a delimited field.
  bool is_whole = true;

  [[nodiscard]] bool is_name(std::uint64_t field) const {
    return number == field && is_delimited && std::none_of(content.begin(), content.end(), is_control);
  }
};

/// Takes one field off the front of `bytes`, or what is there of its value. Groups are not taken.
inline std::optional<wire_record> take_record(std::string_view& bytes) {
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  const std::uint64_t tag = take_varint(at, end).value_or(0);
  const std::uint64_t type = tag % 8;
  if (tag < 8 || tag > UINT32_MAX || (type > 2 && type != 5)) return std::nullopt;
  const std::optional<std::uint64_t> number = type == 0 || type == 2 ? take_varint(at, end)
                                              : type == 1            ? 8
                                                                     : 4;
  if (!number) return std::nullopt;
  const std::uint64_t size = type == 0 ? 0 : *number;
  const auto left = static_cast<std::size_t>(end - at);
  const std::string_view content(at, size < left ? static_cast<std::size_t>(size) : left);
  bytes = {at + content.size(), end};
  return wire_record{tag / 8, type == 2, content, size <= left};
}

/// Whether `bytes` is a row of whole fields, and no text that happens to be one.
inline bool is_binary_protobuf(std::string_view bytes) {
  const std::string_view head = bytes.substr(0, 4096);
  if (std::none_of(head.begin(), head.end(), is_control)) return false;
  while (!bytes.empty()) {
    const std::optional<wire_record> next = take_record(bytes);
    if (!next || !next->is_whole) return false;
  }
  return true;
}

/// A layer of the old kind has its blobs' names in the fields 2 and 3, its own in 4, and a number in 5.
inline bool is_old_caffe_layer(std::string_view bytes) {
  std::optional<wire_record> next = take_record(bytes);
  while (next && (next->is_name(2) || next->is_name(3))) next = take_record(bytes);
  return next && next->is_name(4) && bytes.starts_with('\x28');
}

/// A `NetParameter` has a name (1) and settings (3 to 8), and layers of the old kind (2) or the new (100).
inline bool is_binary_caffe(std::string_view bytes) {
  std::optional<wire_record> next = take_record(bytes);
  if (next && next->is_name(1)) next = take_record(bytes);
  while (next && next->number >= 3 && next->number <= 8) next = take_record(bytes);
  if (!next || !next->is_delimited) return false;
  if (next->number == 2) return is_old_caffe_layer(next->content);
  const std::optional<wire_record> name = take_record(next->content);
  return next->number == 100 && name && name->is_name(1);
}

/// It starts with a piece: a text in field 1, then a float (2) or a number (3). A graph's node has strings
/// there.
inline bool is_sentencepiece(std::string_view bytes) {
  if (bytes.size() < 4 || bytes[0] != '\x0A' || bytes[2] != '\x0A') return false;
  const std::size_t score_at = 4 + static_cast<unsigned char>(bytes[3]);
  return score_at < bytes.size() && (bytes[score_at] == '\x15' || bytes[score_at] == '\x18');
}

/// Whether a message starts with a graph's node, which starts with its name (1) or has an op (2). Many other
/// messages have messages in those places.
inline bool starts_with_node(std::string_view bytes) {
  std::optional<wire_record> node = take_record(bytes);
  if (!node || node->number != 1 || !node->is_delimited) return false;
  const std::optional<wire_record> first = take_record(node->content);
  if (!first) return node->content.size() < 2;
  const std::optional<wire_record> second = take_record(node->content);
  return first->is_name(1) || first->is_name(2) || (first->number == 1 && second && second->is_name(2));
}

/// Whether the first statement after any comments gives a syntax or an edition.
inline bool is_proto_schema(std::string_view text) {
  for (text = without_leading_blanks(text); text.starts_with("//") || text.starts_with("/*");) {
    const std::string_view close = text[1] == '/' ? "\n" : "*/";
    const std::size_t end = text.find(close, 2);
    text = end == std::string_view::npos ? "" : without_leading_blanks(text.substr(end + close.size()));
  }
  // Only the start is searched, since a binary file may go on for gigabytes without a blank.
  const std::string_view start = text.substr(0, sizeof "edition");
  const std::string_view word = start.substr(0, start.find_first_of(" \t\r\n="));
  return (word == "syntax" || word == "edition") && text.find(';') < text.find('\n') &&
         without_leading_blanks(text.substr(word.size())).starts_with('=');
}

}  // namespace tenon::detail
