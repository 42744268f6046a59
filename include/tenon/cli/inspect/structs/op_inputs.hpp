#pragma once

// The members that take the inputs of a graph's op.

#include <tenon/cli/inspect/structs/model_header.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace structs::models {

struct constant_facts {
  tenon::dtype type;
  tenon::extents shape;
};

/// By the node that gives each.
using graph_constants = std::map<std::size_t, constant_facts>;

/// The C++ types that can hold a value, the best first.
using type_choices = std::vector<std::string_view>;

inline void keep_common(type_choices& choices, const type_choices& others) {
  std::erase_if(choices, [&](std::string_view type) {
    return std::find(others.begin(), others.end(), type) == others.end();
  });
}

/// Axes, shapes and bounds are worth having as values. Weights stay among the program's constants.
inline type_choices value_types(const constant_facts& constant) {
  constexpr std::size_t longest_list = 16;
  const bool scalar = constant.shape.empty();
  if (constant.type == tenon::dtype::float32 && scalar) return {"float"};
  if (constant.type != tenon::dtype::int32 && constant.type != tenon::dtype::int64) return {};
  if (scalar) return {"std::int64_t", "std::vector<std::int64_t>"};
  if (tenon::detail::element_count(constant.shape) > longest_list) return {};
  return {"std::vector<std::int64_t>"};
}

/// Lays out members for the inputs of all the nodes of one op.
class input_layout {
 public:
  input_layout(const std::vector<std::vector<tenon::edge>>& nodes, const graph_constants& constants)
      : nodes_(nodes), constants_(constants) {
    for (const auto& inputs : nodes) most_ = std::max(most_, inputs.size());
  }

  /// `names` has a word for each input, or is empty if the op is not known. One may end with `...`, and then
  /// takes any number of inputs.
  [[nodiscard]] std::vector<member> members(std::string_view names) const {
    constexpr std::size_t most_numbered = 8;
    if (names.empty() && most_ == 1) names = "x";
    if (names.empty() && most_ > most_numbered) names = "values...";
    std::vector<std::string> words;
    std::istringstream list{std::string(names)};
    for (std::string word; list >> word;) words.push_back(word);

    for (std::size_t before = 0; before < words.size(); ++before) {
      if (!words[before].ends_with("...")) continue;
      if (can_be_a_run(before, words.size() - before - 1)) return with_run(words, before);
      words.clear();
    }
    std::vector<member> all;
    for (std::size_t i = 0; i < most_; ++i)
      add_input(all, static_cast<int>(i), i < words.size() ? words[i] : "input_" + std::to_string(i));
    return all;
  }

 private:
  /// Whether `tenon::inputs` can take all but the first `before` and the last `after` inputs of every node.
  [[nodiscard]] bool can_be_a_run(std::size_t before, std::size_t after) const {
    for (const auto& inputs : nodes_) {
      if (inputs.size() < before + after) return false;
      for (std::size_t i = before; i < inputs.size() - after; ++i) {
        if (inputs[i] == tenon::detail::omitted_input) return false;
      }
    }
    return true;
  }

  [[nodiscard]] std::vector<member> with_run(const std::vector<std::string>& words, std::size_t run) const {
    const auto start = static_cast<int>(run);
    const int end = start + 1 - static_cast<int>(words.size());
    std::vector<member> all;
    for (std::size_t i = 0; i < run; ++i) add_input(all, static_cast<int>(i), words[i]);
    const std::string range = std::to_string(start) + (end == 0 ? "" : ", " + std::to_string(end));
    all.push_back({.type = "tenon::inputs<" + range + '>',
                   .name = "",
                   .spelling = words[run].substr(0, words[run].find('.'))});
    for (std::size_t i = run + 1; i < words.size(); ++i)
      add_input(all, end + static_cast<int>(i - run - 1), words[i]);
    return all;
  }

  /// Adds nothing if no node has this input.
  void add_input(std::vector<member>& all, int index, const std::string& word) const {
    std::size_t given = 0;
    std::size_t constant = 0;
    type_choices values;
    samples shapes;
    for (const auto& inputs : nodes_) {
      const auto position = tenon::detail::position_in(inputs.size(), index);
      if (!position || inputs[*position] == tenon::detail::omitted_input) continue;
      ++given;
      const auto found = constants_.find(inputs[*position].node);
      if (found == constants_.end()) continue;
      if (constant++ == 0) values = value_types(found->second);
      keep_common(values, value_types(found->second));
      shapes.add(tenon::detail::shape_text(found->second.shape));
    }
    if (given == 0) return;
    const std::string value = constant == given && !values.empty() ? ", " + std::string(values[0]) : "";
    const std::string kind = constant == given ? "A constant of shape " : "May be a constant of shape ";
    all.push_back(
        {.type = optional_if(given < nodes_.size(), "tenon::input<" + std::to_string(index) + value + '>'),
         .name = "",
         .comment = constant == 0 ? "" : kind + shapes.text(),
         .spelling = word});
  }

  const std::vector<std::vector<tenon::edge>>& nodes_;
  const graph_constants& constants_;
  std::size_t most_ = 0;
};

}  // namespace structs::models
