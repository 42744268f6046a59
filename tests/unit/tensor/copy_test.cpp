#include <tenon/tensor.hpp>
#include <tenon/tensor/cast.hpp>

#include <support/testing.hpp>

#include <algorithm>
#include <array>
#include <complex>
#include <cstdint>
#include <limits>
#include <numeric>
#include <random>
#include <string>
#include <type_traits>
#include <vector>

namespace {

using tenon::any_tensor;
using tenon::dtype;
using tenon::extents;
using tenon::memory_order;
using tenon::tensor;
using testing::message_of;

constexpr tenon::copy_options lossy{.allow_lossy = true};

any_tensor converted(const auto& from, dtype type) {
  const tenon::stored_view source = tenon::detail::source_of(from);
  any_tensor result(type, source.shape);
  tenon::detail::copy_elements(source, {result.data(), type, source.shape});
  return result;
}

template <class Wide>
void store_nearest(const std::vector<Wide>& values, any_tensor& to) {
  tenon::detail::visit_scalar(to.dtype(), [&]<class To>(To) {
    std::transform(values.begin(), values.end(), static_cast<To*>(to.data()),
                   &tenon::detail::nearest<To, Wide>);
  });
}

any_tensor converted_directly(const any_tensor& from, dtype type) {
  any_tensor result(type, from.shape());
  tenon::detail::visit_scalar(from.dtype(), [&]<class From>(From) {
    using wide = std::conditional_t<std::is_integral_v<From>,
                                    std::conditional_t<std::is_signed_v<From>, std::int64_t, std::uint64_t>,
                                    std::conditional_t<sizeof(From) == 8, double, float>>;
    const auto* const first = static_cast<const From*>(from.data());
    const std::vector<wide> values(first, first + from.size());
    store_nearest(values, result);
  });
  return result;
}

std::vector<dtype> numeric_dtypes() {
  std::vector<dtype> types;
  for (int i = 0; i <= static_cast<int>(dtype::complex128); ++i) types.push_back(static_cast<dtype>(i));
  return types;
}

/// Reads one element from the bytes of a file, placed where no number is aligned.
template <class T>
T from_file(dtype type, std::endian byte_order, const std::vector<std::uint8_t>& bytes) {
  std::vector<std::uint8_t> file(bytes.size() + 1);
  std::ranges::copy(bytes, file.begin() + 1);
  T value{};
  tenon::detail::copy_elements(
      tenon::detail::placed_at(&file[1], {.dtype = type, .shape = {}, .byte_order = byte_order}),
      {&value, tenon::dtype_of<T>});
  return value;
}

/// Each element holds its own row-major offset.
template <class T>
tensor<T> numbered(const extents& shape, memory_order order) {
  tensor<T> result(shape, order);
  std::vector<std::size_t> index(shape.size());
  for (std::size_t offset = 0; offset < result.size(); ++offset) {
    result.at(index) = static_cast<T>(offset);
    for (std::size_t axis = shape.size(); axis-- > 0;) {
      index[axis] = (index[axis] + 1) % shape[axis];
      if (index[axis] != 0) break;
    }
  }
  return result;
}

}  // namespace

TEST_CASE("every numeric dtype converts to every other") {
  std::vector<double> values(300);  // More than one block.
  std::iota(values.begin(), values.end(), 0.0);
  for (double& value : values) value = std::min(value, 127.0);
  std::vector<double> truths(values.size(), 1);
  truths[0] = 0;
  for (const dtype from : numeric_dtypes()) {
    for (const dtype to : numeric_dtypes()) {
      INFO(name_of(from), " to ", name_of(to));
      std::vector<double> back;
      tenon::copy(converted(converted(values, from), to), back, lossy);
      CHECK(back == (from == dtype::boolean || to == dtype::boolean ? truths : values));
    }
  }
}

