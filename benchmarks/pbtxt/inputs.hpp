#pragma once

#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

enum class storage { tensor_content, float_val };

/// A frozen graph of about `size` bytes of text: constants of 16,384 floats drawn from N(0, 0.05).
inline std::string frozen_graph(storage kind, std::size_t size) {
  std::mt19937 random(1);
  std::normal_distribution<float> weight(0, 0.05F);
  std::vector<float> values(16'384);
  std::string text;
  while (text.size() < size) {
    for (float& value : values) value = weight(random);
    tenon::tensor_proto tensor{.dtype = tenon::data_type::DT_FLOAT,
                               .tensor_shape = {{.dim = {{128}, {128}}}}};
    if (kind == storage::float_val) {
      tensor.float_val = values;
    } else {
      tensor.tensor_content.assign(reinterpret_cast<const char*>(values.data()),
                                   values.size() * sizeof(float));
    }
    tenon::node_def node{.name = "weights_" + std::to_string(text.size()), .op = "Const"};
    node.attr["dtype"].type = tensor.dtype;
    node.attr["value"].tensor = tensor;
    text += tenon::pbtxt::to_string(tenon::graph_def{.node = {node}});
  }
  return text;
}
