#include <tenon/pbtxt.hpp>

#include <array>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "network.hpp"
#include "support/testing.hpp"

namespace {

struct brush {
  std::optional<int> size{};
  std::vector<int> dashes{};
  editing::window grid{};
  std::map<std::string, int> marks{};
  std::optional<int> hairs{};
  bool operator==(const brush&) const = default;
};

struct pen {
  std::optional<int> size{};
  std::vector<float> dashes{};
  editing::window grid{.size = 0, .stride = 2};
  std::map<std::string, float> marks{};
  std::optional<int> ink{};
  int nib = 0;
  bool operator==(const pen&) const = default;
};

struct stamp {
  std::string size{};
  std::array<int, 2> dashes{};
  std::optional<brush> grid{};
  std::variant<int, std::vector<int>> hairs{};
  tenon::unknown_fields rest{};
  bool operator==(const stamp&) const = default;
};

struct toolbox {
  std::vector<std::variant<brush, pen, stamp>> tool;
  bool operator==(const toolbox&) const = default;
};

struct dense_step {
  static constexpr std::string_view class_name = "Dense";
  int units = 0;
  bool bias = false;
};

struct recurrent_step {
  static constexpr std::string_view class_name = "Lstm";
  int units = 0;
  int depth = 0;
};

using any_step = std::variant<dense_step, recurrent_step>;

void take_ink(toolbox& box) { std::get<pen>(box.tool[0]).ink.reset(); }

}  // namespace

TEST_CASE("a struct that would be read as another one gains fields, and keeps its comments") {
  CHECK(tenon::pbtxt::edited<toolbox>("tool {\n  # Wide\n  size: 0x10  # Even\n  ink: 1\n}\n", take_ink) ==
        "tool {\n  # Wide\n  size: 0x10  # Even\n  grid {\n    stride: 2\n  }\n  nib: 0\n}\n");
}

TEST_CASE("the other variants of that text are edited as usual") {
  const std::string result =
      tenon::pbtxt::edited<toolbox>("tool { ink: 1 }\ntool {\n  ink: 2  # Blue\n}\n", [](toolbox& box) {
        take_ink(box);
        std::get<pen>(box.tool[1]).ink = 3;
      });
  CHECK(result.ends_with("}\ntool {\n  ink: 3  # Blue\n}\n"));
}

TEST_CASE("an ignored field goes only if it would choose another struct") {
  const auto to_brush = [](toolbox& box) { box.tool[0] = brush{.size = 1}; };
  CHECK(tenon::pbtxt::edited<toolbox>("tool {\n  size: 1  # One\n  ink: 1\n  nib: 1\n  odd: 1\n}\n", to_brush,
                                      {.unknown = tenon::unknown::ignore}) ==
        "tool {\n  size: 1  # One\n  grid {\n    stride: 1\n  }\n  odd: 1\n}\n");
  const auto take_hairs = [](toolbox& box) { std::get<brush>(box.tool[0]).hairs.reset(); };
  CHECK(tenon::pbtxt::edited<toolbox>("tool {\n  size: 1  # One\n  grid {}\n  hairs: 1\n  ink: 1\n}\n",
                                      take_hairs, {.unknown = tenon::unknown::ignore}) ==
        "tool {\n  size: 1  # One\n  grid {}\n}\n");
}

TEST_CASE("a variant that takes another struct keeps the comments of the fields that both have") {
  const std::string shared =
      "tool {\n  size: 0x10  # Even\n  dashes: 1  # On\n  dashes: 2  # Off\n"
      "  grid {\n    size: 3  # Fine\n";
  const std::string marks = "  }\n  marks { key: 'a' value: 1 }  # A\n";
  CHECK(tenon::pbtxt::edited<toolbox>(shared + marks + "  hairs: 9  # Soft\n}\n", [](toolbox& box) {
          box.tool[0] = pen{16, {1, 2}, {3, 1}, {{"a", 1.0F}}, 5};
        }) == shared + "    stride: 1\n" + marks + "  ink: 5\n}\n");
}

TEST_CASE("a variant that takes another class keeps them too") {
  CHECK(tenon::pbtxt::edited<any_step>("# Last\nDense {\n  units: 8  # Few\n  bias: true  # Gone\n}  # End\n",
                                       [](any_step& step) { step = recurrent_step{8, 2}; }) ==
        "# Last\nLstm {\n  units: 8  # Few\n  depth: 2\n}  # End\n");
}

TEST_CASE("any struct of a variant can be edited into any other") {
  const std::array texts{"tool {}",
                         "tool { size: 1 dashes: [1, 2, 3] grid { size: 1 } marks { key: 'a' } hairs: 1 }",
                         "tool { dashes: 1 dashes: 2 marks { key: 'a' value: 2 } }",
                         "tool { nib: 0 nib: 0 }",
                         "tool { dashes: 0.5 marks [{ key: 'a' value: 0.5 }, { key: 'a' }] grid {} ink: 1 }",
                         "tool { size: '' size: 'a' odd: 1 }",
                         "tool { size: 'b' dashes: [1, 2] grid { size: 1 grid { size: 2 } } hairs: [1, 2] }"};
  for (const char* from : texts) {
    for (const char* to : texts) {
      CAPTURE(std::string(from) + " to " + to);
      const auto wanted = tenon::pbtxt::parse<toolbox>(to);
      CHECK((tenon::pbtxt::parse<toolbox>(
                 tenon::pbtxt::edited<toolbox>(from, [&](toolbox& box) { box = wanted; })) == wanted));
    }
  }
}
