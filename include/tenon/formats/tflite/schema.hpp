#pragma once

// The tables of TensorFlow Lite's schema.fbs, but for the ops' options. Each number is a field's slot.

#include <tenon/base/error.hpp>
#include <tenon/formats/tflite/flatbuffer.hpp>
#include <tenon/tensor/dtype.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace tenon::detail {

struct tflite_type {
  std::string_view name;
  std::optional<dtype> elements{};
};

/// TensorType, in the order of its numbers.
inline constexpr auto tflite_types = std::to_array<tflite_type>({
    {"FLOAT32", dtype::float32},
    {"FLOAT16", dtype::float16},
    {"INT32", dtype::int32},
    {"UINT8", dtype::uint8},
    {"INT64", dtype::int64},
    {"STRING", dtype::string},
    {"BOOL", dtype::boolean},
    {"INT16", dtype::int16},
    {"COMPLEX64", dtype::complex64},
    {"INT8", dtype::int8},
    {"FLOAT64", dtype::float64},
    {"COMPLEX128", dtype::complex128},
    {"UINT64", dtype::uint64},
    {"RESOURCE"},
    {"VARIANT"},
    {"UINT32", dtype::uint32},
    {"UINT16", dtype::uint16},
    {"INT4", dtype::int4},
    {"BFLOAT16", dtype::bfloat16},
    {"INT2", dtype::int2},
    {"UINT4", dtype::uint4},
    {"FLOAT8_E4M3FN", dtype::float8_e4m3},
    {"FLOAT8_E5M2", dtype::float8_e5m2},
});

constexpr tflite_type tflite_type_numbered(std::uint8_t number) {
  return number < tflite_types.size() ? tflite_types[number] : tflite_type{"unknown"};
}

/// `index` as a position among `count` things, such as "tensor"s.
inline std::size_t tflite_position(std::int64_t index, std::size_t count, std::string_view thing) {
  if (index < 0 || static_cast<std::uint64_t>(index) >= count)
    throw error(errc::out_of_range, {"there is no ", thing, " ", index, "; the list has ", count});
  return static_cast<std::size_t>(index);
}

/// Stands for an input or output that an op leaves out.
inline constexpr std::int32_t tflite_no_tensor = -1;

/// The positions of tensors in their subgraph.
using tflite_indices = flat_numbers<std::int32_t>;

/// QuantizationParameters.
struct tflite_quantization {
  enum class scheme : std::uint8_t { affine, custom, blockwise, multi_axis };

  flat_table table;

  [[nodiscard]] flat_numbers<float> scales() const { return table.numbers<float>(2); }
  [[nodiscard]] flat_numbers<std::int64_t> zero_points() const { return table.numbers<std::int64_t>(3); }
  [[nodiscard]] scheme kind() const { return table.number<scheme>(4); }
  /// For any scheme but `affine`. It replaces the other fields.
  [[nodiscard]] flat_table details() const { return table.table(5); }
  [[nodiscard]] std::int32_t axis() const { return table.number<std::int32_t>(6); }
};

/// BlockwiseQuantization. The scales and zero points are tensors of the same subgraph.
struct tflite_blocks {
  flat_table table;

  [[nodiscard]] std::int32_t scales() const { return table.number<std::int32_t>(0); }
  [[nodiscard]] std::int32_t zero_points() const { return table.number<std::int32_t>(1); }
  [[nodiscard]] std::int32_t size() const { return table.number<std::int32_t>(2); }
};

struct tflite_tensor {
  flat_table table;

  [[nodiscard]] flat_numbers<std::int32_t> shape() const { return table.numbers<std::int32_t>(0); }
  [[nodiscard]] std::uint8_t type_number() const { return table.number<std::uint8_t>(1); }
  [[nodiscard]] std::uint32_t buffer() const { return table.number<std::uint32_t>(2); }
  [[nodiscard]] std::string_view name() const { return table.text(3); }
  [[nodiscard]] tflite_quantization quantization() const { return {table.table(4)}; }
  [[nodiscard]] bool is_variable() const { return table.number<std::uint8_t>(5) != 0; }
  [[nodiscard]] bool is_sparse() const { return table.has(6); }
  /// The shape with -1 for each dynamic axis. It is empty if there is none.
  [[nodiscard]] flat_numbers<std::int32_t> shape_signature() const { return table.numbers<std::int32_t>(7); }
  /// Tells a scalar from a tensor of unknown rank. Old files never set it.
  [[nodiscard]] bool has_rank() const { return table.number<std::uint8_t>(8) != 0; }
  [[nodiscard]] bool has_external_buffer() const { return table.number<std::uint32_t>(10) != 0; }

  [[nodiscard]] tflite_type type() const { return tflite_type_numbered(type_number()); }

  /// Converters also write tables without scales, and scales for floats. Neither means anything.
  [[nodiscard]] bool is_quantized() const {
    const tflite_quantization found = quantization();
    if (found.kind() != tflite_quantization::scheme::affine) return true;
    if (found.scales().empty()) return false;
    const std::optional<dtype> elements = type().elements;
    return elements && elements != dtype::boolean &&
           (facts_of(*elements).kind <= dtype_kind::signed_integer ||
            facts_of(*elements).kind == dtype_kind::opaque);
  }
};

