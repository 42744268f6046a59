#pragma once

// Makes the object of each layer from its config.

#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/models/keras/layer_policy.hpp>
#include <tenon/models/keras/read.hpp>
#include <tenon/models/keras/unnamed_keys.hpp>
#include <tenon/models/keras/weights/quantized.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

using layers_by_class = std::map<std::string, std::string>;

inline std::string advice_on_class(std::string_view name, std::span<const std::string_view> known) {
  const std::string_view short_name = name.substr(name.find_last_of(">.") + 1);
  if (std::find(known.begin(), known.end(), short_name) == known.end()) return suggestion(name, known);
  return text_from({"; it may differ from ", quote(short_name), ", so its struct needs the full name"});
}

TENON_COLD inline error unknown_classes(const layers_by_class& missing,
                                        std::span<const std::string_view> known) {
  std::string message =
      missing.size() == 1 ? "unknown class " : text_from({missing.size(), " unknown classes:"});
  for (const auto& [name, layers] : missing) {
    append_pieces(message, {missing.size() == 1 ? "" : "\n  ", quote(name), ", in ", layers,
                            advice_on_class(name, known)});
  }
  return {errc::unknown_name, message};
}

/// Whether a wrapper holds a model, whose calls and weights would have no place in a wiring.
inline bool wraps_model(const config& tagged) {
  for (const std::string_view key : wrapper_keys) {
    const config* inner = wrapped_layer(tagged, key);
    if (inner != nullptr &&
        (is_model_class(tag_of(*inner)) || is_model_subclass(*inner) || wraps_model(*inner)))
      return true;
  }
  return false;
}

/// Where several of the program's classes have the name that a layer asks for, it tries each of them.
class layer_maker {
 public:
  /// Rates the weights of a layer of the model for the only object in the list.
  using weight_rater = std::function<fit(std::size_t layer)>;

  layer_maker(const keras::wiring& model, std::span<const config* const> tagged, const layer_list& layers,
              const keras::read_options& options)
      : model_(model),
        tagged_(tagged),
        layers_(layers),
        options_(options),
        binding_{.unknown = options.unknown, .limits = options.limits},
        dtypes_(model, tagged),
        namesakes_(tagged),
        choices_(tagged.size()) {}

  /// Returns false if there are classes to choose among. Then `choose` must follow.
  [[nodiscard]] bool make() {
    const std::optional<error> failure = make_each();
    if (std::any_of(choices_.begin(), choices_.end(), [](const choice_list& one) { return !one.empty(); }))
      return false;
    finish(failure);
    return true;
  }

  void choose(const weight_rater& rate) {
    for (std::size_t layer = 0; layer < tagged_.size(); ++layer) {
      if (choices_[layer].empty()) continue;
      fit best = trial(layer, choices_[layer], rate);
      // A wrapper has a choice for each layer inside it. The first round finds classes that all take their
      // settings, so that the second can compare the weights.
      improve(layer, best, rate);
      if (choices_[layer].size() > 1) improve(layer, best, rate);
    }
    finish(make_each());
  }

 private:
  using choice_list = std::vector<namesake_choice>;

  /// Gives the first failure, unless a class is unknown, which is the more useful error.
  std::optional<error> make_each() {
    layers_by_class missing;
    std::optional<error> first_failure;
    takes_arguments_.assign(tagged_.size(), false);
    layers_.start(tagged_.size());
    for (std::size_t i = 0; i < tagged_.size(); ++i) {
      const std::string& name = model_.layer_names[i];
      const layer_policy policy(i, dtypes_, namesakes_);
      config_reader reader(binding_, policy);
      reader.path.enter(name);
      reader.choices = &choices_[i];
      try {
        takes_arguments_[i] = layers_.add(*tagged_[i], reader);
        if (!first_failure) require_scales(*tagged_[i], name, i, layers_.walk, options_.limits);
      } catch (const error& failure) {
        if (!first_failure) first_failure = failure;
        if (reader.missing_class.empty()) continue;
        if (is_model_class(reader.missing_class) || wraps_model(*tagged_[i])) {
          throw error_at(
              {.path = name}, errc::unsupported,
              {"a model inside a wrapper layer is not supported; wrap each of its layers instead"});
        }
        std::string& users = missing[reader.missing_class];
        append_pieces(users, {users.empty() ? "" : ", ", excerpt(name)});
      }
    }
    if (!missing.empty()) throw unknown_classes(missing, layers_.class_names);
    return first_failure;
  }

  void finish(const std::optional<error>& failure) const {
    if (failure) throw error(*failure);
    for (const keras::call& call : model_.calls) {
      if (call.literals.is_null() || takes_arguments_[call.layer] || options_.unknown == unknown::ignore)
        continue;
      located_in({.path = model_.layer_names[call.layer]}, [&] {
        check_literals(call.literals,
                       "; a class that reads call.literals says so with takes_arguments = true");
      });
    }
  }

  /// Changes one choice at a time, and keeps each change that fits better.
  void improve(std::size_t layer, fit& best, const weight_rater& rate) {
    choice_list& kept = choices_[layer];
    for (std::size_t place = 0; place < kept.size(); ++place) {
      for (std::size_t taken = 0; taken < kept[place].count; ++taken) {
        if (taken == kept[place].taken) continue;
        choice_list tried = kept;
        tried[place].taken = taken;
        if (const fit how = trial(layer, tried, rate); how.beats(best)) {
          best = how;
          kept = std::move(tried);
        }
      }
    }
  }

  /// Of two objects that cannot be made, the one that got past more choices is the better.
  fit trial(std::size_t layer, choice_list& choices, const weight_rater& rate) {
    const layer_policy policy(layer, dtypes_, namesakes_);
    config_reader reader(binding_, policy);
    reader.choices = &choices;
    layers_.start(1);
    try {
      layers_.add(*tagged_[layer], reader);
      return rate(layer);
    } catch (const error&) {
      return {.grade = fitness::faulty, .ruled_out = true, .keys = reader.choices_met()};
    }
  }

  const keras::wiring& model_;
  std::span<const config* const> tagged_;
  const layer_list& layers_;
  const keras::read_options& options_;
  json::read_options binding_;
  input_dtypes dtypes_;
  class_namesakes namesakes_;
  std::vector<choice_list> choices_;  // For each layer.
  std::vector<bool> takes_arguments_;
};

}  // namespace tenon::detail
