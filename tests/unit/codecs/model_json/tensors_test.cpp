#include <tenon/config.hpp>
#include <tenon/tensor.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "support/mock_device.hpp"
#include "support/testing.hpp"

namespace tensors_test {

using floats = tenon::tensor<float>;

/// Of a fixed size, and in column-major order.
template <std::size_t Rows, std::size_t Columns>
struct matrix {
  std::array<float, Rows * Columns> values{};
};

struct layer {
  std::string type, activation;
  std::vector<std::optional<int>> shape;
  std::vector<floats> weights;
};

struct network {
  std::vector<std::optional<int>> in_shape;
  std::vector<layer> layers;
};

struct linear {
  int units = 0;
  floats kernel;
  std::optional<floats> bias;
};

struct remembering {
  floats kernel;
  floats bias;
  tenon::unknown_fields rest;
};

struct marked {
  floats needed, always, never, nested, shaped;
  tenon::tensor_view<const float> view;
  tenon::stored_view stored;
};

struct points {
  std::vector<floats> clouds;
  floats other;
};

template <std::size_t Rows, std::size_t Columns>
struct dense {
  static constexpr std::string_view class_name = "dense";
  matrix<Rows, Columns> kernel;
};

using any_dense = std::variant<dense<2, 2>, dense<2, 3>>;

}  // namespace tensors_test

template <std::size_t Rows, std::size_t Columns>
struct tenon::tensor_traits<tensors_test::matrix<Rows, Columns>> {
  static auto* data(auto& m) { return m.values.data(); }
  static std::array<std::size_t, 2> shape(const auto& /*m*/) { return {Rows, Columns}; }
  static tenon::memory_order order(const auto& /*m*/) { return tenon::memory_order::column_major; }
};

template <>
struct tenon::describe<tensors_test::marked> {
  using marked = tensors_test::marked;
  static constexpr std::tuple fields{field<&marked::needed>.required(), field<&marked::always>.setting(),
                                     field<&marked::never>.weight(), field<&marked::shaped>.shape("n"),
                                     field<&marked::nested>.name("state.rec.weight")};
};

template <>
struct tenon::describe<tensors_test::points> {
  static constexpr std::tuple fields{field<&tensors_test::points::clouds>.shape("n", 3)};
};

template <>
struct tenon::describe<tensors_test::any_dense> {
  static constexpr std::string_view class_key = "type";
};

namespace tensors_test {

namespace json = tenon::json;

template <class T>
std::string refusal(std::string_view text) {
  return testing::message_of([&] { return json::parse<T>(text); });
}

TEST_CASE("a list of nested lists gives a tensor for each, as RTNeural stores a layer") {
  const auto net = json::parse<network>(R"({"in_shape": [null, 2], "layers": [
    {"type": "dense", "activation": "", "shape": [null, 3], "weights": [[[1, 2, 3], [4, 5, 6.5]], [7, 8, 9]]},
    {"type": "activation", "activation": "tanh", "shape": [null, 3], "weights": []}]})");
  CHECK(net.layers.at(0).weights ==
        std::vector{floats({2, 3}, {1, 2, 3, 4, 5, 6.5F}), floats({3}, {7, 8, 9})});
  CHECK(net.layers.at(1).weights.empty());
}

TEST_CASE("an object of lists fills a map of tensors, and a number has no axes") {
  const auto all =
      json::parse<std::map<std::string, floats>>(R"({"bn.weight": [2], "steps": 7, "none": [[], []]})");
  CHECK(all.at("bn.weight") == floats({1}, {2}));
  CHECK(all.at("steps") == floats({}, {7}));
  CHECK(all.at("none").shape() == tenon::extents{2, 0});
}

TEST_CASE("lists are rows, whatever the order of the tensor") {
  const auto read = json::parse<matrix<2, 3>>("[[1, 2, 3], [4, 5, 6]]");
  CHECK(read.values == std::array<float, 6>{1, 4, 2, 5, 3, 6});
  CHECK(json::to_string(read, {.indent = 0}) ==
        json::to_string(json::parse("[[1.0,2.0,3.0],[4.0,5.0,6.0]]"), {.indent = 0}));
  CHECK(testing::error_of([] { return json::parse<matrix<3, 2>>("[[1, 2, 3], [4, 5, 6]]"); }).code() ==
        tenon::errc::shape_mismatch);
}

