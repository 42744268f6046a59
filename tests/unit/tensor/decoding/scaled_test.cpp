#include <tenon/tensor.hpp>
#include <tenon/tensor/quantized/views.hpp>
#include <tenon/weights.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "support/testing.hpp"

namespace {

using floats = std::vector<float>;

template <class T>
tenon::stored_view view_over(const std::vector<T>& elements, tenon::dtype type, const tenon::extents& shape,
                             const tenon::extents& strides = {}) {
  return tenon::detail::source_of(tenon::stored_view{
      .dtype = type, .shape = shape, .strides = strides, .bytes = std::as_bytes(std::span(elements))});
}

tenon::stored_view scaled(const tenon::stored_view& integers, tenon::quantization scaling) {
  scaling.dtype = integers.dtype;
  return tenon::detail::with_scales(integers, std::make_shared<tenon::quantization>(std::move(scaling)));
}

floats values_of(const tenon::stored_view& view) {
  floats values;
  tenon::copy(view, values);
  return values;
}

std::vector<std::int8_t> six_integers() { return {1, 2, 3, -4, 5, -128}; }

}  // namespace

TEST_CASE("one scale and zero point serve a whole tensor") {
  const auto integers = six_integers();
  const tenon::quantization scaling{.scales = {0.5F}, .zero_points = {1}};
  CHECK(values_of(scaled(view_over(integers, tenon::dtype::int8, {2, 3}), scaling)) ==
        floats{0, 0.5F, 1, -2.5F, 2, -64.5F});
  CHECK(values_of(scaled(view_over(integers, tenon::dtype::uint8, {2}, {5}), scaling)) == floats{0, 63.5F});
  CHECK(values_of(scaled(view_over(integers, tenon::dtype::int8, {}), scaling)) == floats{0});
  CHECK(values_of(scaled(view_over(integers, tenon::dtype::int8, {0, 3}), scaling)).empty());
  const std::vector<std::int32_t> wide{100001, -7};
  CHECK(values_of(scaled(view_over(wide, tenon::dtype::int32, {2}), scaling)) == floats{50000, -4});
}

TEST_CASE("scales may run along any axis, whatever the strides") {
  const auto integers = six_integers();
  const tenon::stored_view rows = view_over(integers, tenon::dtype::int8, {2, 3});
  CHECK(values_of(scaled(rows, {.scales = {1, 2}, .zero_points = {1, -1}})) == floats{0, 1, 2, -6, 12, -254});
  CHECK(values_of(scaled(rows, {.scales = {1, 2, 3}, .axis = 1})) == floats{1, 4, 9, -4, 10, -384});
  const tenon::stored_view columns = scaled(view_over(integers, tenon::dtype::int8, {3, 2}, {1, 3}),
                                            {.scales = {1, 2, 3}, .zero_points = {1}});
  CHECK(values_of(columns) == floats{0, -5, 2, 8, 6, -387});
  CHECK(values_of(columns.slice(0, 1, 2).slice(1, 1, 1)) == floats{8, -387});
  CHECK_FALSE(columns.contiguous());
}

TEST_CASE("packed integers may have a scale for each block") {
  const std::vector<std::uint8_t> packed{0x21, 0xf3, 0x87};  // 1, 2, 3, -1, 7, -8
  const tenon::stored_view view = scaled(view_over(packed, tenon::dtype::int4, {2, 3}),
                                         {.scales = {1, 2, 3, 4}, .axis = 1, .block_size = 2});
  CHECK(values_of(view) == floats{1, 2, 6, -3, 21, -32});
  CHECK(values_of(view.slice(0, 1, 1)) == floats{-3, 21, -32});
}

TEST_CASE("scales that do not fit the shape are refused") {
  const auto integers = six_integers();
  const tenon::stored_view rows = view_over(integers, tenon::dtype::int8, {2, 3});
  const auto problem = [&](const tenon::quantization& scaling) {
    return testing::message_of([&] { return scaled(rows, scaling); });
  };
  CHECK(problem({.scales = {1, 2, 3}}) == "the shape [2, 3] needs 2 scales along axis 0, and there are 3");
  CHECK(problem({.scales = {1, 2}, .axis = 2}) ==
        "there are 2 scales along axis 2, which the shape [2, 3] lacks");
  CHECK(problem({.scales = {1, 2}, .zero_points = {0, 0, 0}}) == "there are 2 scales, but 3 zero points");

  tenon::stored_view grown = scaled(rows, {.scales = {1}});
  grown.shape = {3, 3};
  CHECK(testing::error_of([&] { return values_of(grown); }).code() == tenon::errc::invalid_argument);
}

TEST_CASE("an entry with scales reads as floats, and is stored as integers") {
  const auto integers = six_integers();
  const auto scaling = std::make_shared<tenon::quantization>(tenon::quantization{.scales = {1, 2}});
  const tenon::weight_file file({{.name = "w", .shape = {2, 3}, .quantization = scaling}},
                                [&](const tenon::weight_entry&) { return std::span(integers); });
  floats values;
  file.read("w", values);
  CHECK(values == floats{1, 2, 3, -8, 10, -256});
  CHECK(file.stored("w").dtype == tenon::dtype::int8);
  CHECK(values_of(file.stored("w")) == floats{1, 2, 3, -4, 5, -128});
  CHECK(testing::error_of([&] { return file.view<float>("w"); }).code() == tenon::errc::unsupported);
}

// The values are those of the tables in the OCP Microscaling Formats specification, version 1.0.
TEST_CASE("float4 and float6 convert to floats") {
  const std::vector<std::uint8_t> nibbles{0x10, 0x32, 0x54, 0x76, 0xf9};
  const tenon::stored_view float4 = view_over(nibbles, tenon::dtype::float4_e2m1, {10});
  CHECK(values_of(float4) == floats{0, 0.5F, 1, 1.5F, 2, 3, 4, 6, -0.5F, -6});
  CHECK(values_of(view_over(nibbles, tenon::dtype::float4_e2m1, {3}, {3})) == floats{0, 1.5F, 4});

  const std::vector<std::uint8_t> sixes{0xc1, 0x87, 0xfc};  // 1, 31, 8, 63
  CHECK(values_of(view_over(sixes, tenon::dtype::float6_e2m3, {4})) == floats{0.125F, 7.5F, 1, -7.5F});
  CHECK(values_of(view_over(sixes, tenon::dtype::float6_e3m2, {4})) == floats{0.0625F, 28, 0.5F, -28});
  CHECK(values_of(view_over(sixes, tenon::dtype::float6_e3m2, {3})) == floats{0.0625F, 28, 0.5F});
  CHECK(tenon::is_lossless(tenon::dtype::float6_e2m3, tenon::dtype::bfloat16));
  CHECK_FALSE(tenon::is_lossless(tenon::dtype::float4_e2m1, tenon::dtype::int32));
}
