#pragma once

// The options of the builtin ops, as schema.fbs has them. Each table lists its fields in the order of their
// slots.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tenon::detail {

struct tflite_field {
  /// `subgraph` is an int32 that gives a subgraph's index, and `retired` a slot that no longer has a meaning.
  enum class form : std::uint8_t {
    boolean,
    uint8,
    int32,
    int64,
    float32,
    text,
    tensor_type,
    subgraph,
    retired
  };

  std::string_view name;
  form kind = form::int32;
  std::span<const std::string_view> words{};  ///< An enum's names, in the order of their numbers.
  std::int32_t absent = 0;                    ///< The default.
  bool is_list = false;
};

namespace tflite_options {

using enum tflite_field::form;
using words = std::span<const std::string_view>;

template <std::size_t Count>
constexpr std::array<tflite_field, Count> fields(const tflite_field (&list)[Count]) {
  return std::to_array(list);
}

constexpr tflite_field list(std::string_view name, tflite_field::form kind = int64, words names = {}) {
  return {name, kind, names, 0, true};
}

constexpr tflite_field with_default(std::string_view name, tflite_field::form kind, std::int32_t absent) {
  return {name, kind, {}, absent};
}

inline constexpr auto activations =
    std::to_array<std::string_view>({"NONE", "RELU", "RELU_N1_TO_1", "RELU6", "TANH", "SIGN_BIT"});
inline constexpr auto combiners = std::to_array<std::string_view>({"SUM", "MEAN", "SQRTN"});
inline constexpr auto attribute_formats = std::to_array<std::string_view>({"FLEXBUFFERS"});
inline constexpr auto weights_formats = std::to_array<std::string_view>({"DEFAULT", "SHUFFLED4x16INT8"});
inline constexpr auto projections = std::to_array<std::string_view>({"UNKNOWN", "SPARSE", "DENSE"});
inline constexpr auto lstm_kernels = std::to_array<std::string_view>({"FULL", "BASIC"});
inline constexpr auto mirror_modes = std::to_array<std::string_view>({"REFLECT", "SYMMETRIC"});
inline constexpr auto paddings = std::to_array<std::string_view>({"SAME", "VALID"});
inline constexpr auto reductions =
    std::to_array<std::string_view>({"UNSUPPORTED", "ADD", "MUL", "MINIMUM", "MAXIMUM", "ALL", "ANY"});
inline constexpr auto algorithms = std::to_array<std::string_view>({"DEFAULT", "PHILOX", "THREEFRY"});
inline constexpr auto directions = std::to_array<std::string_view>(
    {"STABLEHLO_COMPARISON_DIRECTION_EQ", "STABLEHLO_COMPARISON_DIRECTION_NE",
     "STABLEHLO_COMPARISON_DIRECTION_GE", "STABLEHLO_COMPARISON_DIRECTION_GT",
     "STABLEHLO_COMPARISON_DIRECTION_LE", "STABLEHLO_COMPARISON_DIRECTION_LT"});
inline constexpr auto comparisons = std::to_array<std::string_view>(
    {"STABLEHLO_COMPARISON_TYPE_NOTYPE", "STABLEHLO_COMPARISON_TYPE_FLOAT",
     "STABLEHLO_COMPARISON_TYPE_FLOAT_TOTAL_ORDER", "STABLEHLO_COMPARISON_TYPE_SIGNED",
     "STABLEHLO_COMPARISON_TYPE_UNSIGNED"});
inline constexpr auto precisions = std::to_array<std::string_view>({"DEFAULT", "HIGH", "HIGHEST"});

inline constexpr tflite_field activation{"fused_activation_function", uint8, activations};
inline constexpr tflite_field padding{"padding", uint8, paddings};
inline constexpr tflite_field asymmetric{"asymmetric_quantize_inputs", boolean};
inline constexpr tflite_field bias_type{"quantized_bias_type", tensor_type};

inline constexpr auto conv2d = fields({padding,
                                       {"stride_w"},
                                       {"stride_h"},
                                       activation,
                                       with_default("dilation_w_factor", int32, 1),
                                       with_default("dilation_h_factor", int32, 1),
                                       bias_type});
inline constexpr auto depthwise_conv2d = fields({padding,
                                                 {"stride_w"},
                                                 {"stride_h"},
                                                 {"depth_multiplier"},
                                                 activation,
                                                 with_default("dilation_w_factor", int32, 1),
                                                 with_default("dilation_h_factor", int32, 1)});
inline constexpr auto concat_embeddings = fields(
    {{"num_channels"}, list("num_columns_per_channel", int32), list("embedding_dim_per_channel", int32)});
inline constexpr auto lsh_projection = fields({{"type", uint8, projections}});
inline constexpr auto pool2d =
    fields({padding, {"stride_w"}, {"stride_h"}, {"filter_width"}, {"filter_height"}, activation});
inline constexpr auto svdf = fields({{"rank"}, activation, asymmetric});
inline constexpr auto rnn = fields({activation, asymmetric});
inline constexpr auto fully_connected = fields({activation,
                                                {"weights_format", uint8, weights_formats},
                                                {"keep_num_dims", boolean},
                                                asymmetric,
                                                bias_type});
inline constexpr auto softmax = fields({{"beta", float32}});
inline constexpr auto concatenation = fields({{"axis"}, activation});
inline constexpr auto add = fields({activation, with_default("pot_scale_int16", boolean, 1)});
inline constexpr auto l2_norm = fields({activation});
inline constexpr auto local_response_normalization =
    fields({{"radius"}, {"bias", float32}, {"alpha", float32}, {"beta", float32}});
inline constexpr auto lstm = fields({activation,
                                     {"cell_clip", float32},
                                     {"proj_clip", float32},
                                     {"kernel_type", uint8, lstm_kernels},
                                     asymmetric});
inline constexpr auto resize_bilinear = fields({{"new_height", retired},
                                                {"new_width", retired},
                                                {"align_corners", boolean},
                                                {"half_pixel_centers", boolean}});
inline constexpr auto call = fields({{"subgraph", subgraph}});
inline constexpr auto reshape = fields({list("new_shape", int32)});
inline constexpr auto skip_gram =
    fields({{"ngram_size"}, {"max_skip_size"}, {"include_all_ngrams", boolean}});
inline constexpr auto space_to_depth = fields({{"block_size"}});
inline constexpr auto embedding_lookup_sparse = fields({{"combiner", uint8, combiners}});
inline constexpr auto mul = fields({activation});
inline constexpr auto gather = fields({{"axis"}, {"batch_dims"}});
inline constexpr auto reducer = fields({{"keep_dims", boolean}});
inline constexpr auto sub = fields({activation, with_default("pot_scale_int16", boolean, 1)});
inline constexpr auto div = fields({activation});
inline constexpr auto squeeze = fields({list("squeeze_dims", int32)});
inline constexpr auto sequence_rnn = fields({{"time_major", boolean}, activation, asymmetric});
inline constexpr auto strided_slice = fields({{"begin_mask"},
                                              {"end_mask"},
                                              {"ellipsis_mask"},
                                              {"new_axis_mask"},
                                              {"shrink_axis_mask"},
                                              {"offset", boolean}});
inline constexpr auto split = fields({{"num_splits"}});
inline constexpr auto cast = fields({{"in_data_type", tensor_type}, {"out_data_type", tensor_type}});
inline constexpr auto arg_max = fields({{"output_type", tensor_type}});
inline constexpr auto transpose_conv = fields({padding, {"stride_w"}, {"stride_h"}, activation, bias_type});
inline constexpr auto sparse_to_dense = fields({{"validate_indices", boolean}});
inline constexpr auto shape = fields({{"out_type", tensor_type}});
inline constexpr auto arg_min = fields({{"output_type", tensor_type}});
inline constexpr auto fake_quant =
    fields({{"min", float32}, {"max", float32}, {"num_bits"}, {"narrow_range", boolean}});
inline constexpr auto pack = fields({{"values_count"}, {"axis"}});
inline constexpr auto one_hot = fields({{"axis"}});
inline constexpr auto unpack = fields({{"num"}, {"axis"}});
inline constexpr auto bidirectional_sequence_lstm = fields({activation,
                                                            {"cell_clip", float32},
                                                            {"proj_clip", float32},
                                                            {"merge_outputs", boolean},
                                                            with_default("time_major", boolean, 1),
                                                            asymmetric});
inline constexpr auto bidirectional_sequence_rnn =
    fields({{"time_major", boolean}, activation, {"merge_outputs", boolean}, asymmetric});
inline constexpr auto unidirectional_sequence_lstm = fields({activation,
                                                             {"cell_clip", float32},
                                                             {"proj_clip", float32},
                                                             {"time_major", boolean},
                                                             asymmetric,
                                                             {"diagonal_recurrent_tensors", boolean}});
inline constexpr auto resize_nearest_neighbor =
    fields({{"align_corners", boolean}, {"half_pixel_centers", boolean}});
inline constexpr auto leaky_relu = fields({{"alpha", float32}});
inline constexpr auto mirror_pad = fields({{"mode", uint8, mirror_modes}});
inline constexpr auto split_v = fields({{"num_splits"}});
inline constexpr auto unique = fields({with_default("idx_out_type", tensor_type, 2)});
inline constexpr auto reverse_sequence = fields({{"seq_dim"}, {"batch_dim"}});
inline constexpr auto branch = fields({{"then_subgraph_index", subgraph}, {"else_subgraph_index", subgraph}});
inline constexpr auto loop = fields({{"cond_subgraph_index", subgraph}, {"body_subgraph_index", subgraph}});
inline constexpr auto depth_to_space = fields({{"block_size"}});
inline constexpr auto batch_mat_mul = fields({{"adj_x", boolean}, {"adj_y", boolean}, asymmetric});
inline constexpr auto cumsum = fields({{"exclusive", boolean}, {"reverse", boolean}});
inline constexpr auto call_once = fields({{"init_subgraph_index", subgraph}});
inline constexpr auto conv3d = fields({padding,
                                       {"stride_d"},
                                       {"stride_w"},
                                       {"stride_h"},
                                       activation,
                                       with_default("dilation_d_factor", int32, 1),
                                       with_default("dilation_w_factor", int32, 1),
                                       with_default("dilation_h_factor", int32, 1)});
inline constexpr auto hashtable =
    fields({{"table_id"}, {"key_dtype", tensor_type}, {"value_dtype", tensor_type}});
inline constexpr auto var_handle = fields({{"container", text}, {"shared_name", text}});
inline constexpr auto random = fields({{"seed", int64}, {"seed2", int64}});
inline constexpr auto bucketize = fields({list("boundaries", float32)});
inline constexpr auto gelu = fields({{"approximate", boolean}});
inline constexpr auto stablehlo_concatenate = fields({{"dimension", int64}});
inline constexpr auto stablehlo_broadcast_in_dim = fields({list("broadcast_dimensions")});
inline constexpr auto stablehlo_slice =
    fields({list("start_indices"), list("limit_indices"), list("strides")});
inline constexpr auto stablehlo_convolution = fields({list("window_strides"),
                                                      list("padding"),
                                                      list("lhs_dilation"),
                                                      list("rhs_dilation"),
                                                      list("window_reversal", boolean),
                                                      {"input_batch_dimension", int64},
                                                      {"input_feature_dimension", int64},
                                                      list("input_spatial_dimensions"),
                                                      {"kernel_input_feature_dimension", int64},
                                                      {"kernel_output_feature_dimension", int64},
                                                      list("kernel_spatial_dimensions"),
                                                      {"output_batch_dimension", int64},
                                                      {"output_feature_dimension", int64},
                                                      list("output_spatial_dimensions"),
                                                      {"feature_group_count", int64},
                                                      {"batch_group_count", int64},
                                                      list("precision_config", int32, precisions)});
inline constexpr auto stablehlo_custom_call = fields({{"call_target_name", text},
                                                      {"has_side_effect", boolean},
                                                      {"backend_config", text},
                                                      {"api_version"},
                                                      list("called_computations", subgraph),
                                                      {"custom_attributes", text}});
inline constexpr auto stablehlo_reduce = fields({list("dimensions"), {"body_subgraph_index", subgraph}});
inline constexpr auto stablehlo_scatter = fields({{"indices_are_sorted", boolean},
                                                  list("update_window_dims"),
                                                  list("inserted_window_dims"),
                                                  list("scatter_dims_to_operand_dims"),
                                                  {"index_vector_dim", int64},
                                                  {"unique_indices", boolean},
                                                  {"update_computation_subgraph_index", subgraph}});
inline constexpr auto stablehlo_compare =
    fields({{"comparison_direction", int32, directions}, {"compare_type", int32, comparisons}});
inline constexpr auto stablehlo_dynamic_slice = fields({list("slice_sizes")});
inline constexpr auto stablehlo_pad =
    fields({list("edge_padding_low"), list("edge_padding_high"), list("interior_padding")});
inline constexpr auto stablehlo_iota = fields({{"iota_dimension", int64}});
inline constexpr auto stablehlo_dot_general = fields(
    {list("lhs_batching_dimensions"), list("rhs_batching_dimensions"), list("lhs_contracting_dimensions"),
     list("rhs_contracting_dimensions"), list("precision_config", int32, precisions)});
inline constexpr auto stablehlo_reduce_window = fields({list("window_dimensions"),
                                                        list("window_strides"),
                                                        list("base_dilations"),
                                                        list("window_dilations"),
                                                        list("padding"),
                                                        {"body_subgraph_index", subgraph}});
inline constexpr auto stablehlo_sort =
    fields({{"dimension", int64}, {"is_stable", boolean}, {"comparator_subgraph_index", subgraph}});
inline constexpr auto stablehlo_while =
    fields({{"cond_subgraph_index", subgraph}, {"body_subgraph_index", subgraph}});
inline constexpr auto stablehlo_gather = fields({list("offset_dims"),
                                                 list("collapsed_slice_dims"),
                                                 list("start_index_map"),
                                                 {"index_vector_dim", int64},
                                                 list("slice_sizes"),
                                                 {"indices_are_sorted", boolean}});
inline constexpr auto stablehlo_transpose = fields({list("permutation")});
inline constexpr auto stablehlo_rng_bit_generator = fields({{"algorithm", uint8, algorithms}});
inline constexpr auto reduce_window = fields({{"reduce_function", int32, reductions}});
inline constexpr auto stablehlo_composite = fields({{"name", text},
                                                    {"decomposition_subgraph_index", subgraph},
                                                    {"composite_attributes", text},
                                                    {"composite_attributes_format", uint8, attribute_formats},
                                                    {"version"}});
inline constexpr auto stablehlo_case = fields({list("branch_subgraph_indices", subgraph)});

}  // namespace tflite_options
}  // namespace tenon::detail
