#pragma once

// The ONNX ops that pick elements, or add a border of them.

#include <tenon/onnx.hpp>
#include <tenon/pad.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "image_kernels.hpp"
#include "index_kernels.hpp"
#include "kernels.hpp"
#include "onnx_values.hpp"

namespace app::onnx {

struct lookup {
  static constexpr std::string_view class_name = "Gather";
  input<0> x;
  input<1> indices;
  std::int64_t axis = 0;

  tensor operator()(const values& v) const {
    const std::size_t along = axis_of(v[x], axis);
    integers places = integers_in(v[indices]);
    for (std::int64_t& place : places) place += place < 0 ? static_cast<std::int64_t>(v[x].shape[along]) : 0;
    return gather(v[x], along, places, v[indices].shape);
  }
};

struct choice {
  static constexpr std::string_view class_name = "Where";
  input<0> condition;
  input<1> x;
  input<2> otherwise;

  /// Each side is set to zero where it is not chosen, so that an infinity there does no harm.
  tensor operator()(const values& v) const {
    return add(
        zip(v[condition], v[x], [](float chosen, float number) { return chosen != 0 ? number : 0; }),
        zip(v[condition], v[otherwise], [](float chosen, float number) { return chosen != 0 ? 0 : number; }));
  }
};

inline tensor sliced(tensor x, const integers& starts, const integers& ends,
                     const std::optional<integers>& axes, const std::optional<integers>& steps) {
  require(ends.size() == starts.size() && axes.value_or(starts).size() == starts.size() &&
              steps.value_or(starts).size() == starts.size(),
          "starts, ends, axes and steps differ in length");
  for (std::size_t i = 0; i < starts.size(); ++i) {
    const std::size_t axis = axis_of(x, axes ? (*axes)[i] : static_cast<std::int64_t>(i));
    const auto size = static_cast<std::int64_t>(x.shape[axis]);
    // Unlike in Python, a start before the first element is the first element in either direction.
    const integers picked = slice_indices(size, std::max(starts[i], -size), ends[i], steps ? (*steps)[i] : 1);
    x = gather(x, axis, picked, {picked.size()});
  }
  return x;
}

struct slice_1 {
  static constexpr std::string_view class_name = "Slice";
  static constexpr tenon::onnx::opsets opsets{1, 9};
  input<0> x;
  integers starts;
  integers ends;
  std::optional<integers> axes;

  tensor operator()(const values& v) const { return sliced(v[x], starts, ends, axes, std::nullopt); }
};

struct slice_10 {
  static constexpr std::string_view class_name = "Slice";
  static constexpr tenon::onnx::opsets opsets{10};
  input<0> x;
  input<1> starts;
  input<2> ends;
  std::optional<input<3, integers>> axes;
  std::optional<input<4, integers>> steps;

  /// Exporters say "to the end" with the largest int64, which a float does not hold exactly.
  tensor operator()(const values& v) const {
    require(std::ranges::all_of(v[x].shape, [](std::size_t extent) { return extent < 1U << 24U; }),
            "this program slices axes shorter than 2^24");
    const auto bounds = [](const tensor& given) {
      return integers_in(map(given, [](float bound) { return std::clamp(bound, -0x1p24F, 0x1p24F); }));
    };
    return sliced(v[x], bounds(v[starts]), bounds(v[ends]), v[axes], v[steps]);
  }
};

struct split_1 {
  static constexpr std::string_view class_name = "Split";
  static constexpr tenon::onnx::opsets opsets{1, 12};
  input<0> x;
  std::optional<integers> split;
  std::int64_t axis = 0;
  tenon::onnx::outputs results;

  /// Without sizes the parts are equal, but for a last one that takes what is left.
  tensors operator()(const values& v) const {
    const std::size_t along = axis_of(v[x], axis);
    const std::size_t extent = v[x].shape[along];
    require(!split || split->size() == results.count, "there is not one size for each output");
    tensors parts;
    std::size_t used = 0;
    for (std::size_t i = 0; i < results.count; ++i) {
      const std::size_t size = split ? static_cast<std::size_t>((*split)[i])
                                     : std::min((extent + results.count - 1) / results.count, extent - used);
      require(size <= extent - used, "the sizes do not add up to the axis");
      parts.push_back(slices(v[x], along, used, size));
      used += size;
    }
    require(used == extent, "the sizes do not add up to the axis");
    return parts;
  }
};

struct split_13 {
  static constexpr std::string_view class_name = "Split";
  static constexpr tenon::onnx::opsets opsets{13};
  input<0> x;
  std::optional<input<1, integers>> split;
  std::int64_t axis = 0;
  std::optional<std::size_t> num_outputs;
  tenon::onnx::outputs results;

  tensors operator()(const values& v) const {
    require(num_outputs.value_or(results.count) == results.count, "num_outputs is not the number of outputs");
    return split_1{x, v[split], axis, results}(v);
  }
};

/// `pads` has all the beginnings, then all the ends. A negative amount crops.
inline tensor pad_axes(const tensor& x, const integers& pads, const integers& axes, const std::string& mode,
                       float border) {
  const auto named = mode == "reflect" ? tenon::pad_mode::reflection : tenon::pad_mode_named(mode);
  require(named.has_value(), "the mode is constant, reflect, edge or wrap");
  require(pads.size() == 2 * axes.size(), "the pads are not two for each axis");
  tenon::pad_options how{.mode = *named, .value = border, .relaxed = true};
  how.begin.resize(x.shape.size());
  how.end.resize(x.shape.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    how.begin[axis_of(x, axes[i])] = pads[i];
    how.end[axis_of(x, axes[i])] = pads[axes.size() + i];
  }
  return padded(x, how);
}

struct pad_2 {
  static constexpr std::string_view class_name = "Pad";
  static constexpr tenon::onnx::opsets opsets{2, 10};
  input<0> x;
  integers pads;
  std::string mode = "constant";
  float value = 0;

  tensor operator()(const values& v) const { return pad_axes(v[x], pads, axes_from(v[x], 0), mode, value); }
};

struct pad_11 {
  static constexpr std::string_view class_name = "Pad";
  static constexpr tenon::onnx::opsets opsets{11};
  input<0> x;
  input<1, integers> pads;
  std::optional<input<2>> value;
  std::optional<input<3, integers>> axes;
  std::string mode = "constant";

  tensor operator()(const values& v) const {
    return pad_axes(v[x], v[pads], v[axes].value_or(axes_from(v[x], 0)), mode, v.number_or(value, 0));
  }
};

using index_ops = tenon::registry<lookup, choice, slice_1, slice_10, split_1, split_13, pad_2, pad_11>;

}  // namespace app::onnx
