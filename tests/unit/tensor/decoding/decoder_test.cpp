#include <tenon/tensor.hpp>
#include <tenon/tensor/quantized/decoder.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <random>
#include <span>
#include <utility>
#include <vector>

#include "support/testing.hpp"

namespace {

using tenon::dtype;
using tenon::detail::packing;
using tenon::detail::quantized_part;
using tenon::detail::quantized_weight;

struct code_form {
  dtype type;
  unsigned bits;
  packing order = packing::low_first;
};

constexpr std::array<code_form, 14> code_forms{{
    {dtype::uint8, 2},
    {dtype::uint8, 3},
    {dtype::uint8, 5},
    {dtype::uint8, 8},
    {dtype::int8, 4},
    {dtype::int8, 8},
    {dtype::uint8, 4, packing::high_first},
    {dtype::uint8, 4, packing::evens_first},
    {dtype::uint8, 3, packing::down_columns},
    {dtype::uint8, 4, packing::down_columns},
    {dtype::float4_e2m1, 4},
    {dtype::float8_e4m3, 8},
    {dtype::float8_e5m2, 8},
    {dtype::int16, 16},
}};

/// Makes matrices with random parts. Every step of their formula is exact, so a fused multiply-add changes
/// nothing. Each part has a buffer of its own, for AddressSanitizer to guard.
class weight_maker {
 public:
  std::size_t below(std::size_t end) { return random_() % end; }

  tenon::stored_view make(const code_form& form, std::size_t rows, std::size_t columns) {
    quantized_weight weight{.shape = {rows, columns}};
    const bool down = form.order == packing::down_columns;
    const std::size_t row_bits = down ? columns * 32 : (columns + 7) / 8 * 8 * form.bits;
    weight.parts[quantized_weight::codes] = {
        .type = form.type,
        .bits = form.bits,
        .order = form.order,
        .increment = static_cast<unsigned>(below(2)),
        .axes = {{row_bits}, {down ? 32 : form.bits}},
        .bytes = random_bytes((down ? (rows * form.bits + 31) / 32 : rows) * row_bits / 8)};
    if (form.order == packing::high_first) weight.parts[quantized_weight::levels] = small_numbers({16}, {1});

    constexpr std::array<std::size_t, 5> sizes{1, 5, 16, 32, 1000};
    std::array<std::size_t, 2> shared{sizes[below(3)], sizes[below(5)]};
    std::array<std::size_t, 2> counts{(rows - 1) / shared[0] + 1, (columns - 1) / shared[1] + 1};
    if (below(3) == 0) {
      weight.group_axis = below(2);
      weight.group_count = counts[weight.group_axis] = 3;
      shared[weight.group_axis] = 1;
      weight.parts[quantized_weight::groups] = small_numbers({weight.shape[weight.group_axis]}, {1}, 3);
    } else if (below(2) == 0) {
      weight.parts[quantized_weight::scale_scales] = small_numbers({1, counts[1]}, {rows, 9 * shared[1]});
      weight.scale_offset = 1;
    }
    weight.parts[quantized_weight::scales] = small_numbers(counts, shared);
    if (below(2) == 0) weight.parts[quantized_weight::zeros] = small_numbers(counts, shared);
    if (below(2) == 0 && form.type != dtype::float8_e5m2)
      weight.parts[quantized_weight::offsets] = small_numbers(counts, shared);
    return tenon::detail::view_of(std::move(weight));
  }

  /// The same values, read from copies of just the bytes that they are said to need.
  tenon::stored_view from_copies(const tenon::stored_view& view) {
    const tenon::detail::part_bytes needed = tenon::detail::bytes_needed(view);
    tenon::detail::part_bytes copies;
    for (std::size_t i = 0; i < needed.size(); ++i)
      copies[i] = buffers_.emplace_back(needed[i].begin(), needed[i].end());
    return tenon::detail::reading_from(view, needed, copies);
  }

