#include <tenon/pad.hpp>

#include <support/testing.hpp>

#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace {

using tenon::errc;
using tenon::pad_mode;
using testing::contains;
using testing::error_of;
using testing::message_of;
using ints = std::vector<int>;

constexpr auto column_major = tenon::memory_order::column_major;
constexpr auto huge = std::numeric_limits<std::ptrdiff_t>::max();

/// Pads `1 2 3`. The expected values are numpy.pad's.
ints padded(std::ptrdiff_t begin, std::ptrdiff_t end, pad_mode mode, bool relaxed = false) {
  ints output;
  tenon::pad_into(ints{1, 2, 3}, output, {.begin = {begin}, .end = {end}, .mode = mode, .relaxed = relaxed});
  return output;
}

template <class T>
T constant_as(tenon::pad_value value) {
  return tenon::pad(std::array<T, 1>{}, {.begin = {1}, .end = {0}, .value = value})[0];
}

struct rgb {
  std::uint8_t red, green, blue;
  friend bool operator==(const rgb&, const rgb&) = default;
};

}  // namespace

TEST_CASE("constant padding is zero by default") {
  CHECK(padded(2, 1, pad_mode::constant) == ints{0, 0, 1, 2, 3, 0});
}
TEST_CASE("edge padding repeats the border element") {
  CHECK(padded(2, 1, pad_mode::edge) == ints{1, 1, 1, 2, 3, 3});
}
TEST_CASE("reflection leaves out the border element") {
  CHECK(padded(2, 1, pad_mode::reflection) == ints{3, 2, 1, 2, 3, 2});
}
TEST_CASE("symmetric padding includes the border element") {
  CHECK(padded(3, 1, pad_mode::symmetric) == ints{3, 2, 1, 1, 2, 3, 3});
}
TEST_CASE("wrap continues from the other end") {
  CHECK(padded(4, 1, pad_mode::wrap) == ints{3, 1, 2, 3, 1, 2, 3, 1});
}

TEST_CASE("relaxed mirrors keep bouncing") {
  CHECK(padded(5, 0, pad_mode::reflection, true) == ints{2, 1, 2, 3, 2, 1, 2, 3});
  CHECK(padded(0, 5, pad_mode::symmetric, true) == ints{1, 2, 3, 3, 2, 1, 1, 2});
}

TEST_CASE("a negative width crops before the other side is padded") {
  CHECK(padded(-1, 2, pad_mode::reflection, true) == ints{2, 3, 2, 3});
  CHECK(padded(-4, 3, pad_mode::constant, true) == ints{0, 0});
  CHECK(padded(-1, -2, pad_mode::edge, true).empty());
}

TEST_CASE("what only WebNN forbids names the option that allows it") {
  CHECK(message_of([] { return padded(3, 0, pad_mode::reflection); }) ==
        "cannot pad axis 0 of shape [3] by 3 and 0 in reflection mode: a width is not less than the extent; "
        "set .relaxed = true to allow it");
  CHECK(contains(message_of([] { return padded(0, 4, pad_mode::symmetric); }), ".relaxed"));
  CHECK(contains(message_of([] { return padded(0, -1, pad_mode::edge); }), ".relaxed"));
#if PTRDIFF_MAX > INT32_MAX
  CHECK(contains(message_of([] { return padded(0, 1LL << 31, pad_mode::edge); }), ".relaxed"));
#endif
}

TEST_CASE("modes convert to and from their names") {
  CHECK(name_of(pad_mode::reflection) == "reflection");
  for (const char* name : {"constant", "edge", "reflection", "symmetric", "wrap"}) {
    CHECK(name_of(tenon::pad_mode_named(name).value()) == name);
  }
  CHECK_FALSE(tenon::pad_mode_named("reflect"));
}

TEST_CASE("the padded shape needs no data") {
  CHECK(tenon::padded_shape({2, 3}, {.begin = {1, 2}, .end = {0, 3}}) == tenon::extents{3, 8});
  CHECK(tenon::padded_shape({}, {}).empty());
}

TEST_CASE("each axis needs one width on each side") {
  CHECK(message_of([] { return tenon::padded_shape({2, 3}, {.begin = {1}, .end = {1, 1}}); }) ==
        "begin and end need one width for each axis of shape [2, 3], but are [1] and [1, 1]");
}

TEST_CASE("a size that overflows is an error") {
  CHECK(error_of([] { return padded(huge, huge, pad_mode::edge, true); }).code() == errc::limit);
  CHECK(error_of([] { return padded(huge / 2, 0, pad_mode::edge, true); }).code() == errc::limit);
  CHECK(error_of([] { return padded(-huge - 1, -huge - 1, pad_mode::edge, true); }).code() ==
        errc::invalid_argument);
  const tenon::pad_options wide{.begin = {1 << 30, 1 << 30, 1 << 30}, .end = {0, 0, 0}};
  CHECK(error_of([&] { return tenon::padded_shape({1, 1, 1}, wide); }).code() == errc::limit);
}

TEST_CASE("an empty axis takes a constant, but has nothing to mirror") {
  const tenon::tensor<int> empty({0, 1});
  tenon::pad_options how{.begin = {1, 0}, .end = {1, 0}, .value = 7};
  CHECK(tenon::pad(empty, how) == tenon::tensor<int>({2, 1}, {7, 7}));
  how.mode = pad_mode::reflection;
  CHECK(contains(message_of([&] { return tenon::pad(empty, how); }), "the axis is empty"));
}

