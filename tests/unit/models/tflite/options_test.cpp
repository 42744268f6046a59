#include <tenon/tflite.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "ops.hpp"
#include "support.hpp"

namespace {

/// The part of options.tflite that one output needs.
template <class Registry = lite::ops>
tenon::tflite::program<Registry> part(const std::string& output,
                                      tenon::unknown unknown = tenon::unknown::error) {
  return tenon::tflite::read<Registry>(fixture("options"), {.outputs = {output}, .unknown = unknown});
}

template <class Op>
Op last_op(const std::string& output) {
  return std::get<Op>(part(output).steps.back().op);
}

template <class Registry = lite::ops>
std::string refusal(const std::string& output) {
  const tenon::error failure = testing::error_of([&] { return part<Registry>(output); });
  return failure.where().path + ": " + failure.message();
}

void print_value(std::ostream& to, const tenon::detail::tflite_value& value) {
  using form = tenon::detail::tflite_value::form;
  if (value.kind == form::text) {
    to << value.text;
  } else if (value.kind != form::list) {
    to << (value.kind == form::real ? value.real : static_cast<double>(value.whole));
  }
}

struct bare {
  static constexpr std::string_view class_name = "CONV_2D";
  static constexpr std::array class_aliases{"Detect", "CAST"};
  tenon::input<0> x;
  std::optional<tenon::input<1>> filter;
};

}  // namespace

TEST_CASE("every builtin op has the schema's options and defaults") {
  const tenon::detail::tflite_model model{tenon::detail::stored_file(fixture("every_op"))};
  tenon::detail::tflite_budget budget(model, {});
  const tenon::tflite::read_options defaults;
  tenon::detail::tflite_plan plan(model, budget, {}, defaults);
  std::istringstream expected(testing::read_file(fixture("every_op").replace_extension("tsv")));
  std::size_t count = 0;
  for (std::string line; std::getline(expected, line); ++count) {
    std::ostringstream found;
    found << plan.view(plan.layout.graphs[10].steps.at(count)).op;
    for (const tenon::detail::tflite_option& option : plan.node_options().options) {
      print_value(found << '\t' << option.name << '=', option.value);
      const auto items = plan.node_options().items_of(option);
      for (std::size_t i = 0; i < items.size(); ++i) print_value(found << (i == 0 ? "" : ","), items[i]);
    }
    CHECK(found.str() == line);
  }
  CHECK(count == plan.layout.graphs[10].steps.size());
}

TEST_CASE("options fill members by name, with their defaults") {
  const auto strided = last_op<lite::conv>("strided");
  CHECK((strided.stride_w == 2 && strided.stride_h == 3 && strided.padding == lite::border::valid));
  const auto plain = last_op<lite::conv>("plain");
  CHECK((plain.padding == lite::border::same && plain.fused_activation_function == "NONE" && !plain.bias));
  CHECK(last_op<lite::conv>("fused").fused_activation_function == "RELU6");
  CHECK(refusal("unknown_enum") ==
        "unknown_enum.fused_activation_function: the value 77 has no name that tenon knows");
}

TEST_CASE("a struct may leave out only the options that cannot change the result") {
  using lean = tenon::registry<bare>;
  CHECK(part<lean>("plain").steps.size() == 1);
  CHECK(testing::contains(refusal<lean>("strided"), "\"padding\" can change the result"));
  CHECK(testing::contains(refusal<lean>("fused"), "\"fused_activation_function\" can change"));
  CHECK(testing::contains(refusal("dilated"), "dilated: the attribute \"dilation_h_factor\""));
  CHECK(part("dilated", tenon::unknown::ignore).steps.size() == 1);
  CHECK(part("beta_1").steps.size() == 1);
  CHECK(testing::contains(refusal("beta_0"), "\"beta\" can change"));
}

TEST_CASE("another op's table of options counts as none") { CHECK(part("other_table").steps.size() == 1); }

