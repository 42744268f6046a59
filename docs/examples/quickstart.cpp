// A network in protobuf text becomes our own layers, takes its weights in our own tensors, runs, and is
// saved.

#include <tenon/pad.hpp>
#include <tenon/params.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/registry.hpp>

#include <filesystem>
#include <iostream>
#include <numeric>
#include <span>
#include <variant>
#include <vector>

struct series {
  std::vector<float> samples;
};

template <>
struct tenon::tensor_traits<series> {
  static auto* data(auto& t) { return t.samples.data(); }
  static std::array<std::size_t, 1> shape(const series& t) { return {t.samples.size()}; }
  static bool accepts(const series& /*t*/, std::span<const std::size_t> shape) { return shape.size() == 1; }
  static void resize(series& t, std::span<const std::size_t> shape) { t.samples.resize(shape[0]); }
};

struct pad_layer {
  static constexpr std::string_view class_name = "Pad";
  int width = 0;  // Settings come from the text,
  bool mirror = false;

  series operator()(const series& x) const {
    series y;
    const auto mode = mirror ? tenon::pad_mode::reflection : tenon::pad_mode::edge;
    tenon::pad_into(x, y, {.begin = {width}, .end = {width}, .mode = mode});
    return y;
  }
};

struct filter_layer {
  static constexpr std::string_view class_name = "Filter";
  float gain = 1;
  series kernel;  // and tensors from the parameter file.

  series operator()(const series& x) const {
    series y;
    for (auto window = x.samples.begin(); x.samples.end() - window >= std::ssize(kernel.samples); ++window) {
      y.samples.push_back(gain *
                          std::inner_product(kernel.samples.begin(), kernel.samples.end(), window, 0.0F));
    }
    return y;
  }
};

using layers = tenon::registry<pad_layer, filter_layer>;

struct network {
  std::string name;
  std::vector<layers::variant> layer;
};

// Run from the top of the project, with an optional folder to save in.
int main(int count, char** arguments) try {
  const std::filesystem::path models = "docs/examples/models";
  const std::filesystem::path saved = count > 1 ? arguments[1] : "build";
  auto net = tenon::pbtxt::read<network>(models / "smoother.pbtxt");
  tenon::params::load(models / "smoother.dynet", net);

  series x{{0, 0, 4, 8, 8, 8}};
  for (const auto& layer : net.layer) x = std::visit([&](const auto& run) { return run(x); }, layer);
  std::cout << net.name << " gives";
  for (const float sample : x.samples) std::cout << ' ' << sample;

  tenon::json::write(saved / "smoother.json", net);
  tenon::params::save(saved / "smoother.safetensors", net);
  std::cout << "\nsaved smoother.json and smoother.safetensors in " << saved.string() << '\n';
} catch (const tenon::error& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}
