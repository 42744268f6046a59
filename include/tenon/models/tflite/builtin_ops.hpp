#pragma once

// The builtin ops of schema.fbs, and which table of options each has.

#include <tenon/base/wording.hpp>
#include <tenon/formats/tflite/schema.hpp>
#include <tenon/models/tflite/option_tables.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

struct tflite_builtin {
  std::string_view name;
  int options_type = 0;  ///< As `tflite_operator::options_type` gives it. It is 0 if there are no fields.
  std::span<const tflite_field> fields{};
};

namespace tflite_options {

/// BuiltinOperator, in the order of its codes.
// clang-format off
inline constexpr auto builtins = std::to_array<tflite_builtin>({
    /*   0 */ {"ADD", 11, add}, {"AVERAGE_POOL_2D", 5, pool2d}, {"CONCATENATION", 10, concatenation},
              {"CONV_2D", 1, conv2d}, {"DEPTHWISE_CONV_2D", 2, depthwise_conv2d},
              {"DEPTH_TO_SPACE", 94, depth_to_space}, {"DEQUANTIZE"}, {"EMBEDDING_LOOKUP"}, {"FLOOR"},
              {"FULLY_CONNECTED", 8, fully_connected},
    /*  10 */ {"HASHTABLE_LOOKUP"}, {"L2_NORMALIZATION", 12, l2_norm}, {"L2_POOL_2D", 5, pool2d},
              {"LOCAL_RESPONSE_NORMALIZATION", 13, local_response_normalization}, {"LOGISTIC"},
              {"LSH_PROJECTION", 4, lsh_projection}, {"LSTM", 14, lstm}, {"MAX_POOL_2D", 5, pool2d},
              {"MUL", 21, mul}, {"RELU"},
    /*  20 */ {"RELU_N1_TO_1"}, {"RELU6"}, {"RESHAPE", 17, reshape},
              {"RESIZE_BILINEAR", 15, resize_bilinear}, {"RNN", 7, rnn}, {"SOFTMAX", 9, softmax},
              {"SPACE_TO_DEPTH", 19, space_to_depth}, {"SVDF", 6, svdf}, {"TANH"},
              {"CONCAT_EMBEDDINGS", 3, concat_embeddings},
    /*  30 */ {"SKIP_GRAM", 18, skip_gram}, {"CALL", 16, call}, {"CUSTOM"},
              {"EMBEDDING_LOOKUP_SPARSE", 20, embedding_lookup_sparse}, {"PAD"},
              {"UNIDIRECTIONAL_SEQUENCE_RNN", 31, sequence_rnn}, {"GATHER", 23, gather},
              {"BATCH_TO_SPACE_ND"}, {"SPACE_TO_BATCH_ND"}, {"TRANSPOSE"},
    /*  40 */ {"MEAN", 27, reducer}, {"SUB", 28, sub}, {"DIV", 29, div}, {"SQUEEZE", 30, squeeze},
              {"UNIDIRECTIONAL_SEQUENCE_LSTM", 71, unidirectional_sequence_lstm},
              {"STRIDED_SLICE", 32, strided_slice},
              {"BIDIRECTIONAL_SEQUENCE_RNN", 70, bidirectional_sequence_rnn}, {"EXP"}, {"TOPK_V2"},
              {"SPLIT", 35, split},
    /*  50 */ {"LOG_SOFTMAX"}, {"DELEGATE"},
              {"BIDIRECTIONAL_SEQUENCE_LSTM", 69, bidirectional_sequence_lstm}, {"CAST", 37, cast},
              {"PRELU"}, {"MAXIMUM"}, {"ARG_MAX", 40, arg_max}, {"MINIMUM"}, {"LESS"}, {"NEG"},
    /*  60 */ {"PADV2"}, {"GREATER"}, {"GREATER_EQUAL"}, {"LESS_EQUAL"}, {"SELECT"}, {"SLICE"}, {"SIN"},
              {"TRANSPOSE_CONV", 49, transpose_conv}, {"SPARSE_TO_DENSE", 50, sparse_to_dense}, {"TILE"},
    /*  70 */ {"EXPAND_DIMS"}, {"EQUAL"}, {"NOT_EQUAL"}, {"LOG"}, {"SUM", 27, reducer}, {"SQRT"}, {"RSQRT"},
              {"SHAPE", 55, shape}, {"POW"}, {"ARG_MIN", 57, arg_min},
    /*  80 */ {"FAKE_QUANT", 58, fake_quant}, {"REDUCE_PROD", 27, reducer}, {"REDUCE_MAX", 27, reducer},
              {"PACK", 59, pack}, {"LOGICAL_OR"}, {"ONE_HOT", 61, one_hot}, {"LOGICAL_AND"}, {"LOGICAL_NOT"},
              {"UNPACK", 64, unpack}, {"REDUCE_MIN", 27, reducer},
    /*  90 */ {"FLOOR_DIV"}, {"REDUCE_ANY", 27, reducer}, {"SQUARE"}, {"ZEROS_LIKE"}, {"FILL"},
              {"FLOOR_MOD"}, {"RANGE"}, {"RESIZE_NEAREST_NEIGHBOR", 74, resize_nearest_neighbor},
              {"LEAKY_RELU", 75, leaky_relu}, {"SQUARED_DIFFERENCE"},
    /* 100 */ {"MIRROR_PAD", 77, mirror_pad}, {"ABS"}, {"SPLIT_V", 79, split_v}, {"UNIQUE", 80, unique},
              {"CEIL"}, {"REVERSE_V2"}, {"ADD_N"}, {"GATHER_ND"}, {"COS"}, {"WHERE"},
    /* 110 */ {"RANK"}, {"ELU"}, {"REVERSE_SEQUENCE", 87, reverse_sequence}, {"MATRIX_DIAG"}, {"QUANTIZE"},
              {"MATRIX_SET_DIAG"}, {"ROUND"}, {"HARD_SWISH"}, {"IF", 92, branch}, {"WHILE", 93, loop},
    /* 120 */ {"NON_MAX_SUPPRESSION_V4"}, {"NON_MAX_SUPPRESSION_V5"}, {"SCATTER_ND"}, {"SELECT_V2"},
              {"DENSIFY"}, {"SEGMENT_SUM"}, {"BATCH_MATMUL", 101, batch_mat_mul},
              {"PLACEHOLDER_FOR_GREATER_OP_CODES"}, {"CUMSUM", 102, cumsum}, {"CALL_ONCE", 103, call_once},
    /* 130 */ {"BROADCAST_TO"}, {"RFFT2D"}, {"CONV_3D", 106, conv3d}, {"IMAG"}, {"REAL"}, {"COMPLEX_ABS"},
              {"HASHTABLE", 107, hashtable}, {"HASHTABLE_FIND"}, {"HASHTABLE_IMPORT"}, {"HASHTABLE_SIZE"},
    /* 140 */ {"REDUCE_ALL", 27, reducer}, {"CONV_3D_TRANSPOSE", 106, conv3d},
              {"VAR_HANDLE", 111, var_handle}, {"READ_VARIABLE"}, {"ASSIGN_VARIABLE"}, {"BROADCAST_ARGS"},
              {"RANDOM_STANDARD_NORMAL", 114, random}, {"BUCKETIZE", 115, bucketize},
              {"RANDOM_UNIFORM", 114, random}, {"MULTINOMIAL", 114, random},
    /* 150 */ {"GELU", 116, gelu}, {"DYNAMIC_UPDATE_SLICE"}, {"RELU_0_TO_1"}, {"UNSORTED_SEGMENT_PROD"},
              {"UNSORTED_SEGMENT_MAX"}, {"UNSORTED_SEGMENT_SUM"}, {"ATAN2"}, {"UNSORTED_SEGMENT_MIN"},
              {"SIGN"}, {"BITCAST"},
    /* 160 */ {"BITWISE_XOR"}, {"RIGHT_SHIFT"}, {"STABLEHLO_LOGISTIC"}, {"STABLEHLO_ADD"},
              {"STABLEHLO_DIVIDE"}, {"STABLEHLO_MULTIPLY"}, {"STABLEHLO_MAXIMUM"}, {"STABLEHLO_RESHAPE"},
              {"STABLEHLO_CLAMP"}, {"STABLEHLO_CONCATENATE", tflite_second_union + 1, stablehlo_concatenate},
    /* 170 */ {"STABLEHLO_BROADCAST_IN_DIM", tflite_second_union + 2, stablehlo_broadcast_in_dim},
              {"STABLEHLO_CONVOLUTION", tflite_second_union + 4, stablehlo_convolution},
              {"STABLEHLO_SLICE", tflite_second_union + 3, stablehlo_slice},
              {"STABLEHLO_CUSTOM_CALL", tflite_second_union + 5, stablehlo_custom_call},
              {"STABLEHLO_REDUCE", tflite_second_union + 6, stablehlo_reduce}, {"STABLEHLO_ABS"},
              {"STABLEHLO_AND"}, {"STABLEHLO_COSINE"}, {"STABLEHLO_EXPONENTIAL"}, {"STABLEHLO_FLOOR"},
    /* 180 */ {"STABLEHLO_LOG"}, {"STABLEHLO_MINIMUM"}, {"STABLEHLO_NEGATE"}, {"STABLEHLO_OR"},
              {"STABLEHLO_POWER"}, {"STABLEHLO_REMAINDER"}, {"STABLEHLO_RSQRT"}, {"STABLEHLO_SELECT"},
              {"STABLEHLO_SUBTRACT"}, {"STABLEHLO_TANH"},
    /* 190 */ {"STABLEHLO_SCATTER", tflite_second_union + 7, stablehlo_scatter},
              {"STABLEHLO_COMPARE", tflite_second_union + 8, stablehlo_compare}, {"STABLEHLO_CONVERT"},
              {"STABLEHLO_DYNAMIC_SLICE", tflite_second_union + 9, stablehlo_dynamic_slice},
              {"STABLEHLO_DYNAMIC_UPDATE_SLICE"}, {"STABLEHLO_PAD", tflite_second_union + 10, stablehlo_pad},
              {"STABLEHLO_IOTA", tflite_second_union + 11, stablehlo_iota},
              {"STABLEHLO_DOT_GENERAL", tflite_second_union + 12, stablehlo_dot_general},
              {"STABLEHLO_REDUCE_WINDOW", tflite_second_union + 13, stablehlo_reduce_window},
              {"STABLEHLO_SORT", tflite_second_union + 14, stablehlo_sort},
    /* 200 */ {"STABLEHLO_WHILE", tflite_second_union + 15, stablehlo_while},
              {"STABLEHLO_GATHER", tflite_second_union + 16, stablehlo_gather},
              {"STABLEHLO_TRANSPOSE", tflite_second_union + 17, stablehlo_transpose}, {"DILATE"},
              {"STABLEHLO_RNG_BIT_GENERATOR", tflite_second_union + 19, stablehlo_rng_bit_generator},
              {"REDUCE_WINDOW", tflite_second_union + 20, reduce_window},
              {"STABLEHLO_COMPOSITE", tflite_second_union + 21, stablehlo_composite},
              {"STABLEHLO_SHIFT_LEFT"}, {"STABLEHLO_CBRT"},
              {"STABLEHLO_CASE", tflite_second_union + 23, stablehlo_case},
});
// clang-format on

}  // namespace tflite_options

/// Null for a code that is newer than the table.
inline const tflite_builtin* tflite_builtin_of(std::int32_t code) {
  const auto position = static_cast<std::uint32_t>(code);
  return position < tflite_options::builtins.size() ? &tflite_options::builtins[position] : nullptr;
}

/// The `class_name` that a struct has for this op.
inline std::string tflite_op_name(const tflite_operator_code& op) {
  const std::string_view custom = op.code() == tflite_operator_code::custom ? op.custom_name() : "";
  if (custom.empty()) {
    const tflite_builtin* const builtin = tflite_builtin_of(op.code());
    return builtin != nullptr ? std::string(builtin->name) : text_from({"BUILTIN_", op.code()});
  }
  // The struct for a builtin op must not run a custom op of the same name.
  const bool is_taken = std::any_of(tflite_options::builtins.begin(), tflite_options::builtins.end(),
                                    [&](const tflite_builtin& builtin) { return builtin.name == custom; });
  return text_from({is_taken ? "CUSTOM_" : "", custom});
}

}  // namespace tenon::detail
