#include <tenon/pbtxt.hpp>
#include <tenon/registry.hpp>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "support/testing.hpp"

namespace registry_test {

using tenon::config;
using tenon::errc;
namespace json = tenon::json;

struct zeros {
  static constexpr const char* class_name = "Zeros";
};

struct constant {
  static constexpr std::string_view class_name = "Constant";
  float value = 0;
};

struct dense {
  static constexpr std::string_view class_name = "Dense";
  static constexpr std::array class_aliases{"Linear"};
  int units = 0;
  tenon::registry<zeros, constant>::variant bias_initializer{};
};

class scale {
 public:
  static constexpr std::string_view class_name = "Scale";
  explicit scale(int factor) : factor_(factor) {}
  static scale from_config(const config& c) { return scale(tenon::get<int>(c, "by")); }
  [[nodiscard]] config get_config() const { return {{"by", factor_}}; }

 private:
  int factor_;
};

class pool {
 public:
  static constexpr std::string_view class_name = "Pool";
  struct settings {
    int size = 2;
  };
  explicit pool(settings given) : area_(given.size * given.size), settings_(given) {}
  [[nodiscard]] settings get_settings() const { return settings_; }
  [[nodiscard]] int area() const { return area_; }

 private:
  int area_;
  settings settings_;
};

struct wrapper;
// Its first class has no default constructor, so neither has the variant.
using layers = tenon::registry<scale, dense, pool, wrapper>;

struct wrapper {
  static constexpr std::string_view class_name = "Wrapper";
  std::unique_ptr<layers::variant> layer;
};

struct repeat;
using text_layers = tenon::registry<dense, pool, repeat>;

struct repeat {
  static constexpr std::string_view class_name = "Repeat";
  std::unique_ptr<text_layers::variant> layer;
};

struct network {
  std::vector<text_layers::variant> layer;
};

struct add_layer {
  static constexpr std::string_view class_name = "Add";
};

struct add_op {
  static constexpr std::string_view class_name = "keras.src.ops.numpy.Add";
};

struct shape {
  virtual ~shape() = default;
  [[nodiscard]] virtual int corners() const = 0;
};

struct polygon : shape {
  static constexpr std::string_view class_name = "Polygon";
  static constexpr std::array class_aliases{"NGon"};
  int sides = 3;
  [[nodiscard]] int corners() const override { return sides; }
};

#ifdef __cpp_rtti
struct doubled : shape {
  static constexpr std::string_view class_name = "Doubled";
  explicit doubled(std::unique_ptr<shape> given) : inner(std::move(given)) {}
  static doubled from_config(const config& c, const tenon::factory<shape>& shapes) {
    return doubled(shapes.from_config(tenon::get<config>(c, "inner")));
  }
  [[nodiscard]] config get_config(const tenon::factory<shape>& shapes) const {
    return {{"inner", shapes.to_config(*inner)}};
  }
  [[nodiscard]] int corners() const override { return 2 * inner->corners(); }
  std::unique_ptr<shape> inner;
};
#endif

struct circle : shape {
  static constexpr std::string_view class_name = "Circle";
  static circle from_config(const config&) { return {}; }
  [[nodiscard]] int corners() const override { return 0; }
};

}  // namespace registry_test

using namespace registry_test;

template <>
struct tenon::describe<polygon> {
  static constexpr std::tuple members{tenon::field<&polygon::sides>};
};

namespace {

layers::variant layer_of(std::string_view text) { return layers::from_config(json::parse(text)); }

std::string complaint(std::string_view text) {
  return testing::message_of([&] { return layer_of(text); });
}

#ifdef __cpp_rtti
tenon::factory<shape> shapes() {
  tenon::factory<shape> all;
  all.add<tenon::registry<polygon, doubled>>().add<circle>();
  return all;
}
#endif

}  // namespace

TEST_CASE("a registry lists its classes and finds them by any of their names") {
  static_assert(layers::size == 4 && layers::names()[2] == "Pool");
  CHECK(layers::index_of("Dense") == 1);
  CHECK(layers::index_of("Linear") == 1);
  CHECK(!layers::contains("dense"));
  CHECK(!layers::contains("Zzz"));
}

TEST_CASE("joined registries keep their order and hold a shared class once") {
  using both =
      tenon::joined<tenon::registry<zeros, dense>, tenon::registry<dense, pool>, tenon::registry<scale>>;
  CHECK(std::is_same_v<both, tenon::registry<zeros, dense, pool, scale>>);
}

TEST_CASE("an object read by an alias is written under its class name") {
  const layers::variant layer = layer_of(R"({"class_name": "Linear", "config": {"units": 3}})");
  CHECK(tenon::class_name_of(layer) == "Dense");
  CHECK(tenon::class_name_of(std::get<dense>(layer)) == "Dense");
  CHECK(
      layers::to_config(layer).dump() ==
      R"({"class_name":"Dense","config":{"units":3,"bias_initializer":{"class_name":"Zeros","config":{}}}})");
}

TEST_CASE("a class is built from its settings struct") {
  const layers::variant layer = layer_of(R"({"className": "Pool", "config": {"size": 3}})");
  CHECK(std::get<pool>(layer).area() == 9);
  CHECK(layers::to_config(layer)["config"] == config{{"size", 3}});
  CHECK(std::get<pool>(layer_of(R"({"class_name": "Pool"})")).area() == 4);
}

