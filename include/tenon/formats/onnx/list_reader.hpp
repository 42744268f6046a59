#pragma once

// Decodes the typed lists in which a tensor or a Constant node may hold its elements.

#include <tenon/base/sizes.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/io/byte_window.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The stretches of a message that hold the records of the field `number`, and nothing else.
inline std::vector<std::string_view> onnx_records_of(std::uint32_t number, message_parts parts,
                                                     const std::string_view& whole) {
  std::vector<std::string_view> stretches;
  for (const std::string_view part : parts) {
    bool continues = false;
    for (wire::cursor from(part, whole); !from.done();) {
      const wire::tag field = from.next_tag();
      from.skip(field, onnx_group_depth);
      if (field.number == number && !continues) stretches.emplace_back(field.start, 0);
      continues = field.number == number;
      if (continues) stretches.back() = {stretches.back().data(), from.position()};
    }
  }
  return stretches;
}

/// The bytes that one entry of a typed list fills. An entry may be half of a complex number, or a byte of
/// packed elements.
inline std::size_t onnx_entry_size(dtype type) {
  return std::max<std::size_t>(bits_of(type) / (facts_of(type).kind == dtype_kind::complex ? 16 : 8), 1);
}

/// The entries that a list of integers may have for `type`. Floats are given by their bits.
class onnx_entry_range {
 public:
  explicit onnx_entry_range(dtype type) {
    const std::size_t bits = type == dtype::boolean ? 1 : 8 * onnx_entry_size(type);
    if (bits == 64) return;
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    const bool is_signed = facts_of(type).kind == dtype_kind::signed_integer;
    // Writers differ on the sign of a byte of packed signed elements.
    const bool has_either_sign = type == dtype::int4 || type == dtype::int2;
    least_ = is_signed || has_either_sign ? -half : 0;
    most_ = is_signed && !has_either_sign ? half - 1 : 2 * half - 1;
  }

  [[nodiscard]] bool contains(std::int64_t entry) const { return least_ <= entry && entry <= most_; }

 private:
  std::int64_t least_ = INT64_MIN;
  std::int64_t most_ = INT64_MAX;
};

/// Reads one stretch of records. They were counted when the file was opened, but it may have changed since.
class onnx_list_reader {
 public:
  onnx_list_reader(const stored_file& model, std::string_view records)
      : model_(model), input_(model.window_on(records)) {}

  /// This and the next give the part of `to` that is yet to be filled.
  std::span<std::string> read(std::span<std::string> to) {
    for (; !input_.rest().empty(); to = to.subspan(1)) {
      varint();  // The tag.
      if (to.empty()) throw malformed();
      to.front() = input_.take(length());
    }
    return to;
  }

  std::span<char> read(dtype type, std::span<char> to) {
    const bool has_varints = wire_type_in(onnx_list_for(type)) == wire::wire_type::varint;
    const std::size_t size = onnx_entry_size(type);
    while (!input_.rest().empty()) {
      const bool is_packed = static_cast<wire::wire_type>(varint() & 7U) == wire::wire_type::delimited;
      const std::size_t bytes = is_packed ? length() : has_varints ? 1 : size;
      const std::size_t end = offset() + bytes;
      to = has_varints ? read_varints(end, type, to) : read_fixed(bytes, size, to);
      if (is_packed && offset() != end) throw malformed();
    }
    return to;
  }

 private:
  /// Those that start before the offset `end`.
  std::span<char> read_varints(std::size_t end, dtype type, std::span<char> to) {
    const std::size_t size = onnx_entry_size(type);
    const onnx_entry_range range(type);
    for (; offset() < end; to = to.subspan(size)) {
      if (to.size() < size) throw malformed();
      const std::size_t start = offset();
      const auto entry = static_cast<std::int64_t>(varint());
      if (!range.contains(entry)) {
        throw error(errc::out_of_range, {name_of(type), " cannot hold the ", entry, " at byte ", start});
      }
      std::memcpy(to.data(), &entry, size);
    }
    return to;
  }

  std::span<char> read_fixed(std::size_t bytes, std::size_t size, std::span<char> to) {
    if (bytes % size != 0 || bytes > std::min(to.size(), input_.rest().size())) throw malformed();
    for (std::size_t done = 0; done < bytes;) {
      const std::string_view piece = input_.take(std::min(bytes - done, cached_bytes));
      done += piece.copy(&to[done], piece.size());
    }
    return to.subspan(bytes);
  }

  std::uint64_t varint() {
    const std::string_view bytes = input_.ahead(longest_varint);
    const char* end = bytes.data();
    const std::optional<std::uint64_t> value = take_varint(end, end + bytes.size());
    if (!value) throw malformed();
    input_.skip(static_cast<std::size_t>(end - bytes.data()));
    return *value;
  }

  std::size_t length() {
    const std::size_t bytes = capped_size(varint());
    if (bytes > input_.rest().size()) throw malformed();
    return bytes;
  }

  [[nodiscard]] std::size_t offset() const { return model_.offset_of(input_.rest().data()); }

  [[nodiscard]] TENON_COLD error malformed() const {
    return {errc::syntax, text_from({"the list of values is malformed at byte ", offset()})};
  }

  const stored_file& model_;
  byte_window input_;
};

}  // namespace tenon::detail
