// How the time to order and bind a chain of nodes grows with its length.

#include <tenon/tensorflow.hpp>

#include <support/timing.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace {

struct leaky_relu {
  static constexpr std::string_view class_name = "LeakyRelu";
  tenon::input<0> x;
  float alpha = 0.2F;
};

tenon::graph_def chain(std::size_t length, bool backwards) {
  const auto name = [](std::size_t i) { return "layer_" + std::to_string(i); };
  tenon::graph_def graph{{{name(0), "Placeholder"}}};
  graph.node.reserve(length);
  for (std::size_t i = 1; i < length; ++i) {
    graph.node.push_back({.name = name(i),
                          .op = "LeakyRelu",
                          .input = {name(i - 1)},
                          .attr = {{"T", {.type = tenon::data_type::DT_FLOAT}}, {"alpha", {.f = 0.1F}}}});
  }
  if (backwards) std::ranges::reverse(graph.node);
  return graph;
}

void bind(const tenon::graph_def& graph) {
  const auto program = tenon::tensorflow::read<tenon::registry<leaky_relu>>(graph);
  if (program.steps.size() + 1 != graph.node.size()) throw std::logic_error("steps were lost");
}

}  // namespace

int main() {
  std::printf("%-12s %10s %10s %7s  (target: at most 12)\n", "milliseconds", "100,000", "1,000,000", "ratio");
  for (const bool backwards : {false, true}) {
    const tenon::graph_def small = chain(100'000, backwards);
    const tenon::graph_def large = chain(1'000'000, backwards);
    const auto seconds = timing::median_seconds({[&] { bind(small); }, [&] { bind(large); }}, {.rounds = 11});
    std::printf("%-12s %10.1f %10.1f %7.1f\n", backwards ? "last first" : "in order", seconds[0] * 1e3,
                seconds[1] * 1e3, seconds[1] / seconds[0]);
  }
}