TEST_CASE("registered objects nest, with hooks and without a default constructor") {
  const config tagged = json::parse(R"({"class_name": "Wrapper", "config": {"layer":
      {"class_name": "Wrapper", "config": {"layer": {"class_name": "Scale", "config": {"by": 5}}}}}})");
  CHECK(layers::to_config(layers::from_config(tagged)) == tagged);
  using blank_first = tenon::registry<zeros, scale>;
  const config& innermost = tagged["config"]["layer"]["config"]["layer"];
  CHECK(blank_first::to_config(blank_first::from_config(innermost)) == innermost);
}

TEST_CASE("errors name the class or the path") {
  CHECK(complaint(R"({"class_name": "Dens"})") == R"(unknown class "Dens"; did you mean "Dense"?)");
  CHECK(complaint(R"({"config": {}})") == R"(expected the name of a class under "class_name")");
  CHECK(complaint("[]") == R"(expected an object with "class_name" and "config", found a list of 0)");
  CHECK(
      complaint(
          R"({"class_name": "Wrapper", "config": {"layer": {"class_name": "Scale", "config": {"by": 0.5}}}})") ==
      "config.layer.config.by: expected an integer, found 0.5");
}

TEST_CASE("a module or a registered name tells classes of one name apart") {
  const auto chosen = [](std::string_view text) {
    return tenon::registry<add_layer, add_op, zeros>::from_config(json::parse(text)).index();
  };
  CHECK(chosen(R"({"module": "keras.layers", "class_name": "Add"})") == 0);
  CHECK(chosen(R"({"module": "keras.src.ops.numpy", "class_name": "Add"})") == 1);
  CHECK(chosen(R"({"class_name": "Add", "registered_name": "Zeros"})") == 2);
  CHECK(chosen(R"({"class_name": "Custom>Zeros"})") == 2);
}

TEST_CASE("an operation of Keras 3 is not taken for the layer of its name") {
  const config tagged{{"module", "keras.src.ops.numpy"}, {"class_name", "Add"}};
  CHECK(testing::message_of([&] { return tenon::registry<add_layer>::from_config(tagged); }) ==
        R"(unknown class "keras.src.ops.numpy.Add")");
}

TEST_CASE("a network written as protobuf text is parsed straight into layers") {
  const auto parsed = tenon::pbtxt::parse<network>(R"(
      layer { Linear { units: 3 bias_initializer { Constant { value: 0.5 } } } }
      layer { Repeat { layer { Pool { size: 3 } } } })");
  const auto again = tenon::pbtxt::parse<network>(tenon::pbtxt::to_string(parsed));
  CHECK(std::get<constant>(std::get<dense>(again.layer.at(0)).bias_initializer).value == 0.5F);
  CHECK(std::get<pool>(*std::get<repeat>(again.layer.at(1)).layer).area() == 9);
}

#ifdef __cpp_rtti
TEST_CASE("a factory converts classes with virtual functions in both directions") {
  const config tagged = json::parse(
      R"({"class_name": "Doubled", "config": {"inner": {"class_name": "Polygon", "config": {"sides": 5}}}})");
  const std::unique_ptr<shape> made = shapes().from_config(tagged);
  CHECK(made->corners() == 10);
  CHECK(shapes().class_name_of(*made) == "Doubled");
  CHECK(shapes().to_config(*made) == tagged);
  CHECK(shapes().names() == std::vector<std::string_view>{"Polygon", "Doubled", "Circle"});
  CHECK(shapes().contains("NGon"));
}

TEST_CASE("a factory refuses a taken name, an unknown class and a bad setting") {
  CHECK(testing::error_of([] { shapes().add<circle>(); }).code() == errc::duplicate);
  CHECK(testing::message_of([] { return shapes().from_config({{"class_name", "Circel"}}); }) ==
        R"(unknown class "Circel"; did you mean "Circle"?)");
  const config bad = json::parse(R"({"class_name": "Polygon", "config": {"sides": "x"}})");
  CHECK(testing::error_of([&] { return shapes().from_config(bad); }).where().path == "config.sides");
}

TEST_CASE("a factory writes only classes that it has and that can be written") {
  CHECK(testing::error_of([] { return tenon::factory<shape>().to_config(circle()); }).code() ==
        errc::unknown_name);
  CHECK(testing::error_of([] { return shapes().to_config(circle()); }).code() == errc::unsupported);
}
#endif

namespace {

struct version_range {
  int first, last;
};

template <int First, int Last>
struct versioned {
  static constexpr std::string_view class_name = "Op";
  static constexpr version_range opsets{First, Last};
};

struct in_domain {
  static constexpr std::string_view class_name = "Op";
  static constexpr std::string_view domain = "com.example";
};

struct with_domain_field {
  static constexpr std::string_view class_name = "Other";
  std::string domain;
};

}  // namespace

TEST_CASE("classes may share a name in other domains or versions") {
  using shared = tenon::registry<with_domain_field, versioned<11, 20>, in_domain, versioned<1, 10>>;
  CHECK(shared::index_of("Op") == 1);
  CHECK(shared::names().size() == 4);
}
