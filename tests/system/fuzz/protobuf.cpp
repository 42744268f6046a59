#include <tenon/graph.hpp>
#include <tenon/pb.hpp>
#include <tenon/pbtxt.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "settings.hpp"
#include "target.hpp"

namespace {

tenon::graph_def with_constants_read(tenon::graph_def graph) {
  for (const tenon::node_def& node : graph.node) {
    for (const auto& attribute : node.attr) {
      const tenon::attr_value& value = attribute.second;
      if (value.tensor)
        fuzz::attempt(
            [&] { tenon::read_constant(*value.tensor, tenon::any_tensor(), {.limits = fuzz::limits}); });
    }
  }
  return graph;
}

const fuzz::registration text("pbtxt", [](std::string_view input) {
  using tenon::pbtxt::parse;
  const auto print = [](const auto& value) { return tenon::pbtxt::to_string(value); };
  fuzz::check_round_trip(
      input, [](std::string_view bytes) { return parse<tenon::pbtxt::document>(bytes); }, print);
  fuzz::check_round_trip(input, [](std::string_view bytes) { return parse<fuzz::settings>(bytes); }, print);
  fuzz::attempt([&] {
    tenon::pbtxt::document changed;
    const std::string edited = tenon::pbtxt::edited<tenon::pbtxt::document>(input, [&](auto& root) {
      std::reverse(root.entries.begin(), root.entries.end());
      if (!root.entries.empty()) root.entries.pop_back();
      changed = root;
    });
    bool reads_back = false;
    fuzz::attempt([&] { reads_back = parse<tenon::pbtxt::document>(edited) == changed; });
    if (!reads_back) std::abort();
  });
  fuzz::check_round_trip(
      input, [](std::string_view bytes) { return with_constants_read(parse<tenon::graph_def>(bytes)); },
      print);
});

const fuzz::registration wire("pb", [](std::string_view input) {
  const auto parse = [](std::string_view bytes) {
    return with_constants_read(
        tenon::pb::parse<tenon::graph_def>(bytes, {.unknown = tenon::unknown::ignore}));
  };
  fuzz::check_round_trip(input, parse, [](const auto& graph) { return tenon::pb::to_string(graph); });
});

}  // namespace
