#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/graph.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/weights.hpp>

#include <string>
#include <vector>

namespace tenon::detail {

struct signature_entry {
  std::string key{};
  std::string name{};  ///< `node` or `node:output`.
};

struct signature {
  std::vector<signature_entry> inputs{};
  std::vector<signature_entry> outputs{};
};

TENON_DECL signature signature_in(const config& model);

/// A model's initializer fills its look-up tables before the first run. Without it they would be empty.
TENON_DECL void refuse_initializer(const config& model);

/// Gives each Const, in functions too, the weight with its name. A Const left without values would be read as
/// zeros.
TENON_DECL void store_weights(graph_def& graph, const weight_file& weights, const read_options& options);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/graph_model.ipp>
#endif
