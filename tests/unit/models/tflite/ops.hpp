#pragma once

// Op structs for the fixtures. The fuzzer uses them too.

#include <tenon/tflite.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace lite {

enum class border { same, valid };

struct conv {
  static constexpr std::string_view class_name = "CONV_2D";
  tenon::input<0> x;
  tenon::input<1, tenon::tensor<float>> filter;
  std::optional<tenon::input<2, tenon::stored_view>> bias;
  int stride_w = 9, stride_h = 9;
  border padding = border::valid;
  std::string fused_activation_function;
};

struct arithmetic {
  static constexpr std::string_view class_name = "ADD";
  static constexpr std::array class_aliases{"MUL", "LESS",   "TANH", "SOFTMAX", "LOGISTIC", "ASSIGN_VARIABLE",
                                            "RNN", "DENSIFY"};
  tenon::inputs<0> values;
};

struct fully_connected {
  static constexpr std::string_view class_name = "FULLY_CONNECTED";
  tenon::input<0> x;
  tenon::input<1, tenon::stored_view> weights;
  std::optional<tenon::input<2>> bias;
  std::string fused_activation_function;
};

struct gelu {
  static constexpr std::string_view class_name = "GELU";
  tenon::input<0> x;
  bool approximate = true;
};

struct mean {
  static constexpr std::string_view class_name = "MEAN";
  tenon::input<0> x;
  tenon::input<1, std::vector<int>> axes;
  bool keep_dims = false;
};

struct cast {
  static constexpr std::string_view class_name = "CAST";
  tenon::input<0> x;
  tenon::dtype out_data_type = tenon::dtype::string;
};

struct split {
  static constexpr std::string_view class_name = "SPLIT";
  tenon::input<0, int> axis;
  tenon::input<1> x;
};

struct quantize {
  static constexpr std::string_view class_name = "QUANTIZE";
  static constexpr bool takes_quantized = true;
  tenon::input<0> x;
};

struct dequantize {
  static constexpr std::string_view class_name = "DEQUANTIZE";
  tenon::input<0, std::vector<std::vector<float>>> floats;
  tenon::input<0, std::vector<int>> integers;
  tenon::input<0, tenon::tensor<std::int8_t>> tensor;
};

struct branch {
  static constexpr std::string_view class_name = "IF";
  tenon::inputs<0> values;
  std::size_t then_subgraph_index = 0, else_subgraph_index = 0;
  tenon::tflite::outputs results;
};

struct loop {
  static constexpr std::string_view class_name = "WHILE";
  tenon::inputs<0> values;
  std::size_t cond_subgraph_index = 0, body_subgraph_index = 0;
  tenon::tflite::outputs results;
};

struct detect {
  static constexpr std::string_view class_name = "Detect";
  tenon::input<0> x;
  int count = 0;
  float score = 0;
  bool fast = false;
  std::string mode = "unset";
  std::vector<int> sizes;
  std::optional<int> none = 5;
};

struct raw {
  static constexpr std::string_view class_name = "Raw";
  static constexpr std::array class_aliases{"Nested"};
  tenon::inputs<0> values;
  std::vector<std::uint8_t> custom_options;
};

using ops = tenon::registry<conv, arithmetic, fully_connected, gelu, mean, cast, split, quantize, dequantize,
                            branch, loop, detect, raw>;

}  // namespace lite

template <>
struct tenon::describe<lite::border> {
  static constexpr std::array values{value<lite::border::same>, value<lite::border::valid>};
};
