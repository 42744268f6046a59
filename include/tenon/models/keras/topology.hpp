#pragma once

#include <tenon/codecs/config/config.hpp>
#include <tenon/reflect/box.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::keras {

/// In a shape, an extent that is not known or does not matter.
inline constexpr std::int64_t any = -1;

/// A model as its file has it, whatever its classes: input layers are layers, and sub-models stay nested.
struct topology {
  struct layer {
    std::string name{};
    std::string class_name{};
    config tagged{};        ///< `{"class_name": ..., "config": {...}}`; null for a sub-model.
    box<topology> model{};  ///< Present for a sub-model.
  };

  struct edge {
    std::size_t call = 0;  ///< Index in `calls`.
    std::size_t output = 0;
  };

  struct call {
    std::size_t layer = 0;  ///< Index in `layers`.
    std::size_t index = 0;  ///< Among the calls of that layer, from 0.
    std::vector<edge> inputs{};
    std::vector<std::string> places{};  ///< Each input's argument: "0", "0.1", "initial_state.0".
    config literals{};                  ///< The non-tensor arguments, by place; null if there are none.
  };

  struct port {
    std::string name{};  ///< The layer's name, with "_1", "_2" added if that is taken.
    std::string key{};   ///< Where the model takes or gives a dictionary.
    edge source{};
    std::optional<std::vector<std::int64_t>> shape{};  ///< Where the file declares one.
    std::string dtype{};
  };

  std::string name{};
  std::vector<layer> layers{};
  std::vector<call> calls{};  ///< In an order that can run.
  std::vector<port> inputs{};
  std::vector<port> outputs{};
};

}  // namespace tenon::keras

namespace tenon::detail {

inline constexpr std::string_view input_layer_class = "InputLayer";

}  // namespace tenon::detail
