#pragma once

// What the files in fixtures/ hold. `write_fixtures.cpp` wrote them with the release that names their folder.

#include <tenon/gguf.hpp>
#include <tenon/graph.hpp>
#include <tenon/keras.hpp>
#include <tenon/onnx.hpp>
#include <tenon/tensor.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace release {

struct settings {
  std::string name;
  std::vector<std::int64_t> sizes;
  std::map<std::string, float> rates;
  std::optional<bool> flag;

  bool operator==(const settings&) const = default;
};

struct dense {
  static constexpr std::string_view class_name = "Dense";
  int units = 0;
  tenon::tensor<float> kernel;
  tenon::tensor<float> bias;

  bool operator==(const dense&) const = default;
};

using layers = tenon::registry<dense>;

inline settings some_settings() {
  return {"caf\xC3\xA9 \"1\"\n", {-1, 1LL << 40}, {{"a", 0.1F}, {"b", -2}}, false};
}

inline dense some_layer() { return {3, {{2, 3}, {1, -2, 0.1F, 4e-20F, 5e20F, 6}}, {{3}, {7, 8, 9}}}; }

inline tenon::graph_def some_graph() {
  const tenon::tensor_proto scalar{.dtype = tenon::data_type::DT_FLOAT, .float_val = {0.1F}};
  return {.node = {{.name = "c", .op = "Const", .attr = {{"value", {.tensor = scalar}}}},
                   {.name = "y", .op = "Neg", .input = {"c"}}},
          .versions = tenon::version_def{.producer = 27}};
}

inline tenon::gguf::metadata some_keys() {
  return {{"general.architecture", "dense"}, {"dense.units", 3U}, {"dense.rate", 0.1F}};
}

inline tenon::onnx::model_proto some_model() {
  const tenon::onnx::graph_proto graph{
      .node = {{.input = {"x", "kernel", "bias"}, .output = {"y"}, .op_type = "Gemm"}},
      .name = "dense",
      .initializer = {tenon::onnx::make_tensor("kernel", some_layer().kernel),
                      tenon::onnx::make_tensor("bias", some_layer().bias)},
      .input = {{.name = "x"}},
      .output = {{.name = "y"}}};
  return {.ir_version = 9, .opset_import = {{.version = 17}}, .graph = graph};
}

}  // namespace release

template <>
struct tenon::describe<release::settings> {
  using self = release::settings;
  static constexpr std::tuple fields{field<&self::name>.number(1), field<&self::sizes>.number(2),
                                     field<&self::rates>.number(3), field<&self::flag>.number(4)};
};
