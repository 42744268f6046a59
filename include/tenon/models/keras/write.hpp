#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/to_config.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/params/save/sources.hpp>
#include <tenon/shards.hpp>

#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <string>
#include <string_view>

namespace tenon {
namespace detail {

struct layer_sources : source_collector {
  static std::string field_name(std::string_view parent, const field_info& field) {
    return child_name(parent, python_name(field.name, key_case::snake));
  }
};

TENON_DECL void write_model(const std::filesystem::path& path, const keras::wiring& model,
                            std::size_t layer_count,
                            const std::function<config(std::size_t layer)>& config_of,
                            const std::function<void(std::size_t layer, layer_sources&)>& walk,
                            const shards::write_options& options);

}  // namespace detail

namespace keras {

using shards::write_options;

/// Saves a model.json that TensorFlow.js loads, and its shards beside it.
template <class Registry>
void write(const std::filesystem::path& path, const model<Registry>& source,
           const write_options& options = {}) {
  detail::write_model(
      path, source, source.layers.size(),
      [&](std::size_t layer) { return Registry::to_config(source.layers[layer], {.keys = key_case::snake}); },
      [&](std::size_t layer, detail::layer_sources& weights) {
        detail::walk_weights<false>(source.layers[layer], "", weights);
      },
      options);
}

}  // namespace keras
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/keras/write.ipp>
#endif