TEST_CASE("ragged lists and values that do not fit are errors with a path") {
  CHECK(refusal<linear>(R"({"kernel": [[1, 2], [3]]})") ==
        "kernel[1]: expected a list of 2 like the first one, found a list of 1");
  CHECK(refusal<linear>(R"({"kernel": [[1, 2], 3]})") ==
        "kernel[1]: expected a list of 2 like the first one, found 3");
  CHECK(refusal<linear>(R"({"kernel": [1, [2]]})") == "kernel[1]: expected a number, found a list of 1");
  CHECK(refusal<linear>(R"({"kernel": [[1, null]]})") == "kernel[0][1]: expected a number, found null");
  CHECK(refusal<tenon::tensor<int>>("[1, 2.5]") == "[1]: expected an integer, found 2.5");
  CHECK(testing::contains(refusal<tenon::tensor<std::int8_t>>("[128]"), "from -128 to 127"));
  CHECK(testing::contains(refusal<floats>("[1e60]"), "does not fit a float"));
  CHECK(refusal<tenon::tensor<tenon::float16>>("[1, 70000]") == "[1]: 70000 does not fit a float16");
  CHECK(testing::contains(refusal<floats>(std::string(17, '[') + std::string(17, ']')), "at most 16 axes"));
}

TEST_CASE("a tensor of any dtype takes the one that holds the values exactly") {
  CHECK(json::parse<tenon::any_tensor>("[9007199254740993]").view<std::int64_t>()[0] == 9007199254740993);
  CHECK(json::parse<tenon::any_tensor>("[1, 0.1]").view<double>()[1] == 0.1);
  CHECK(json::parse<tenon::any_tensor>("[false, true]").view<bool>()[1]);
  CHECK(static_cast<float>(json::parse<tenon::tensor<tenon::bfloat16>>("[1.5]")[0]) == 1.5F);
}

TEST_CASE("tensors are written only on request") {
  const auto read = json::parse<linear>(R"({"units": 1, "kernel": [[0.1], [2]], "bias": null})");
  CHECK(tenon::to_config(read) == json::parse(R"({"units": 1})"));
  CHECK(tenon::to_config(read, {.weights = true}) ==
        json::parse(R"({"units": 1, "kernel": [[0.1], [2.0]]})"));
}

TEST_CASE("a struct that remembers its file writes back the tensors that it had, as they are now") {
  auto read = json::parse<remembering>(R"({"bias": true, "kernel": [1, 2]})");
  read.kernel[0] = 5;
  CHECK(tenon::to_config(read) == json::parse(R"({"bias": true, "kernel": [5.0, 2.0]})"));
}

TEST_CASE("a setting with the name of a tensor is an unknown key like any other") {
  CHECK(!json::parse<linear>(R"({"bias": true, "kernel": "glorot"})", {.unknown = tenon::unknown::ignore})
             .bias);
  CHECK(refusal<linear>(R"({"bias": true})") == "bias: expected a number, found true");
}

TEST_CASE("a description says which tensors JSON has") {
  const auto read =
      json::parse<marked>(R"({"needed": [1], "always": [2], "shaped": [4], "state": {"rec.weight": [3]}})");
  CHECK(read.nested == floats({1}, {3}));
  CHECK(read.shaped == floats({1}, {4}));
  CHECK(tenon::to_config(read) == json::parse(R"({"always": [2.0]})"));
  CHECK(refusal<marked>("{}") == R"(missing field "needed")");
  CHECK(testing::contains(refusal<marked>(R"({"needed": [], "never": [1]})"), R"(unknown field "never")"));
}

TEST_CASE("a declared shape checks the axes and the numbers of each tensor in its member") {
  CHECK(json::parse<points>(R"({"clouds": [[[1, 2, 3]], []], "other": [1]})").clouds.size() == 2);
  CHECK(refusal<points>(R"({"clouds": [[[1, 2, 3]], [[1, 2]]]})") ==
        "clouds[1]: expected the shape [n, 3], found [1, 2]");
  CHECK(refusal<points>(R"({"clouds": [[1, 2, 3]]})") == "clouds[0]: expected the shape [n, 3], found [3]");
}

TEST_CASE("a tensor on a device is read and written too") {
  const auto read = json::parse<testing::device_tensor<float>>("[[1, 2], [3, 4]]");
  CHECK(tenon::to_config(read) == json::parse("[[1.0, 2.0], [3.0, 4.0]]"));
}

TEST_CASE("the shapes choose among classes of one name") {
  CHECK(json::parse<any_dense>(R"({"type": "dense", "kernel": [[1, 2], [3, 4]]})").index() == 0);
  CHECK(json::parse<any_dense>(R"({"type": "dense", "kernel": [[1, 2, 3], [4, 5, 6]]})").index() == 1);
  CHECK(testing::error_of([] {
          return json::parse<any_dense>(R"({"type": "dense", "kernel": [[1]]})");
        }).code() == tenon::errc::shape_mismatch);
}

}  // namespace tensors_test
