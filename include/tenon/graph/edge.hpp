#pragma once

#include <charconv>
#include <cstddef>
#include <string_view>
#include <system_error>

namespace tenon {

/// One output of a node.
struct edge {
  /// The value of `node` if an input names a node that does not exist.
  static constexpr std::size_t dangling = ~std::size_t{0};

  std::size_t node = dangling;  ///< Its slot in a program; for TensorFlow, its position in `graph_def::node`.
  std::size_t output = 0;

  friend bool operator==(const edge&, const edge&) = default;
};

/// The parts of an entry of `node_def::input`.
struct input_name {
  std::string_view node{};  ///< A view into the entry.
  std::size_t output = 0;
  bool control = false;

  friend bool operator==(const input_name&, const input_name&) = default;
};

/// Splits `name`, `name:1` or `^name`. A colon that no number follows is part of the name.
[[nodiscard]] inline input_name parse_input(std::string_view text) {
  const bool control = text.starts_with('^');
  if (control) text.remove_prefix(1);
  if (const std::size_t colon = text.rfind(':'); colon != std::string_view::npos) {
    std::size_t output = 0;
    const char* const end = text.data() + text.size();
    const auto [stop, problem] = std::from_chars(text.data() + colon + 1, end, output);
    if (problem == std::errc() && stop == end) return {text.substr(0, colon), output, control};
  }
  return {text, 0, control};
}

}  // namespace tenon
