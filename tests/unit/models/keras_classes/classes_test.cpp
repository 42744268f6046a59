// Layers of fixed size, and layers with virtual functions.

#include <tenon/keras.hpp>

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "../keras/texts.hpp"
#include "support/testing.hpp"

namespace keras_classes {

using floats = tenon::tensor<float>;

/// Refuses a config with other units, as a layer class would.
template <std::size_t In, std::size_t Out>
struct dense {
  static constexpr std::string_view class_name = "Dense";
  struct settings {
    std::size_t units = 0;
  };

  dense() = default;
  explicit dense(settings given) {
    if (given.units != Out) throw tenon::error(tenon::errc::invalid_argument, "other units");
  }
  [[nodiscard]] static settings get_settings() { return {Out}; }

  float kernel[In][Out]{};
};

using any_dense = std::variant<dense<4, 4>, dense<4, 2>, dense<3, 2>>;

struct bidirectional {
  static constexpr std::string_view class_name = "Bidirectional";
  any_dense layer, backward_layer;
};

using sized = tenon::registry<dense<4, 4>, dense<4, 2>, dense<3, 2>, bidirectional>;

struct base {
  virtual ~base() = default;
  [[nodiscard]] virtual float first_weight() const = 0;
};

struct virtual_dense : virtual base {
  static constexpr std::string_view class_name = "Dense";
  int units = 0;
  std::string activation = "unset";
  floats kernel;
  [[nodiscard]] float first_weight() const override { return activation == "linear" ? kernel[0] : -1; }
};

#ifdef __cpp_rtti
struct wrapper : base {
  static constexpr std::string_view class_name = "TimeDistributed";
  std::unique_ptr<base> step;

  static wrapper from_config(const tenon::config& settings, const tenon::factory<base>& classes) {
    wrapper made;
    made.step = classes.from_config(tenon::get<tenon::config>(settings, "layer"));
    return made;
  }
  [[nodiscard]] std::vector<tenon::keras::inner_layer<base>> inner_layers() const {
    return {{"layer", step.get()}};
  }
  [[nodiscard]] float first_weight() const override { return step->first_weight(); }
};
#endif

struct shape {
  virtual ~shape() = default;
};

struct circle : shape {
  static constexpr std::string_view class_name = "circle";
  int radius = 0;
};

}  // namespace keras_classes

template <std::size_t In, std::size_t Out>
struct tenon::describe<keras_classes::dense<In, Out>> {
  static constexpr std::tuple members{field<&keras_classes::dense<In, Out>::kernel>.weight()};
};

template <>
struct tenon::describe<keras_classes::virtual_dense> {
  using type = keras_classes::virtual_dense;
  static constexpr std::tuple members{field<&type::units>, field<&type::activation>, field<&type::kernel>};
};

template <>
struct tenon::describe<keras_classes::shape> {
  static constexpr std::string_view class_key = "kind";
};

template <>
struct tenon::describe<keras_classes::circle> {
  static constexpr std::tuple members{field<&keras_classes::circle::radius>};
};

namespace keras_classes {

using texts::input;
using texts::layer;
using texts::sequential;

std::string dense_text(const std::string& name, int units, const std::string& more = "") {
  return layer("Dense", name, R"("trainable": true, "units": )" + std::to_string(units) + more);
}

/// Each kernel starts with its place among them, from 1.
class kernels {
 public:
  explicit kernels(const std::vector<std::pair<std::string, tenon::extents>>& shapes) {
    std::map<std::string, floats> all;
    for (const auto& [name, extents] : shapes) {
      floats& kernel = all[name] = floats(extents);
      kernel[0] = static_cast<float>(all.size());
    }
    tenon::params::save(path_, all);
  }

  [[nodiscard]] tenon::keras::read_options options() const { return {.weights = path_}; }

