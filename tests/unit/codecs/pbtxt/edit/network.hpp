#pragma once

#include <tenon/pbtxt.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace editing {

struct window {
  int size = 0;
  int stride = 1;
  bool operator==(const window&) const = default;
};

struct layer {
  std::string name{};
  std::vector<int> dims{};
  std::optional<window> pool{};
  std::optional<float> rate{};
  tenon::unknown_fields rest{};
  bool operator==(const layer&) const = default;
};

struct network {
  std::string name;
  std::optional<int> batch;
  std::vector<std::string> input;
  std::vector<editing::layer> layer;
  std::map<std::string, window> windows;
  std::vector<int> strides{1, 1};
  std::array<int, 2> pads{};
  std::variant<int, std::string, std::vector<int>, window> axis;
  std::optional<std::string> path;
  std::optional<int> handle;
  bool operator==(const network&) const = default;
};

}  // namespace editing

template <>
struct tenon::describe<editing::network> {
  static constexpr std::tuple fields{field<&editing::network::batch>.alias("batch_size")};
  static constexpr std::tuple oneofs{one_of<&editing::network::path, &editing::network::handle>};
};
