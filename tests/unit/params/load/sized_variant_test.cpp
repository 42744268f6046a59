#include <tenon/params.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "support/testing.hpp"

namespace sized_variant {

template <std::size_t In, std::size_t Out>
struct dense {
  static constexpr std::string_view class_name = "Dense";
  std::string activation = "linear";
  std::array<std::array<float, Out>, In> kernel{};
};

struct other {
  static constexpr std::string_view class_name = "Other";
  tenon::tensor<float> kernel;
};

using layer = std::variant<dense<4, 4>, dense<4, 2>, dense<2, 4>, other>;

template <bool Square>
struct declared {
  tenon::stored_view kernel;
};

}  // namespace sized_variant

template <bool Square>
struct tenon::describe<sized_variant::declared<Square>> {
  static constexpr std::tuple fields{
      field<&sized_variant::declared<Square>::kernel>.shape("n", Square ? "n" : "m")};
  static constexpr std::array own_sizes{"n", "m"};
};

namespace sized_variant {

/// Each kernel starts with its place, from 1.
tenon::weight_file kernels(const testing::scratch_folder& folder, const std::vector<tenon::extents>& shapes) {
  std::vector<other> layers;
  for (const tenon::extents& shape : shapes) {
    layers.push_back({tenon::tensor<float>(shape)});
    layers.back().kernel[0] = static_cast<float>(layers.size());
  }
  tenon::params::save(folder / "kernels.safetensors", layers);
  return tenon::params::open(folder / "kernels.safetensors");
}

TEST_CASE("of alternatives that take the same entries, the shapes choose") {
  const testing::scratch_folder folder;
  std::vector<layer> layers;
  tenon::params::load(kernels(folder, {{2, 4}, {4, 4}, {4, 2}, {3, 3}}), layers);
  CHECK(std::get<dense<2, 4>>(layers.at(0)).kernel[0][0] == 1);
  CHECK(std::get<dense<4, 4>>(layers.at(1)).kernel[0][0] == 2);
  CHECK(std::get<dense<4, 2>>(layers.at(2)).kernel[0][0] == 3);
  CHECK(std::get<other>(layers.at(3)).kernel[0] == 4);
}

TEST_CASE("declared shapes choose too") {
  const testing::scratch_folder folder;
  std::vector<std::variant<declared<true>, declared<false>>> layers;
  const auto keep = tenon::params::bind(kernels(folder, {{2, 4}, {4, 4}}), layers);
  CHECK(layers.at(0).index() == 1);
  CHECK(layers.at(1).index() == 0);
}

TEST_CASE("a named class gives way only to another size of itself, and never loses a setting") {
  const testing::scratch_folder folder;
  const tenon::weight_file file = kernels(folder, {{4, 2}, {3, 3}});
  layer untouched;
  tenon::params::load(file, untouched, {.prefix = "0"});
  CHECK(untouched.index() == 1);

  layer configured = dense<4, 4>{.activation = "relu"};
  layer unlike;
  CHECK(testing::error_of([&] { return tenon::params::load(file, configured, {.prefix = "0"}); }).code() ==
        tenon::errc::shape_mismatch);
  CHECK(testing::error_of([&] { return tenon::params::load(file, unlike, {.prefix = "1"}); }).code() ==
        tenon::errc::shape_mismatch);
}

TEST_CASE("an alternative that would lose values is passed over") {
  const testing::scratch_folder folder;
  std::variant<tenon::tensor<std::int8_t>, tenon::tensor<float>> kernel;
  tenon::params::load(kernels(folder, {{2}}), kernel, {.prefix = "0.kernel"});
  CHECK(kernel.index() == 1);
}

}  // namespace sized_variant