 private:
  testing::scratch_folder folder_;
  std::filesystem::path path_ = folder_ / "kernels.safetensors";
};

TEST_CASE("the shapes of its weights choose among the sizes of a layer") {
  const kernels file({{"a/kernel", {3, 2}}, {"b/kernel", {4, 4}}, {"c/kernel", {4, 2}}});
  const auto model = tenon::keras::parse<sized>(
      sequential({input(), dense_text("a", 2), dense_text("b", 4), dense_text("c", 2)}), file.options());
  REQUIRE(model.layers.size() == 3);
  CHECK(std::get<dense<3, 2>>(model.layers[0]).kernel[0][0] == 1);
  CHECK(std::get<dense<4, 4>>(model.layers[1]).kernel[0][0] == 2);
  CHECK(std::get<dense<4, 2>>(model.layers[2]).kernel[0][0] == 3);
}

TEST_CASE("each layer inside a wrapper gets its own size") {
  const kernels file({{"both/there/kernel", {3, 2}}, {"both/back/kernel", {4, 2}}});
  const std::string both =
      layer("Bidirectional", "both",
            R"("layer": )" + dense_text("there", 2) + R"(, "backward_layer": )" + dense_text("back", 2));
  const auto model = tenon::keras::parse<sized>(sequential({input(), both}), file.options());
  const auto& read = std::get<bidirectional>(model.layers.at(0));
  CHECK(std::get<dense<3, 2>>(read.layer).kernel[0][0] == 1);
  CHECK(std::get<dense<4, 2>>(read.backward_layer).kernel[0][0] == 2);
}

TEST_CASE("without weights the settings choose, and a size that no class has is an error") {
  const std::string text = sequential({input(), dense_text("a", 2)});
  CHECK(tenon::keras::parse<sized>(text, {.skip_weights = true}).layers.at(0).index() == 1);
  const kernels file({{"a/kernel", {5, 2}}});
  const tenon::error failure =
      testing::error_of([&] { return tenon::keras::parse<sized>(text, file.options()); });
  CHECK(failure.code() == tenon::errc::shape_mismatch);
  CHECK(testing::contains(failure.what(), "[4, 2]"));
  CHECK(testing::message_of([&] {
          return tenon::keras::parse<sized>(sequential({input(), dense_text("a", 7)}), file.options());
        }) == "a.config: other units");
}

#ifdef __cpp_rtti
tenon::keras::factory<base> classes() {
  tenon::keras::factory<base> all;
  all.add<tenon::registry<virtual_dense>>().add<wrapper>();
  return all;
}

TEST_CASE("a factory's layers get their weights and Keras's defaults, also inside a wrapper") {
  const kernels file({{"a/kernel", {2, 2}}, {"each/kernel", {2, 3}}});
  const std::string each = layer("TimeDistributed", "each", R"("layer": )" + dense_text("step", 3));
  const auto model =
      tenon::keras::parse(sequential({input(), dense_text("a", 2), each}), classes(), file.options());
  REQUIRE(model.layers.size() == 2);
  CHECK(model.layers[0]->first_weight() == 1);
  CHECK(model.layers[1]->first_weight() == 2);
  CHECK(model.layer_names[model.calls.at(1).layer] == "each");
}

TEST_CASE("a factory's errors are those of a registry") {
  const auto refusal = [](const std::string& one) {
    return testing::message_of([&] { return tenon::keras::parse(sequential({input(), one}), classes()); });
  };
  CHECK(testing::contains(refusal(layer("Dence", "a")), R"(unknown class "Dence", in a)"));
  CHECK(testing::contains(refusal(dense_text("a", 2, R"(, "groups": 2)")), R"(unknown field "groups")"));
  CHECK(testing::contains(refusal(dense_text("a", 2)), R"(its layers need "a/kernel")"));
}

TEST_CASE("a factory's classes may be named beside their settings") {
  tenon::factory<shape> shapes;
  shapes.add<circle>();
  const tenon::config text = tenon::json::parse(R"({"kind": "circle", "radius": 2})");
  CHECK(shapes.to_config(*shapes.from_config(text)) == text);
  CHECK(shapes.to_config(*shapes.from_config(tenon::json::parse(R"({"radius": 2})"))) == text);
}
#endif

}  // namespace keras_classes