TEST_CASE("a conversion by way of other dtypes rounds and clamps as a direct one does") {
  // Each 64-bit integer lies just past a tie of a narrower float, so rounding it twice would go the other
  // way.
  const std::array<any_tensor, 3> hard{
      converted(std::array{-1e300, -0x1p63, -129.5, -0.5, -0.0, 1e-40, 1e-300, 0.5, 1.5, 2.5, 254.5, 65535.5,
                           0x1p32, 0x1p63, 0x1p64, 1 + 0x1p-8 + 0x1p-40, 1 + 0x1p-11 + 0x1p-40,
                           std::numeric_limits<double>::quiet_NaN()},
                dtype::float64),
      converted(std::array<std::int64_t, 5>{INT64_MIN, -1, 256, 0x4040'0000'0000'0001, 0x4000'0040'0000'0001},
                dtype::int64),
      converted(std::array<std::uint64_t, 3>{UINT64_MAX, 0x8080'0000'0000'0001, 0x8000'0080'0000'0001},
                dtype::uint64)};
  for (const dtype from : numeric_dtypes()) {
    for (const dtype to : numeric_dtypes()) {
      if (tenon::detail::scalar_of(from) != from || tenon::detail::scalar_of(to) != to || from == to)
        continue;
      INFO(name_of(from), " to ", name_of(to));
      for (const any_tensor& values : hard) {
        const any_tensor input = converted(values, from);
        CHECK(converted(input, to) == converted_directly(input, to));
      }
    }
  }
}

TEST_CASE("a conversion is called lossless exactly when hard values survive it") {
  const std::vector<std::complex<double>> hard{-1e300, 1e300, 0x1p100, 1 / 3.0, 2, -1, {0, 1}};
  for (const dtype from : numeric_dtypes()) {
    for (const dtype to : numeric_dtypes()) {
      INFO(name_of(from), " to ", name_of(to));
      // The neighbour of the greatest integer, since clamping would restore that one.
      const any_tensor odd = converted(std::array{126, 253, 32765, 65533, 2147483645}, from);
      const any_tensor long_odd = converted(std::array{(std::int64_t{1} << 62) + 1}, from);
      const auto survives = [&](const any_tensor& original) {
        return converted(converted(original, to), from) == original;
      };
      CHECK(tenon::is_lossless(from, to) ==
            (survives(converted(hard, from)) && survives(odd) && survives(long_odd)));
    }
  }
}

TEST_CASE("a lossy conversion must be asked for") {
  const std::vector<double> values{2.5, -1, 1e9};
  std::vector<std::uint8_t> bytes;
  CHECK(message_of([&] { tenon::copy(values, bytes); }) ==
        "converting float64 to uint8 can lose information; set .allow_lossy = true to allow it");
  CHECK(bytes.empty());
  tenon::copy(values, bytes, lossy);
  CHECK(bytes == std::vector<std::uint8_t>{2, 0, 255});
}

TEST_CASE("nothing converts to strings or to packed dtypes") {
  any_tensor packed(dtype::float4_e2m1, {2, 2});
  static_cast<std::uint8_t*>(packed.data())[1] = 0x5a;
  CHECK(converted(packed, dtype::float4_e2m1) == packed);
  CHECK(message_of([&] { converted(any_tensor(dtype::float32, {2}), dtype::float4_e2m1); }) ==
        "cannot convert float32 to float4_e2m1");
  CHECK(message_of([&] { tenon::copy(tensor<int>(), tensor<std::string>(), lossy); }) ==
        "cannot convert int32 to string");
  any_tensor by_columns(dtype::float32, {0}, memory_order::column_major);
  CHECK(testing::error_of([&] { tenon::copy(packed, by_columns); }).code() == tenon::errc::unsupported);
}

