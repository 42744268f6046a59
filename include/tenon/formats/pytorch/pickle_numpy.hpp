#pragma once

// The calls by which a pickle would rebuild NumPy's objects, read as descriptions. Nothing here is PyTorch's.

#include <tenon/base/error.hpp>
#include <tenon/formats/npy/header.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/io/byte_window.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::pickle {

/// A Python `bytes` object of a known size. It refers to the pickle.
struct byte_string {
  std::string_view spelling{};
  std::size_t size = 0;
  /// Before protocol 3, bytes are spelled as UTF-8 text with one code point for each.
  bool as_text = false;

  /// The bytes: in place if possible, and otherwise decoded into `buffer`. Nothing if the text has another
  /// size.
  [[nodiscard]] std::optional<std::string_view> bytes(std::string& buffer, byte_copier copy = {}) const {
    if (!as_text) return spelling;
    buffer.resize(size);
    std::size_t done = 0;
    unsigned high_bits = 0;
    for (byte_window text(spelling, std::move(copy)); !text.rest().empty();) {
      // Weights are as good as random, so this loop has no branch that depends on them.
      for (const char each : text.take()) {
        const unsigned byte = static_cast<unsigned char>(each);
        if (byte > 0xC3 || done == size) return std::nullopt;
        const unsigned leads = byte >= 0xC0 ? 1 : 0;
        buffer[done] = static_cast<char>(high_bits != 0 ? (high_bits << 6U) | (byte & 0x3FU) : byte);
        high_bits = leads * byte;
        done += 1 - leads;
      }
    }
    return done == size ? std::optional(std::string_view(buffer.data(), size)) : std::nullopt;
  }
};

/// Nothing unless `value` is bytes that could number `size`. Python 2 wrote them as a string.
inline std::optional<byte_string> bytes_in(const object& value, std::size_t size) {
  if (value.is_call_of("_codecs", "encode") && value.argument(0) != nullptr) {
    const std::string_view text = value.argument(0)->text;
    if (text.size() < size || text.size() / 2 > size) return std::nullopt;
    return byte_string{text, size, true};
  }
  const bool is_empty_call =
      value.kind == kind::call && value.head->global_name() == "bytes" && value.argument(0) == nullptr;
  if (!is_empty_call && value.kind != kind::bytes && value.kind != kind::text) return std::nullopt;
  return value.text.size() == size ? std::optional(byte_string{value.text, size}) : std::nullopt;
}

/// NumPy 2 renamed the package `numpy.core` to `numpy._core`.
inline bool is_numpy_call(const object& value, std::string_view function) {
  if (value.kind != kind::call || value.head->global_name() != function) return false;
  const std::string_view module = value.head->module_name();
  return module.starts_with("numpy.core.") || module.starts_with("numpy._core.");
}

/// JAX wraps NumPy's function, its arguments and its state in a call of its own.
inline bool is_jax_array(const object& value) {
  return value.argument(2) != nullptr && value.head->global_name() == "_reconstruct_array" &&
         value.head->module_name().starts_with("jax.");
}

inline bool is_numpy_array(const object& value) {
  return is_jax_array(value) || is_numpy_call(value, "_reconstruct") || is_numpy_call(value, "_frombuffer");
}

/// Numbers that lie in a pickle: an array, or a scalar with the shape `{}`.
struct numpy_numbers {
  stored_view layout{};  ///< It has strides, and no bytes yet.
  byte_string data{};

  /// `buffer` may get the bytes, so it must outlive the view.
  [[nodiscard]] stored_view elements(const stored_file& file, std::string& buffer) const {
    const auto bytes = data.bytes(buffer, file.copier_for(data.spelling));
    if (!bytes)
      throw error(errc::syntax, {"the pickle does not hold the ", data.size, " bytes of this array"});
    return placed_at(bytes->data(), layout);
  }
};

/// `descr` is `dtype("f8")`, whose state holds the byte order. Gives nothing for a dtype that tenon lacks.
inline std::optional<numpy_numbers> numbers_in(const object& descr, const extents& shape, memory_order order,
                                               const object& data) {
  if (!descr.is_call_of("numpy", "dtype") || descr.argument(0) == nullptr) return std::nullopt;
  const object& code = *descr.argument(0);
  const bool is_bfloat16 = code.module_name() == "ml_dtypes" && code.text == "bfloat16";
  const std::optional<dtype> type = is_bfloat16 ? dtype::bfloat16 : dtype_of_npy_code(code.text);
  const auto bytes = type ? bytes_in(data, byte_count(shape, *type)) : std::nullopt;
  if (!bytes) return std::nullopt;
  const bool big = bits_of(*type) > 8 && descr.state != nullptr && descr.state->items.size() > 1 &&
                   descr.state->items[1]->is_text(">");
  return numpy_numbers{{.dtype = *type,
                        .shape = shape,
                        .strides = strides_of(shape, order),
                        .byte_order = big ? std::endian::big : std::endian::little},
                       *bytes};
}

