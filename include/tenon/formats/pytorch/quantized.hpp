#pragma once

// The scales of a quantized tensor: `(scheme, scale, zero_point)` or `(scheme, scales, zero_points, axis)`.

#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/formats/pytorch/tensor_record.hpp>
#include <tenon/tensor.hpp>

#include <bit>
#include <concepts>
#include <cstdint>
#include <vector>

namespace tenon::detail::checkpoint {

inline float real_in(const object& number) {
  if (number.kind == kind::integer) return static_cast<float>(static_cast<std::int64_t>(number.bits));
  if (number.kind != kind::real) throw bad_record("has a scale or zero point that is no number");
  return static_cast<float>(std::bit_cast<double>(number.bits));
}

/// `numbers_of` reads a tensor. Early releases of PyTorch wrote lists instead.
template <std::invocable<const object&> Read>
quantization quantization_in(const object& terms, dtype type, const Read& numbers_of) {
  const objects items = terms.items;
  if (items.size() == 3) return {type, {real_in(*items[1])}, {real_in(*items[2])}};
  const auto list_in = [&](const object& value) -> std::vector<float> {
    if (is_tensor(value)) return numbers_of(value);
    if (!value.is_sequence()) throw bad_record("has scales or zero points that are no tensor");
    std::vector<float> numbers;
    numbers.reserve(value.items.size());
    for (const object* item : value.items) numbers.push_back(real_in(*item));
    return numbers;
  };
  return {type, list_in(*items[1]), list_in(*items[2]), size_in(*items[3], "the axis of scales")};
}

}  // namespace tenon::detail::checkpoint