TEST_CASE("a file's numbers may be unaligned and of either byte order") {
  using enum std::endian;
  CHECK(from_file<float>(dtype::float32, little, {0, 0, 0xc0, 0x3f}) == 1.5F);
  CHECK(from_file<float>(dtype::float32, big, {0x3f, 0xc0, 0, 0}) == 1.5F);
  CHECK(from_file<double>(dtype::int16, big, {0xff, 0xfe}) == -2);
  CHECK(from_file<std::uint64_t>(dtype::uint64, big, {1, 2, 3, 4, 5, 6, 7, 8}) == 0x0102030405060708);
  CHECK(from_file<std::complex<double>>(dtype::complex64, big, {0x3f, 0xc0, 0, 0, 0xc0, 0, 0, 0}) ==
        std::complex<double>(1.5, -2));
  // The conversion with the most steps.
  CHECK(from_file<std::int16_t>(dtype::complex64, big, {0xc0, 0x60, 0, 0, 0x3f, 0xc0, 0, 0}) == -4);
}

TEST_CASE("any byte of a file but zero is true") {
  CHECK(std::bit_cast<std::uint8_t>(from_file<bool>(dtype::boolean, std::endian::little, {0xfe})) == 1);
  CHECK(from_file<int>(dtype::boolean, std::endian::little, {2}) == 1);
}

TEST_CASE("strings change memory order") {
  tensor<std::string> by_columns({0}, memory_order::column_major);
  tenon::copy(tensor<std::string>({2, 2}, {"a", "b", "c", "d"}), by_columns);
  CHECK(by_columns[1] == "c");
}

TEST_CASE("a copy onto itself is refused") {
  tensor<float> values({2});
  CHECK(testing::error_of([&] { tenon::copy(values, values); }).code() == tenon::errc::invalid_argument);
}

TEST_CASE("runs of any length are converted and put in place, between any two orders") {
  std::minstd_rand random(7);
  const auto any_order = [&] { return static_cast<memory_order>(random() % 2); };
  for (int trial = 0; trial < 200; ++trial) {
    extents shape;
    const std::size_t rank = random() % 5;
    while (shape.size() < rank) shape.push_back(1 + random() % (rank < 3 ? 80 : 7));
    const tensor<std::uint16_t> file = numbered<std::uint16_t>(shape, any_order());
    const tensor<double> expected = numbered<double>(shape, any_order());
    tensor<double> read(shape, expected.order());
    tensor<std::uint16_t> written(shape, file.order());
    for (std::size_t first = 0; first < file.size();) {
      const std::size_t count = 1 + random() % (file.size() - first);
      tenon::detail::scatter_run(tenon::detail::view_at(&file[first], dtype::uint16, {count}), file.order(),
                                 first, {read.data(), dtype::float64, shape, read.order()});
      tenon::detail::gather_run(tenon::detail::source_of(expected), first, count,
                                {.data = &written[first], .type = dtype::uint16, .order = file.order()});
      first += count;
    }
    INFO(tenon::detail::shape_text(shape));
    REQUIRE(std::ranges::equal(read, expected));
    REQUIRE(std::ranges::equal(written, file));
  }
}

TEST_CASE("a run of float16 converts to the same bits as each number does") {
  std::vector<tenon::float16> all(0x10003);
  for (std::size_t bits = 0; bits < all.size(); ++bits)
    all[bits] = tenon::float16::from_bits(static_cast<std::uint16_t>(bits));
  const std::vector<float> singly(all.begin(), all.end());
  tenon::any_tensor expected;
  tenon::copy(singly, expected);
  CHECK(converted(all, dtype::float32) == expected);
}

TEST_CASE_TEMPLATE("a matrix too large for the cache changes memory order, wherever it starts", T,
                   std::uint16_t, float) {
  tensor<T> by_rows({1056, 1003});
  std::iota(by_rows.begin(), by_rows.end(), T{});
  std::vector<T> memory(by_rows.size() + 3);
  const tenon::tensor_view<T> by_columns(&memory[3], by_rows.shape(), memory_order::column_major);
  tenon::copy(by_rows, by_columns);
  std::size_t wrong = 0;
  for (std::size_t i = 0; i < by_rows.size(); ++i)
    wrong += by_rows[i] == by_columns[i % 1003 * 1056 + i / 1003] ? 0U : 1U;
  CHECK(wrong == 0);
}