 private:
  std::span<const std::byte> random_bytes(std::size_t count, std::size_t end = 256) {
    std::vector<std::byte>& bytes = buffers_.emplace_back(count);
    for (std::byte& each : bytes) each = static_cast<std::byte>(below(end));
    return bytes;
  }

  quantized_part small_numbers(const tenon::extents& counts, const tenon::extents& shared,
                               std::size_t end = 8) {
    return tenon::detail::dense_part(dtype::uint8, random_bytes(tenon::detail::element_count(counts), end),
                                     counts, shared);
  }

  std::mt19937 random_{29};  // NOLINT(cert-msc51-cpp): the test must repeat.
  std::deque<std::vector<std::byte>> buffers_;
};

tenon::tensor<float> decoded_plainly(const tenon::stored_view& whole) {
  tenon::tensor<float> values(whole.shape);
  tenon::detail::quantized_decoder(*whole.parts.weight, false)(0, values.size(), values.data());
  return values;
}

bool is_same_float(float a, float b) {
  using single = tenon::detail::ieee<float>;
  return std::bit_cast<std::uint32_t>(a) == std::bit_cast<std::uint32_t>(b) ||
         (single::is_nan(a) && single::is_nan(b));
}

/// How many values of `part` differ from those of `whole` that start at `row` and `column`.
template <class T>
std::size_t differences(const tenon::tensor<T>& part, const tenon::tensor<float>& whole, std::size_t row,
                        std::size_t column) {
  const std::size_t rows = part.shape()[0];
  const std::size_t columns = part.shape()[1];
  const bool by_rows = part.order() == tenon::memory_order::row_major;
  const float* const first = whole.data() + row * whole.shape()[1] + column;
  const std::size_t pitch = whole.shape()[1];
  std::size_t count = 0;
  for (std::size_t i = 0; i < rows; ++i) {
    for (std::size_t j = 0; j < columns; ++j) {
      const T found = part.data()[by_rows ? i * columns + j : j * rows + i];
      count += is_same_float(found, T(first[i * pitch + j])) ? 0U : 1U;
    }
  }
  return count;
}

}  // namespace

TEST_CASE("any slice of a weight, in either order, has the values that the plain code gives") {
  weight_maker maker;
  for (std::size_t round = 0; round < 280; ++round) {
    CAPTURE(round);
    const std::size_t rows = 1 + maker.below(40);
    const std::size_t columns = 1 + maker.below(round < 28 ? 1200 : 150);
    const tenon::stored_view whole = maker.make(code_forms[round % code_forms.size()], rows, columns);
    const tenon::tensor<float> expected = decoded_plainly(whole);
    const std::size_t row = maker.below(rows);
    const std::size_t column = maker.below(2) * maker.below(columns);
    const tenon::stored_view part =
        whole.slice(0, row, 1 + maker.below(rows - row)).slice(1, column, columns - column);
    for (const tenon::memory_order order :
         {tenon::memory_order::row_major, tenon::memory_order::column_major}) {
      tenon::tensor<float> values({0}, order);
      tenon::copy(maker.from_copies(part), values);
      REQUIRE(differences(values, expected, row, column) == 0);
    }
  }
}

TEST_CASE("a weight of many tiles decodes into the other order, as float and as bfloat16") {
  weight_maker maker;
  const tenon::stored_view whole = maker.make(code_forms[9], 1031, 1020);
  const tenon::tensor<float> expected = decoded_plainly(whole);
  tenon::tensor<float> wide({0}, tenon::memory_order::column_major);
  tenon::copy(whole, wide);
  CHECK(differences(wide, expected, 0, 0) == 0);
  tenon::tensor<tenon::bfloat16> narrow({0}, tenon::memory_order::column_major);
  tenon::copy(whole, narrow, {.allow_lossy = true});
  CHECK(differences(narrow, expected, 0, 0) == 0);
}
