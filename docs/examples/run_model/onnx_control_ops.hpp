#pragma once

// The ONNX ops that run subgraphs.

#include <tenon/onnx.hpp>

#include <cmath>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "index_kernels.hpp"
#include "kernels.hpp"
#include "onnx_values.hpp"

namespace app::onnx {

struct branch {
  static constexpr std::string_view class_name = "If";
  input<0> condition;
  tenon::onnx::subgraph then_branch;
  tenon::onnx::subgraph else_branch;
  tenon::onnx::outputs results;

  value_list operator()(const values& v) const {
    return v.call(only_number(v[condition]) != 0 ? then_branch : else_branch, {});
  }
};

/// The body takes the round's number, the condition and the carried values. It gives the condition, the
/// carried values, and then values that are stacked over all rounds.
struct loop {
  static constexpr std::string_view class_name = "Loop";
  std::optional<input<0>> most_rounds;
  std::optional<input<1>> condition;
  tenon::inputs<2> initial;
  tenon::onnx::subgraph body;
  tenon::onnx::outputs results;

  value_list operator()(const values& v) const {
    require(most_rounds || condition, "the loop has neither a count nor a condition, so it never ends");
    require(results.count >= initial.from.size(), "the loop has fewer outputs than carried values");
    const auto scalar = [](float number) { return value{tensor({}, number), true}; };
    value_list carried;
    for (const tenon::edge from : initial.from) carried.push_back(v.at(from));
    std::vector<value_list> stacks(results.count - carried.size());

    const double rounds = v.number_or(most_rounds, HUGE_VALF);
    float goes_on = v.number_or(condition, 1);
    for (std::int64_t round = 0; goes_on != 0 && static_cast<double>(round) < rounds; ++round) {
      value_list arguments{scalar(static_cast<float>(round)), scalar(goes_on)};
      arguments.insert(arguments.end(), carried.begin(), carried.end());
      const value_list given = v.call(body, std::move(arguments));
      require(given.size() == 1 + results.count, "the body does not give a condition and each output");
      auto next = given.begin() + 1;
      if (condition) goes_on = only_number(given.front().elements);
      for (value& one : carried) one = *next++;
      for (value_list& stack : stacks) stack.push_back(*next++);
    }
    for (const value_list& stack : stacks) carried.push_back(stacked(stack));
    return carried;
  }

  static value stacked(const value_list& rounds) {
    tensors parts;
    for (const value& one : rounds) parts.push_back(expand_dims(one.elements, 0));
    return rounds.empty() ? value() : value{concat(parts, 0), rounds.front().is_integer};
  }
};

using control_ops = tenon::registry<branch, loop>;

}  // namespace app::onnx
