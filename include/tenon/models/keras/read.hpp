#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/compiler.hpp>
#include <tenon/config.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/models/keras/options.hpp>
#include <tenon/models/keras/read_topology.hpp>
#include <tenon/models/keras/weights/layer_slots.hpp>
#include <tenon/params.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <iterator>
#include <span>
#include <string_view>
#include <variant>

namespace tenon {
namespace detail {

/// All that reading a model needs of its registry or factory.
struct layer_list {
  /// Drops any layers, and reserves space for `count`.
  std::function<void(std::size_t count)> start;
  /// Gives whether the new layer's class takes arguments.
  std::function<bool(const config& tagged, config_reader&)> add;
  layer_walker walk;
  std::span<const std::string_view> class_names;
  class_test has_class;
  bool needs_weights = true;  ///< False for a caller that only looks at the layers.
};

TENON_DECL load_report read_model(const std::filesystem::path& path, keras::wiring& model,
                                  const layer_list& layers, const keras::read_options& options);

TENON_DECL load_report read_model_bytes(borrowed_bytes bytes, keras::wiring& model, const layer_list& layers,
                                        const keras::read_options& options);

TENON_DECL load_report parse_model(std::string_view text, keras::wiring& model, const layer_list& layers,
                                   const keras::read_options& options);

template <class T>
concept takes_arguments = requires { requires T::takes_arguments; };

template <class... Classes>
layer_list layer_list_of(keras::model<registry<Classes...>>& model) {
  static constexpr std::array<bool, sizeof...(Classes)> with_arguments{takes_arguments<Classes>...};
  auto& layers = model.layers;
  return {[&layers](std::size_t count) {
            layers.clear();
            layers.reserve(count);
          },
          [&layers](const config& tagged, config_reader& reader) {
            layers.push_back(read_config<std::variant<Classes...>>(tagged, reader));
            return with_arguments[layers.back().index()];
          },
          [&layers](std::size_t layer, layer_slots& slots) { walk_weights<false>(layers[layer], "", slots); },
          registry<Classes...>::names(), &registry<Classes...>::contains};
}

}  // namespace detail

namespace keras {

/// Reads a `.keras` archive or its folder, a legacy HDF5 model, a TensorFlow.js model.json, or a topology.
template <detail::registry_type Registry>
[[nodiscard]] model<Registry> read(const std::filesystem::path& path, const read_options& options = {}) {
  model<Registry> made;
  made.report = detail::read_model(path, made, detail::layer_list_of(made), options);
  return made;
}

/// The same for a file's contents, which must outlive any view that a layer keeps of its weights.
template <detail::registry_type Registry>
[[nodiscard]] model<Registry> read_bytes(detail::borrowed_bytes bytes, const read_options& options = {}) {
  model<Registry> made;
  made.report = detail::read_model_bytes(bytes, made, detail::layer_list_of(made), options);
  return made;
}

template <detail::registry_type Registry>
[[nodiscard]] model<Registry> parse(std::string_view text, const read_options& options = {}) {
  model<Registry> made;
  made.report = detail::parse_model(text, made, detail::layer_list_of(made), options);
  return made;
}

}  // namespace keras
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/keras/read.ipp>
#endif
