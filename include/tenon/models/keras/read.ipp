#pragma once

#include <tenon/codecs/json/verbs.hpp>
#include <tenon/models/keras/layers/maker.hpp>
#include <tenon/models/keras/model_source.hpp>
#include <tenon/models/keras/read.hpp>
#include <tenon/models/keras/read_topology.hpp>
#include <tenon/models/keras/unroll.hpp>
#include <tenon/models/keras/weights/weights.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {
namespace detail {

/// For a model that came without weights. Throws unless its layers need none.
inline void refuse_missing_weights(const keras::wiring& model, std::span<const config* const> tagged,
                                   const layer_list& layers, const limits& bounds) {
  const weight_file none;
  const keras::read_options lenient{.allow_missing = true, .limits = bounds};
  const load_report report = weight_loader(none, true, model, lenient, tagged).load(layers.walk);
  if (report.missing.empty()) return;
  throw error(errc::missing,
              {"this is a topology without weights, and its layers need ", quote(report.missing[0]),
               report.missing.size() == 1 ? "" : text_from({" and ", report.missing.size() - 1, " more"}),
               "; give their file as .weights, or set .skip_weights to leave them empty"});
}

inline load_report build_model(model_source& source, keras::wiring& model, const layer_list& layers,
                               const keras::read_options& options) {
  keras::topology stored = take_outermost_topology(source.document, layers.has_class);
  model = {};
  const unroller unrolled(stored, model, options.unknown);
  layer_maker maker(model, unrolled.tagged, layers, options);
  const bool made = maker.make();
  const std::optional<model_weights> weights = source.weights(stored, options);
  if (!made && weights) {
    weight_loader trials(weights->file, weights->translated, model, options, unrolled.tagged);
    maker.choose([&](std::size_t layer) { return trials.rate(layer, layers.walk); });
  } else if (!made) {
    maker.choose([](std::size_t /*layer*/) { return fit{}; });
  }
  load_report report;
  if (weights) {
    report =
        weight_loader(weights->file, weights->translated, model, options, unrolled.tagged).load(layers.walk);
  } else if (!options.skip_weights && layers.needs_weights) {
    refuse_missing_weights(model, unrolled.tagged, layers, options.limits);
  }
  for (keras::topology::layer& layer : stored.layers) discard(layer.tagged);
  discard(source.document);
  return report;
}

TENON_DECL load_report read_model(const std::filesystem::path& path, keras::wiring& model,
                                  const layer_list& layers, const keras::read_options& options) {
  load_report report;
  with_source(path, options, {},
              [&](model_source& source) { report = build_model(source, model, layers, options); });
  return report;
}

TENON_DECL load_report read_model_bytes(borrowed_bytes bytes, keras::wiring& model, const layer_list& layers,
                                        const keras::read_options& options) {
  load_report report;
  with_source(stored_file::in_memory(bytes.chars()), options, {},
              [&](model_source& source) { report = build_model(source, model, layers, options); });
  return report;
}

TENON_DECL load_report parse_model(std::string_view text, keras::wiring& model, const layer_list& layers,
                                   const keras::read_options& options) {
  model_source source{parse_json(text, options.limits), nullptr, text};
  return build_model(source, model, layers, options);
}

}  // namespace detail

}  // namespace tenon
