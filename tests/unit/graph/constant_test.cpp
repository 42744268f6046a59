#include <tenon/graph.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <string>
#include <vector>

#include "support/testing.hpp"

using namespace std::string_literals;
using enum tenon::data_type;

namespace {

tenon::tensor_shape_proto shape(const std::vector<std::int64_t>& sizes) {
  tenon::tensor_shape_proto result;
  for (const std::int64_t size : sizes) result.dim.push_back({size});
  return result;
}

template <class T>
std::vector<T> values(const tenon::tensor_proto& constant, const tenon::constant_options& options = {}) {
  std::vector<T> result;
  tenon::read_constant(constant, result, options);
  return result;
}

template <class T = float>
tenon::error failure(const tenon::tensor_proto& constant) {
  return testing::error_of([&] { return values<T>(constant); });
}

}  // namespace

TEST_CASE("tensor_content is little-endian and row-major") {
  const tenon::tensor_proto constant{
      .dtype = DT_INT16, .tensor_shape = shape({2, 2}), .tensor_content = "\1\0\2\0\3\0\0\1"s};
  std::array<float, 4> memory{};
  tenon::read_constant(constant,
                       tenon::tensor_view<float>{memory.data(), {2, 2}, tenon::memory_order::column_major});
  CHECK(memory == std::array<float, 4>{1, 3, 2, 256});
}

TEST_CASE("the last value of a list repeats, in either memory order") {
  const tenon::tensor_proto constant{
      .dtype = DT_FLOAT, .tensor_shape = shape({2, 3}), .float_val = {1, 2, 7}};
  CHECK(values<float>(constant) == std::vector<float>{1, 2, 7, 7, 7, 7});
  std::array<double, 6> memory{};
  tenon::read_constant(constant,
                       tenon::tensor_view<double>{memory.data(), {2, 3}, tenon::memory_order::column_major});
  CHECK(memory == std::array<double, 6>{1, 7, 2, 7, 7, 7});
}

TEST_CASE("a constant with no values is zero, and one with no shape a scalar") {
  CHECK(values<int>({.dtype = DT_INT32, .tensor_shape = shape({3})}) == std::vector{0, 0, 0});
  CHECK(values<std::string>({.dtype = DT_STRING}) == std::vector{""s});
  CHECK(values<int>({.dtype = DT_INT32, .tensor_shape = shape({0, 5})}).empty());
}

TEST_CASE("half and bfloat16 values are stored as their bits") {
  CHECK(values<float>({.dtype = DT_HALF, .tensor_shape = shape({2}), .half_val = {0x3c00, 0xc100}}) ==
        std::vector{1.0F, -2.5F});
  CHECK(values<float>({.dtype = DT_BFLOAT16, .half_val = {0x4049}}) == std::vector{3.140625F});
}

TEST_CASE("each other type reads its own list") {
  CHECK(values<int>({.dtype = DT_BOOL, .tensor_shape = shape({2}), .bool_val = {false, true}}) ==
        std::vector{0, 1});
  CHECK(values<int>({.dtype = DT_QUINT8, .int_val = {200}}) == std::vector{200});
  CHECK(values<int>({.dtype = DT_INT8_REF, .int_val = {-5}}) == std::vector{-5});
  CHECK(values<std::uint64_t>({.dtype = DT_UINT64, .uint64_val = {~0ULL}})[0] == ~0ULL);
  CHECK(values<std::complex<float>>(
            {.dtype = DT_COMPLEX64, .tensor_shape = shape({2}), .scomplex_val = {1, 2}}) ==
        std::vector<std::complex<float>>{{1, 2}, {1, 2}});
}

TEST_CASE("strings come from their list or from lengths and bytes") {
  CHECK(values<std::string>({.dtype = DT_STRING, .tensor_shape = shape({3}), .string_val = {"a", "b"}}) ==
        std::vector{"a"s, "b"s, "b"s});
  CHECK(values<std::string>({.dtype = DT_STRING, .tensor_shape = shape({2}), .tensor_content = "\2\1xyz"}) ==
        std::vector{"xy"s, "z"s});
  CHECK(failure<std::string>({.dtype = DT_STRING, .tensor_shape = shape({2}), .tensor_content = "\2\7xyz"})
            .code() == tenon::errc::shape_mismatch);
}

TEST_CASE("a small constant that declares a huge shape is refused before allocating" *
          testing::needs_system{sizeof(std::size_t) == 8}) {
  const auto huge = shape({1'000'000, 1'000'000});
  CHECK(failure({.dtype = DT_FLOAT, .tensor_shape = huge, .tensor_content = "0123456789"}).message() ==
        "tensor_content of 10 bytes does not fit a float32 constant of shape [1000000, 1000000]");
  CHECK(testing::contains(failure({.dtype = DT_FLOAT, .tensor_shape = huge, .float_val = {1}}).message(),
                          "raise limits.constant_bytes"));
  const tenon::tensor_proto text{
      .dtype = DT_STRING, .tensor_shape = shape({1'000'000}), .string_val = {std::string(10'000, 'x')}};
  CHECK(failure<std::string>(text).code() == tenon::errc::limit);
}

TEST_CASE("values that contradict the shape or type are refused") {
  CHECK(failure({.dtype = DT_FLOAT, .float_val = {1, 2}}).code() == tenon::errc::shape_mismatch);
  CHECK(failure({.dtype = DT_FLOAT, .int_val = {1}}).code() == tenon::errc::type_mismatch);
  CHECK(failure({.dtype = DT_UINT8, .int_val = {300}}).code() == tenon::errc::out_of_range);
  CHECK(failure({.dtype = DT_FLOAT, .tensor_shape = shape({-1})}).code() == tenon::errc::out_of_range);
  CHECK(failure({.dtype = DT_RESOURCE}).message() == "a constant of type DT_RESOURCE cannot fill a tensor");
}

TEST_CASE("a lossy conversion must be asked for") {
  const tenon::tensor_proto constant{.dtype = DT_INT64, .int64_val = {7}};
  CHECK(failure<int>(constant).code() == tenon::errc::type_mismatch);
  CHECK(values<int>(constant, {.allow_lossy = true}) == std::vector{7});
}

TEST_CASE("the size of a constant counts its repeats") {
  CHECK(tenon::constant_size({.dtype = DT_HALF, .tensor_shape = shape({2, 3}), .half_val = {1}}) == 12);
  CHECK(tenon::constant_size({.dtype = DT_STRING, .tensor_shape = shape({3}), .string_val = {"a", "bc"}}) ==
        5);
}
