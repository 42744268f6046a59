#pragma once

#include <tenon/io/platform/descriptor.hpp>
#include <tenon/models/tensorflow/read.hpp>

#include <cstddef>
#include <iterator>
#include <map>
#include <span>
#include <string>
#include <string_view>

namespace tenon {
namespace detail {

TENON_DECL void refuse_unknown_ops(const graph_index& graph, std::span<const std::size_t> steps,
                                   bool (*known)(std::string_view), std::span<const std::string_view> names) {
  std::map<std::string_view, std::string_view> missing;
  for (const std::size_t node : steps) {
    if (!known(graph[node].op)) missing.emplace(graph[node].op, graph[node].name);
  }
  if (missing.empty()) return;
  std::string message = missing.size() == 1 ? "unknown op " : "unknown ops ";
  for (const auto& [op, node] : missing) message += in_quotes(op) + " (node " + in_quotes(node) + "), ";
  message.resize(message.size() - 2);
  if (missing.size() == 1) message += suggestion(missing.begin()->first, names);
  throw error(errc::unknown_name, message);
}

}  // namespace detail

}  // namespace tenon