TEST_CASE("a CAST without options takes its type from its output") {
  CHECK(last_op<lite::cast>("cast").out_data_type == tenon::dtype::int32);
  CHECK(testing::contains(refusal<tenon::registry<bare>>("cast"), "\"out_data_type\" can change"));
}

TEST_CASE("what a newer schema has added is refused") {
  CHECK(testing::contains(refusal("newer_op"), "unknown op \"BUILTIN_1000\""));
  CHECK(testing::contains(
      testing::message_of([] { return tenon::tflite::read<lite::ops>(fixture("newer_options")); }),
      "\"options of a newer schema\" can change the result"));
}

TEST_CASE("a custom op's options fill members by their keys") {
  const auto map = last_op<lite::detect>("map");
  CHECK((map.count == -300 && map.score == 0.25F && map.fast && map.mode == "max" && !map.none));
  CHECK(map.sizes == std::vector{1, 70000});
  const auto typed = last_op<lite::detect>("typed_map");
  CHECK((typed.count == 7 && typed.score == 0.1F && typed.mode == "unset"));
  CHECK(typed.sizes == std::vector{-1, 2, 300});
  CHECK(testing::contains(refusal<tenon::registry<bare>>("map"), "\"count\" can change the result"));
}

TEST_CASE("a member named custom_options takes the bytes, whatever they hold") {
  CHECK(last_op<lite::raw>("raw").custom_options ==
        std::vector<std::uint8_t>{1, 0, 0, 0, 2, 0, 0, 0, 2, 0, 0, 0});
  CHECK(!last_op<lite::raw>("nested_map").custom_options.empty());
  CHECK(part("raw").variables.at(0).name == "scratch");
}

TEST_CASE("a custom op does not bind to the builtin op of its name") {
  CHECK(testing::contains(refusal("namesake"), "unknown op \"CUSTOM_ADD\" (custom, node \"namesake\")"));
}

TEST_CASE("a struct needs an outputs member if a later output is read") {
  CHECK(last_op<lite::split>("first").axis.value == 0);
  CHECK(testing::contains(refusal("second"), "has no tenon::tflite::outputs member"));
}

TEST_CASE("quantized activations bind only to a struct that takes them") {
  const auto program = part("integers");
  const tenon::tflite::tensor_info result = program.tensor_at(program.outputs[0].from);
  CHECK(result.dtype == tenon::dtype::int8);
  CHECK(result.quantization == tenon::quantization{tenon::dtype::int8, {0.5}, {-3}});
  CHECK(testing::contains(refusal("floats"), "floats: this node's activations are quantized"));
  CHECK_THROWS_AS(static_cast<void>(part("floats", tenon::unknown::ignore)), tenon::error);
}

TEST_CASE("a quantized constant gives floats decoded, and integers as they are stored") {
  const auto program = part("decoded");
  const auto& op = std::get<lite::dequantize>(program.steps[0].op);
  CHECK(op.floats.value == std::vector<std::vector<float>>{{1, 2}, {0.5, 1}});
  CHECK(op.integers.value == std::vector{2, 4, 6, 8});
  CHECK(op.tensor.value->at({1, 1}) == 8);
  CHECK(values_of(program.constants[0].value) == std::vector<float>{1, 2, 0.5, 1});
  CHECK(values_of<std::int8_t>(program.stored_at(op.floats.from)) == std::vector<std::int8_t>{2, 4, 6, 8});
  CHECK(last_op<lite::conv>("plain").filter.value->at({1, 0}) == 0.5F);
}

TEST_CASE("variables and intermediates are described") {
  const auto program = part("recurrent");
  REQUIRE(program.variables.size() == 1);
  CHECK(std::get<lite::arithmetic>(program.steps[0].op).values.from[1].node == program.variables[0].node);
  CHECK(program.intermediates_of(program.steps[0].node).at(0).name == "integers");
}