struct tflite_operator_code {
  static constexpr std::int32_t custom = 32;

  flat_table table;

  /// Old files have only the first field. It is one byte, so newer ones put codes past 127 in the other.
  [[nodiscard]] std::int32_t code() const {
    return std::max<std::int32_t>(table.number<std::int8_t>(0), table.number<std::int32_t>(3));
  }
  [[nodiscard]] std::string_view custom_name() const { return table.text(1); }
  [[nodiscard]] std::int32_t version() const { return table.number<std::int32_t>(2, 1); }
};

/// Added to a type of the union BuiltinOptions2, so that one number names any table of options.
inline constexpr int tflite_second_union = 256;

struct tflite_operator {
  flat_table table;

  [[nodiscard]] std::uint32_t code_index() const { return table.number<std::uint32_t>(0); }
  [[nodiscard]] tflite_indices inputs() const { return table.numbers<std::int32_t>(1); }
  [[nodiscard]] tflite_indices outputs() const { return table.numbers<std::int32_t>(2); }
  [[nodiscard]] tflite_indices intermediates() const { return table.numbers<std::int32_t>(8); }

  /// 0 if the op has no options.
  [[nodiscard]] int options_type() const {
    const int second = table.number<std::uint8_t>(11);
    return second != 0 ? tflite_second_union + second : table.number<std::uint8_t>(3);
  }
  [[nodiscard]] flat_table options() const {
    return table.table(options_type() > tflite_second_union ? 12 : 4);
  }

  [[nodiscard]] std::string_view custom_options(std::string_view file) const {
    const auto offset = table.number<std::uint64_t>(9);
    return offset > 1 ? flat_bytes(file, offset, table.number<std::uint64_t>(10)) : table.text(5);
  }
};

struct tflite_buffer {
  flat_table table;

  /// A FlatBuffer holds at most 2 GiB, so a large model's data follows it. An offset of 1 is a placeholder.
  [[nodiscard]] bool is_appended() const { return table.number<std::uint64_t>(1) > 1; }
  [[nodiscard]] bool has_bytes() const {
    return is_appended() ? table.number<std::uint64_t>(2) != 0 : !table.text(0).empty();
  }
  [[nodiscard]] std::string_view bytes(std::string_view file) const {
    return is_appended() ? flat_bytes(file, table.number<std::uint64_t>(1), table.number<std::uint64_t>(2))
                         : table.text(0);
  }
};

class tflite_subgraph {
 public:
  explicit tflite_subgraph(const flat_table& table) : table_(table), tensors_(table.tables(0)) {}

  [[nodiscard]] tflite_indices inputs() const { return table_.numbers<std::int32_t>(1); }
  [[nodiscard]] tflite_indices outputs() const { return table_.numbers<std::int32_t>(2); }
  [[nodiscard]] flat_tables operators() const { return table_.tables(3); }
  [[nodiscard]] std::string_view name() const { return table_.text(4); }

  [[nodiscard]] std::size_t tensor_count() const { return tensors_.size(); }
  /// Throws unless the subgraph has a tensor with this index.
  [[nodiscard]] std::size_t position_of(std::int64_t index) const {
    return tflite_position(index, tensors_.size(), "tensor");
  }
  /// `position` is below `tensor_count()`.
  [[nodiscard]] tflite_tensor tensor(std::size_t position) const { return {tensors_[position]}; }
  TENON_ALWAYS_INLINE void prefetch(tflite_indices tensors) const {
    for (std::size_t i = 0; i < tensors.size(); ++i) tensors_.prefetch(static_cast<std::size_t>(tensors[i]));
  }

 private:
  flat_table table_;
  flat_tables tensors_;
};

/// A TensorMap, which names a tensor, or a Metadata, which names a buffer.
struct tflite_named_index {
  flat_table table;

  [[nodiscard]] std::string_view name() const { return table.text(0); }
  [[nodiscard]] std::uint32_t index() const { return table.number<std::uint32_t>(1); }
};

/// SignatureDef.
struct tflite_signature {
  flat_table table;

  [[nodiscard]] flat_tables inputs() const { return table.tables(0); }
  [[nodiscard]] flat_tables outputs() const { return table.tables(1); }
  [[nodiscard]] std::string_view key() const { return table.text(2); }
  [[nodiscard]] std::uint32_t subgraph() const { return table.number<std::uint32_t>(4); }
};

/// Model.
struct tflite_root {
  flat_table table;

  [[nodiscard]] std::uint32_t version() const { return table.number<std::uint32_t>(0); }
  [[nodiscard]] flat_tables operator_codes() const { return table.tables(1); }
  [[nodiscard]] flat_tables subgraphs() const { return table.tables(2); }
  [[nodiscard]] std::string_view description() const { return table.text(3); }
  [[nodiscard]] flat_tables buffers() const { return table.tables(4); }
  [[nodiscard]] flat_tables metadata() const { return table.tables(6); }
  [[nodiscard]] flat_tables signatures() const { return table.tables(7); }
};

}  // namespace tenon::detail