TEST_CASE("a scalar is copied") {
  const tenon::tensor<int> scalar({}, {5});
  CHECK(tenon::pad(scalar, {}) == scalar);
}

TEST_CASE("an integer constant clamps, rounds half to even and takes NaN as 0") {
  CHECK(constant_as<std::uint8_t>(300) == 255);
  CHECK(constant_as<std::uint8_t>(-1) == 0);
  CHECK(constant_as<std::uint8_t>(2.5) == 2);
  CHECK(constant_as<std::int8_t>(-3.5F) == -4);
  CHECK(constant_as<std::int8_t>(127.5) == 127);
  CHECK(constant_as<int>(std::numeric_limits<double>::quiet_NaN()) == 0);
  CHECK(constant_as<std::int64_t>(1e19) == std::numeric_limits<std::int64_t>::max());
}

TEST_CASE("a 64-bit constant stays exact") {
  CHECK(constant_as<std::int64_t>(-9'007'199'254'740'993) == -9'007'199'254'740'993);
  CHECK(constant_as<std::uint64_t>(18'446'744'073'709'551'614U) == 18'446'744'073'709'551'614U);
}

TEST_CASE("a constant is cast to every kind of number") {
  CHECK(constant_as<tenon::float16>(65520).bits() == 0x7c00);
  CHECK(constant_as<std::complex<float>>(2) == std::complex<float>(2, 0));
  CHECK(constant_as<bool>(0.25));
  CHECK(constant_as<char>('x') == 'x');
  CHECK(constant_as<std::byte>(300) == std::byte{255});
  CHECK(constant_as<long double>(tenon::bfloat16(1.5)) == 1.5L);
}

TEST_CASE("any trivially copyable element is padded") {
  const std::vector<rgb> pixels{{1, 2, 3}, {4, 5, 6}};
  CHECK(tenon::pad(pixels, {.begin = {1}, .end = {0}, .mode = pad_mode::wrap})[0] == pixels[1]);
  CHECK(constant_as<rgb>(0) == rgb{0, 0, 0});
  CHECK(error_of([] { return constant_as<rgb>(1); }).code() == errc::type_mismatch);
}

TEST_CASE("a run-time dtype is kept, and must be the output's") {
  const tenon::any_tensor input(tenon::dtype::int16, {1});
  const tenon::pad_options how{.begin = {1}, .end = {0}, .value = -2};
  CHECK(tenon::pad(input, how).view<std::int16_t>()[0] == -2);
  CHECK(message_of([&] { tenon::pad_into(input, ints(), how); }) ==
        "cannot pad a tensor of dtype int16 into one of dtype int32");
  CHECK(error_of([&] { return tenon::pad(tenon::any_tensor(tenon::dtype::string, {1}), how); }).code() ==
        errc::unsupported);
}

TEST_CASE("indices are logical whatever the memory orders") {
  const tenon::tensor<int> input({2, 2}, {1, 3, 2, 4}, column_major);
  const tenon::pad_options how{.begin = {0, 1}, .end = {0, 0}};
  const auto by_rows = tenon::pad(input, how);
  CHECK(ints(by_rows.begin(), by_rows.end()) == ints{0, 1, 2, 0, 3, 4});
  ints by_columns(6);
  tenon::pad_into(input, tenon::tensor_view<int>{by_columns.data(), {2, 3}, column_major}, how);
  CHECK(by_columns == ints{0, 0, 1, 3, 2, 4});
}

TEST_CASE("an output that fits keeps its memory") {
  tenon::tensor<int> output({5});
  const int* const memory = output.data();
  tenon::pad_into(ints{1, 2, 3}, output, {.begin = {1}, .end = {1}});
  CHECK(output.data() == memory);
}

TEST_CASE("an output that cannot be resized must have the padded shape, and is else untouched") {
  const int input[1][2]{{1, 2}};
  int output[2][2]{{9, 9}, {9, 9}};
  CHECK(message_of([&] { tenon::pad_into(input, output, {.begin = {0, 1}, .end = {0, 1}}); }) ==
        "a tensor of shape [1, 4] does not fit a destination of shape [2, 2], which cannot be resized to it");
  CHECK(output[0][0] == 9);
  tenon::pad_into(input, output, {.begin = {1, 0}, .end = {0, 0}});
  CHECK(output[1][1] == 2);
}

TEST_CASE("overlap is refused before anything is resized or written") {
  ints values{1, 2, 3, 4, 5};
  const std::span all(values);
  const tenon::pad_options how{.begin = {1}, .end = {0}};
  CHECK(message_of([&] { tenon::pad_into(values, values, how); }) ==
        "the input and the output overlap in memory");
  CHECK(error_of([&] { tenon::pad_into(all.first(2), all.subspan(1, 3), how); }).code() ==
        errc::invalid_argument);
  CHECK(values == ints{1, 2, 3, 4, 5});
  tenon::pad_into(all.first(2), all.last(3), how);
  CHECK(values == ints{1, 2, 0, 1, 2});
}
