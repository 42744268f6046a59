#pragma once

// TensorFlow's table of the attributes that a struct need not name. A test holds it to the op definitions.

#include <tenon/graph/node_view.hpp>
#include <tenon/graph/unnamed.hpp>
#include <tenon/models/tensorflow/schema/attr_value.hpp>

#include <algorithm>
#include <cstdint>
#include <span>
#include <string_view>

namespace tenon::detail {

inline std::span<const unnamed_rule> tensorflow_unnamed_rules() {
  using value = plain_value;
  using enum data_type;
  constexpr value never = value::other();
  constexpr value off = value::truth(false);
  constexpr value zero = value::integer(0);
  constexpr auto type = [](data_type which) { return value::type(static_cast<std::int64_t>(which)); };
  // clang-format off
  static constexpr unnamed_rule rules[] = {
      // These show in the inputs, except on the ops where they choose an output's type or count.
      {"T", never, "CollectiveBcastRecv CollectiveBcastRecvV2 CropAndResizeGradImage CudnnRNNParamsSize "
                   "QuantizeV2 ReadVariableXlaSplitND ResourceCountUpTo"},
      {"T"},
      {"N", never, "ReadVariableXlaSplitND XlaSplitND"}, {"N"},
      {"index_type", type(DT_INT32), "TopKV2"}, {"index_type"},
      {"shape_type", never, "TensorListElementShape"}, {"shape_type"},
      {"Targmax", type(DT_INT64), "MaxPoolWithArgmax"}, {"Targmax"},
      {"Tcomplex", type(DT_COMPLEX64), "RFFT RFFT2D RFFT3D RFFTND"}, {"Tcomplex"},
      {"Treal", type(DT_FLOAT), "IRFFT IRFFT2D IRFFT3D IRFFTND"}, {"Treal"},

      // The types and counts of inputs, on every op that has them.
      {"Index"}, {"SrcT"}, {"U"}, {"T1"}, {"T2"}, {"T3"}, {"TArgs"}, {"TI"}, {"TInput"}, {"T_threshold"},
      {"Ta"}, {"Targs"}, {"Targuments"}, {"Taxis"}, {"Tb"}, {"Tbias"}, {"Tblock_shape"}, {"Tcaptured"},
      {"Tcond"}, {"Tcrops"}, {"Tdim"}, {"Tfilter"}, {"Tidx"}, {"Tin"}, {"Tindex"}, {"Tindices"}, {"Tinput"},
      {"Tinputs"}, {"Tk"}, {"Tkey"}, {"Tlabels"}, {"Tlen"}, {"Tlhs"}, {"Tmultiples"}, {"Tnumsegments"},
      {"Tpaddings"}, {"Tparams"}, {"Tperm"}, {"Trhs"}, {"Tseed"}, {"Tsegmentids"}, {"Tshape"}, {"Tshift"},
      {"Tsummand"}, {"Tval"}, {"shape_dtype"}, {"num_args"}, {"num_host_args"},

      // Hints for placement, checking and gradients.
      {"use_cudnn_on_gpu"}, {"parallel_iterations"}, {"validate_indices"},
      {"grad_a"}, {"grad_b"}, {"grad_x"}, {"grad_y"},

      // Settings, at the value that turns them off.
      {"dilations", value::each(1)}, {"strides", value::each(1)},
      {"explicit_paddings", value::empty_list()}, {"fused_ops", value::empty_list()},
      {"squeeze_dims", value::empty_list()},
      {"data_format", value::word("NHWC NDHWC CHANNELS_LAST")}, {"filter_format", value::word("HWIO")},
      {"padding", value::word("VALID")}, {"bad_indices_policy", value::word("")},
      {"transpose_a", off}, {"transpose_b", off}, {"adj_x", off}, {"adj_y", off}, {"keep_dims", off},
      {"align_corners", off}, {"half_pixel_centers", off}, {"exclusive", off}, {"reverse", off},
      {"is_training", off}, {"Truncate", off},
      {"incompatible_shape_error", value::truth(true)}, {"exponential_avg_factor", value::real(1)},
      {"batch_dims", value::integer(1), "Conv"}, {"batch_dims", zero},
      {"begin_mask", zero}, {"end_mask", zero}, {"ellipsis_mask", zero}, {"new_axis_mask", zero},
      {"shrink_axis_mask", zero},
      {"out_type", type(DT_FLOAT), "StringToNumber"},
      {"out_type", type(DT_STRING), "SerializeManySparse SerializeSparse"},
      {"out_type", never, "DecodePaddedRaw DecodeRaw ParseTensor SparseCross"},
      {"out_type", type(DT_INT32)},
  };
  // clang-format on
  return rules;
}

/// The ops on which an absent `is_training` is true.
inline bool trains_by_default(std::string_view op) {
  return op.starts_with("FusedBatchNorm") || op.starts_with("_FusedBatchNorm") || op == "CudnnRNN" ||
         op.starts_with("CudnnRNNV");
}

inline bool holds_value(const attr_value& attr) {
  return attr.type || attr.i || attr.f || attr.b || attr.list || attr.s || attr.shape || attr.tensor ||
         attr.placeholder || attr.func;
}

inline plain_value plain_value_of(const attr_value& attr) {
  if (attr.list) {
    return *attr.list == attr_list{.i = attr.list->i} ? plain_value::of_integers(attr.list->i)
                                                      : plain_value::other();
  }
  if (attr.s) return plain_value::word(*attr.s);
  if (attr.b) return plain_value::truth(*attr.b);
  if (attr.i) return plain_value::integer(*attr.i);
  if (attr.f) return plain_value::real(*attr.f);
  return attr.type ? plain_value::type(static_cast<std::int64_t>(*attr.type)) : plain_value::other();
}

inline const attr_value* attr_named(const node_view& node, std::string_view name) {
  for (const attribute_view& attribute : node.attributes) {
    if (attribute.name == name) return static_cast<const attr_value*>(attribute.value);
  }
  return nullptr;
}

/// A fused op carries the settings of every step that it might have.
inline bool is_for_absent_step(std::string_view name, const node_view& node) {
  if (name != "epsilon" && name != "leakyrelu_alpha") return false;
  const attr_value* steps = attr_named(node, "fused_ops");
  if (steps == nullptr || !steps->list) return false;
  return std::none_of(steps->list->s.begin(), steps->list->s.end(), [&](std::string_view step) {
    return name == "epsilon" ? step.find("Norm") != std::string_view::npos : step == "LeakyRelu";
  });
}

}  // namespace tenon::detail
