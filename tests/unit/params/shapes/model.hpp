#pragma once

// A small mixture of experts, as a program declares it and as a file names it.

#include <tenon/params.hpp>

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "unit/params/weights/support.hpp"

namespace shapes_test {

using matrix = tenon::tensor<float>;
using entries = std::map<std::string, matrix>;

template <class Tensor>
struct linear {
  Tensor weight;
  std::optional<Tensor> bias;
};

template <class Tensor>
struct layer {
  linear<Tensor> o;
  Tensor qkv;
  Tensor qkv_bias;
  Tensor gate_up;
  Tensor down;
};

template <class Tensor = matrix>
struct model {
  Tensor embed;
  std::vector<layer<Tensor>> layers;
  linear<Tensor> head;
};

inline const tenon::model_sizes heads{{"heads", 4}, {"kv_heads", 2}};

/// hidden is 6, head_dim 3, ffn 8, experts 3 and vocab 10. Every element differs from every other.
inline entries stored_model(std::size_t layers = 2) {
  entries all;
  const auto add = [&](const std::string& name, const tenon::extents& shape) {
    matrix added = testing::counting(shape);
    for (float& value : added) value += 100.0F * static_cast<float>(all.size() + 1);
    all[name] = added;
  };
  add("embed", {10, 6});
  add("head.weight", {5, 6});
  for (std::size_t i = 0; i < layers; ++i) {
    const std::string at = "layers." + std::to_string(i) + ".";
    add(at + "o.weight", {6, 12});
    add(at + "q.weight", {12, 6});
    add(at + "k.weight", {6, 6});
    add(at + "v.weight", {6, 6});
    add(at + "q.bias", {12});
    add(at + "v.bias", {6});
    add(at + "rotary.inv_freq", {2});
    for (const std::string expert : {"experts.0.", "experts.1.", "experts.2."}) {
      add(at + expert + "gate", {8, 6});
      add(at + expert + "up", {8, 6});
      add(at + expert + "down", {6, 8});
    }
  }
  return all;
}

/// It refers to `all`.
inline tenon::weight_file file_of(const entries& all) {
  std::vector<tenon::named_tensor> tensors;
  for (const auto& [name, tensor] : all) tensors.emplace_back(name, tensor);
  return tenon::weight_file(tensors);
}

}  // namespace shapes_test

template <class Tensor>
struct tenon::describe<shapes_test::linear<Tensor>> {
  using self = shapes_test::linear<Tensor>;
  static constexpr std::tuple fields{field<&self::weight>.shape("out", "in"),
                                     field<&self::bias>.shape("out")};
  static constexpr std::array own_sizes{"out", "in"};
};

template <class Tensor>
struct tenon::describe<shapes_test::layer<Tensor>> {
  using self = shapes_test::layer<Tensor>;
  static constexpr std::tuple fields{
      field<&self::o>.where("out", "hidden").where("in", "heads*head_dim"),
      field<&self::qkv>.joined("q.weight", "k.weight", "v.weight").joined("wq", "wk", "wv")
          .shape("heads*head_dim + kv_heads*head_dim + kv_heads*head_dim", "hidden"),
      field<&self::qkv_bias>.joined("q.bias", or_zeros("k.bias"), "v.bias").shape("heads*head_dim + 2*kv_heads*head_dim"),
      field<&self::gate_up>.stacked("experts.{}.gate", "experts.{}.up").shape("experts", "2*ffn", "hidden"),
      field<&self::down>.stacked("experts.{}.down").alias("down_exps").transposed().shape("experts", "ffn", "hidden")};
  static constexpr std::array ignored{"rotary.inv_freq"};
};

template <class Tensor>
struct tenon::describe<shapes_test::model<Tensor>> {
  using self = shapes_test::model<Tensor>;
  static constexpr std::tuple fields{field<&self::embed>.shape("vocab", "hidden"),
                                     field<&self::layers>.count("layers"),
                                     field<&self::head>.where("in", "hidden")};
};
