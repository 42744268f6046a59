#pragma once

// Finds the directory of a zip archive, and steps through its entries.

#include <tenon/io/zip/records.hpp>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace tenon::detail {

/// What the directory says of a member.
struct zip_member {
  std::string_view name{};  ///< A label, never a path.
  std::size_t size = 0;     ///< Once inflated.
  std::size_t packed_size = 0;
  std::size_t header_at = 0;
  std::uint32_t crc = 0;  ///< Zero means that there is none. PyTorch can be told to write that.
  unsigned method = 0;
  bool encrypted = false;

  /// Whether the archive holds the contents as they are.
  [[nodiscard]] bool is_stored() const { return method == 0 && !encrypted; }
};

namespace zip {

/// The directory, if an end record at `end_at` describes one that lies right before it.
inline std::optional<std::string_view> directory_before(std::string_view bytes, std::size_t end_at) {
  if (!end.is_at(bytes, end_at) || size_at(bytes, end_at + 20, 2) > bytes.size() - end_at - end.size)
    return std::nullopt;
  std::size_t size = size_at(bytes, end_at + 12, 4);
  std::size_t offset = size_at(bytes, end_at + 16, 4);
  if (end_at >= zip64_locator.size && zip64_locator.is_at(bytes, end_at - zip64_locator.size)) {
    end_at = size_at(bytes, end_at - zip64_locator.size + 8, 8);
    if (!zip64_end.is_at(bytes, end_at)) return std::nullopt;
    size = size_at(bytes, end_at + 40, 8);
    offset = size_at(bytes, end_at + 48, 8);
  }
  if (offset > end_at || size != end_at - offset) return std::nullopt;
  return bytes.substr(offset, size);
}

/// A comment may follow the end record, and may hold anything, so the search goes on past false starts.
inline std::optional<std::string_view> find_directory(std::string_view bytes) {
  constexpr std::size_t longest_comment = 0xFFFF;
  for (std::size_t back = end.size; back <= bytes.size() && back <= end.size + longest_comment; ++back) {
    if (const auto directory = directory_before(bytes, bytes.size() - back)) return directory;
  }
  return std::nullopt;
}

/// The content of the extra field `id`; empty if there is none.
inline std::string_view extra_field(std::string_view fields, std::uint64_t id) {
  while (fields.size() >= 4) {
    const std::string_view content = fields.substr(4, size_at(fields, 2, 2));
    if (size_at(fields, 0, 2) == id) return content;
    fields.remove_prefix(4 + content.size());
  }
  return {};
}

/// Takes an entry off the front of `directory`. Gives nothing if it is damaged.
inline std::optional<zip_member> next_entry(std::string_view& directory) {
  if (!directory_entry.is_at(directory, 0)) return std::nullopt;
  const auto field = [&](std::size_t offset, std::size_t width) { return size_at(directory, offset, width); };
  const std::size_t extra_at = directory_entry.size + field(28, 2);
  const std::size_t length = extra_at + field(30, 2) + field(32, 2);
  if (length > directory.size()) return std::nullopt;
  zip_member member{.name = directory.substr(directory_entry.size, field(28, 2)),
                    .size = field(24, 4),
                    .packed_size = field(20, 4),
                    .header_at = field(42, 4),
                    .crc = static_cast<std::uint32_t>(field(16, 4)),
                    .method = static_cast<unsigned>(field(10, 2)),
                    .encrypted = (field(8, 2) & 1U) != 0};
  std::string_view wide = extra_field(directory.substr(extra_at, field(30, 2)), zip64_extra);
  for (std::size_t* const number : {&member.size, &member.packed_size, &member.header_at}) {
    if (*number != in_zip64 || wide.size() < 8) continue;
    *number = size_at(wide, 0, 8);
    wide.remove_prefix(8);
  }
  directory.remove_prefix(length);
  return member;
}

/// The name in the local header at `offset`, as far as it is present.
inline std::string_view local_name(std::string_view bytes, std::size_t offset) {
  return bytes.substr(offset + local_header.size, size_at(bytes, offset + 26, 2));
}

}  // namespace zip

/// Looks at the first four bytes only.
inline bool starts_like_zip(std::string_view bytes) {
  return bytes.starts_with(zip::local_header.signature) || bytes.starts_with(zip::end.signature);
}

/// Whether `bytes` is an archive with a member whose name passes `test`. A damaged one is judged by its first
/// member. It throws nothing, and serves to tell the formats that are zip archives apart.
inline bool zip_has_member(std::string_view bytes, bool (*test)(std::string_view name)) {
  if (!zip::local_header.is_at(bytes, 0)) return false;
  if (test(zip::local_name(bytes, 0))) return true;
  std::string_view directory = zip::find_directory(bytes).value_or(std::string_view());
  while (const auto member = zip::next_entry(directory)) {
    if (test(member->name)) return true;
  }
  return false;
}

}  // namespace tenon::detail
