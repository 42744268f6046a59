#pragma once

#include <tenon/models/tensorflow/ops/unnamed.hpp>

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace tenon::detail {

inline bool is_among(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

/// What the inputs already show, and hints for placement and training.
inline bool is_bookkeeping(std::string_view name) {
  return name.starts_with('_') ||
         is_among(name, {"T",      "TArgs",      "TI",           "Targs",      "Taxis",    "Tblock_shape",
                         "Tcrops", "Tdim",       "Tidx",         "Tin",        "Tindices", "Tlen",
                         "Tperm",  "Tmultiples", "Tnumsegments", "Tpaddings",  "Tparams",  "Tsegmentids",
                         "Tshape", "Tshift",     "Index",        "index_type", "SrcT",     "U"}) ||
         is_among(name, {"N", "num_args", "num_host_args"}) ||
         is_among(name, {"use_cudnn_on_gpu", "parallel_iterations", "validate_indices", "grad_a", "grad_b",
                         "grad_x", "grad_y"});
}

inline bool is_neutral_list(std::string_view name, const attr_list& list) {
  if (is_among(name, {"dilations", "strides"})) {
    return list == attr_list{.i = list.i} &&
           std::ranges::all_of(list.i, [](std::int64_t n) { return n == 1; });
  }
  return list == attr_list{} && is_among(name, {"explicit_paddings", "fused_ops", "squeeze_dims"});
}

inline bool is_neutral(std::string_view name, const attr_value& value) {
  if (value.list) return is_neutral_list(name, *value.list);
  if (value.s) {
    return (name == "data_format" && is_among(*value.s, {"NHWC", "NDHWC"})) ||
           (name == "filter_format" && *value.s == "HWIO") || (name == "padding" && *value.s == "VALID") ||
           (name == "bad_indices_policy" && value.s->empty());
  }
  if (value.b == false) {
    return is_among(name, {"transpose_a", "transpose_b", "adj_x", "adj_y", "keep_dims", "align_corners",
                           "half_pixel_centers", "exclusive", "reverse", "is_training", "Truncate"});
  }
  if (value.i == 0) {
    return is_among(
        name, {"batch_dims", "begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"});
  }
  return (name == "incompatible_shape_error" && value.b == true) ||
         (name == "exponential_avg_factor" && value.f == 1.0F) ||
         (name == "out_type" && value.type == data_type::DT_INT32) || value == attr_value{};
}

/// A fused op carries the settings of every step that it might have.
inline bool is_for_absent_step(std::string_view name, const node_def& node) {
  if (!is_among(name, {"epsilon", "leakyrelu_alpha"})) return false;
  const auto steps = node.attr.find("fused_ops");
  if (steps == node.attr.end() || !steps->second.list) return false;
  return std::ranges::none_of(steps->second.list->s, [&](std::string_view step) {
    return name == "epsilon" ? step.find("Norm") != std::string_view::npos : step == "LeakyRelu";
  });
}

TENON_DECL bool cannot_change_result(std::string_view name, const attr_value& value, const node_def& node) {
  return is_bookkeeping(name) || is_neutral(name, value) || is_for_absent_step(name, node);
}

}  // namespace tenon::detail