inline std::optional<extents> extents_in(const object& tuple) {
  if (tuple.kind != kind::tuple || tuple.items.size() > max_rank) return std::nullopt;
  extents numbers;
  for (const object* item : tuple.items) {
    if (item->kind != kind::integer || item->bits > PTRDIFF_MAX) return std::nullopt;
    numbers.push_back(item->bits);
  }
  return numbers;
}

/// NumPy's `transpose(axes)`. Gives nothing unless `axes` lists each axis once.
inline std::optional<numpy_numbers> transposed(const numpy_numbers& array, const object& axes) {
  const std::optional<extents> order = extents_in(axes);
  if (!order || order->size() != array.layout.shape.size()) return std::nullopt;
  numpy_numbers result = array;
  result.layout.shape = result.layout.strides = {};
  for (const std::size_t axis : *order) {
    if (axis >= order->size() || std::count(order->begin(), order->end(), axis) != 1) return std::nullopt;
    result.layout.shape.push_back(array.layout.shape[axis]);
    result.layout.strides.push_back(array.layout.strides[axis]);
  }
  return result;
}

/// Protocol 5 has `_frombuffer(data, dtype, shape, order)`. For the order "K", the order of the axes follows.
inline std::optional<numpy_numbers> array_from_buffer(std::span<const object* const> arguments) {
  const auto shape = arguments.size() < 4 ? std::nullopt : extents_in(*arguments[2]);
  if (!shape) return std::nullopt;
  const memory_order order =
      arguments[3]->is_text("F") ? memory_order::column_major : memory_order::row_major;
  const auto array = numbers_in(*arguments[1], *shape, order, *arguments[0]);
  const bool reorders = array && arguments[3]->is_text("K") && arguments.size() > 4;
  return reorders ? transposed(*array, *arguments[4]) : array;
}

/// The `shape, dtype, is_fortran, data` of an array that `_reconstruct` makes; empty for any other object.
/// They follow a version, which the oldest files lack.
inline std::span<const object* const> array_state(const object& value) {
  const object* state = is_numpy_call(value, "_reconstruct") ? value.state : nullptr;
  if (is_jax_array(value)) state = value.argument(2);
  if (state == nullptr || state->items.size() < 4) return {};
  return std::span(state->items).last(4);
}

/// An array of Python objects.
struct object_array {
  const object* shape;
  std::span<const object* const> items;  ///< In row-major order, whatever the array's own.
};

inline std::optional<object_array> object_array_in(const object& value) {
  const auto state = array_state(value);
  if (state.empty() || state[3]->kind != kind::list) return std::nullopt;
  const object* const code = state[1]->argument(0);
  const std::optional<extents> shape = extents_in(*state[0]);
  if (code == nullptr || !code->text.starts_with('O') || !shape ||
      element_count(*shape) != state[3]->items.size())
    return std::nullopt;
  return object_array{state[0], state[3]->items};
}

/// Gives nothing unless `value` is an array of numbers that tenon can hold. It reads none of the elements.
inline std::optional<numpy_numbers> numpy_array_in(const object& value) {
  if (is_numpy_call(value, "_frombuffer")) return array_from_buffer(value.arguments->items);
  const auto state = array_state(value);
  if (state.empty()) return std::nullopt;
  const std::optional<extents> shape = extents_in(*state[0]);
  if (!shape) return std::nullopt;
  const memory_order order = state[2]->bits != 0 ? memory_order::column_major : memory_order::row_major;
  return numbers_in(*state[1], *shape, order, *state[3]);
}

/// The same for `scalar(dtype, data)`.
inline std::optional<numpy_numbers> numpy_scalar_in(const object& value) {
  if (!is_numpy_call(value, "scalar") || value.argument(1) == nullptr) return std::nullopt;
  return numbers_in(*value.argument(0), {}, memory_order::row_major, *value.argument(1));
}

}  // namespace tenon::detail::pickle
