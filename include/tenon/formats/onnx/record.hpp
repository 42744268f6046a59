#pragma once

// What a TensorProto or SparseTensorProto says, as views of its wire bytes.

#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/types.hpp>
#include <tenon/tensor/extents.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A message field that occurs several times is one message in several parts.
using message_parts = std::span<const std::string_view>;

/// How deep groups may nest in a field that is only passed over. ONNX itself has none.
inline constexpr std::size_t onnx_group_depth = 16;

/// A StringStringEntryProto.
struct onnx_pair {
  std::string_view key;
  std::string_view value;
};

inline onnx_pair scan_onnx_pair(std::string_view bytes, const std::string_view& whole) {
  onnx_pair pair;
  for (wire::cursor from(bytes, whole); !from.done();) {
    if (const wire::tag field = from.next_tag(); field.number <= 2) {
      (field.number == 1 ? pair.key : pair.value) = from.delimited(field);
    } else {
      from.skip(field, onnx_group_depth);
    }
  }
  return pair;
}

/// Every occurrence of a field that holds strings or messages.
inline std::vector<std::string_view> onnx_values_of(std::uint32_t number, message_parts parts,
                                                    const std::string_view& whole) {
  std::vector<std::string_view> values;
  for (const std::string_view part : parts) {
    for (wire::cursor from(part, whole); !from.done();) {
      if (const wire::tag field = from.next_tag(); field.number == number) {
        values.push_back(from.delimited(field));
      } else {
        from.skip(field, onnx_group_depth);
      }
    }
  }
  return values;
}

/// The wire type of the entries of a typed list.
inline wire::wire_type wire_type_in(onnx_field list) {
  if (list == onnx_field::float_data) return wire::wire_type::fixed32;
  if (list == onnx_field::double_data) return wire::wire_type::fixed64;
  return wire::wire_type::varint;
}

/// The `dims` of either message. They are checked later, when the tensor's name is known.
struct onnx_dims {
  extents shape{};
  std::int64_t misfit = 0;  ///< One of them that is negative or too large for `shape`, if any is.
  bool too_many = false;

  void scan(std::string_view run, const std::string_view& whole) {
    for (wire::cursor from(run, whole); !from.done();) {
      const auto extent = static_cast<std::int64_t>(from.varint());
      const bool fits = std::in_range<std::size_t>(extent);
      if (!fits) misfit = extent;
      if (shape.size() == max_rank) too_many = true;
      if (fits && !too_many) shape.push_back(extent);
    }
  }

  [[nodiscard]] const extents& checked() const {
    if (misfit != 0) extents().push_back(misfit);  // It throws the error.
    return shape;
  }
};

struct onnx_record {
  std::string_view name{};
  std::int64_t data_type = 0;
  onnx_dims dims{};
  bool is_segment = false;

  std::string_view raw_data{};

  onnx_field list = onnx_field::none;  ///< The typed list that has entries.
  bool has_two_lists = false;
  std::size_t entries = 0;
  std::size_t runs = 0;  ///< The number of records that the entries are spread over.
  std::string_view last_run{};

  bool is_external = false;
  std::string_view location{};
  std::optional<std::string_view> offset{};
  std::optional<std::string_view> length{};

  onnx_record(message_parts parts, const std::string_view& whole) {
    for (const std::string_view part : parts) {
      for (wire::cursor from(part, whole); !from.done();) scan_field(from, whole);
    }
  }

  /// Why tenon cannot decode this tensor, though it may be well formed; empty if it can.
  [[nodiscard]] std::string obstacle() const {
    if (data_type != 0 && !onnx_dtype(data_type))
      return text_from({"its data_type ", data_type, " is unknown"});
    if (is_segment) return "it is a segment of a larger tensor";
    return dims.too_many ? "it has more than 16 axes" : "";
  }

 private:
  void scan_field(wire::cursor& from, const std::string_view& whole) {
    const wire::tag field = from.next_tag();
    switch (static_cast<onnx_field>(field.number)) {
      case onnx_field::dims:
        return dims.scan(from.numbers(field, wire::wire_type::varint), whole);
      case onnx_field::data_type:
        data_type = from.integer(field);
        return;
      case onnx_field::name:
        name = from.delimited(field);
        return;
      case onnx_field::raw_data:
        raw_data = from.delimited(field);
        return;
      case onnx_field::data_location:
        is_external = from.integer(field) == 1;
        return;
      case onnx_field::external_data:
        return take_external_key(scan_onnx_pair(from.delimited(field), whole));
      case onnx_field::float_data:
      case onnx_field::int32_data:
      case onnx_field::string_data:
      case onnx_field::int64_data:
      case onnx_field::double_data:
      case onnx_field::uint64_data:
        return scan_list(from, field);
      case onnx_field::segment:
        is_segment = true;
        [[fallthrough]];
      default:
        from.skip(field, onnx_group_depth);
    }
  }

  void take_external_key(const onnx_pair& pair) {
    if (pair.key == "location") location = pair.value;
    if (pair.key == "offset") offset = pair.value;
    if (pair.key == "length") length = pair.value;
  }

  void scan_list(wire::cursor& from, const wire::tag& field) {
    const auto found = static_cast<onnx_field>(field.number);
    const wire::wire_type type = wire_type_in(found);
    const bool strings = found == onnx_field::string_data;
    const std::string_view run = strings ? from.delimited(field) : from.numbers(field, type);
    if (run.empty() && !strings) return;
    if (list != onnx_field::none && list != found) has_two_lists = true;
    list = found;
    entries += strings ? 1 : wire::count_numbers(run, type);
    last_run = run;
    ++runs;
  }
};

struct onnx_sparse_record {
  static constexpr std::uint32_t values_field = 1;
  static constexpr std::uint32_t indices_field = 2;
  static constexpr std::uint32_t dims_field = 3;

  std::vector<std::string_view> value_parts;
  std::vector<std::string_view> index_parts;
  onnx_record values;
  onnx_dims dims{};

  onnx_sparse_record(message_parts parts, const std::string_view& whole)
      : value_parts(onnx_values_of(values_field, parts, whole)),
        index_parts(onnx_values_of(indices_field, parts, whole)),
        values(value_parts, whole) {
    for (const std::string_view part : parts) {
      for (wire::cursor from(part, whole); !from.done();) {
        if (const wire::tag field = from.next_tag(); field.number == dims_field) {
          dims.scan(from.numbers(field, wire::wire_type::varint), whole);
        } else {
          from.skip(field, onnx_group_depth);
        }
      }
    }
  }

  [[nodiscard]] std::string obstacle() const {
    return dims.too_many ? "it has more than 16 axes" : values.obstacle();
  }
};

}  // namespace tenon::detail
