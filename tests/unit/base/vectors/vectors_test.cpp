// Each vector path is called directly, so that no case can pass by falling back to the plain one.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/blocks/format.ipp>
#include <tenon/tensor/copy/convert.ipp>
#include <tenon/tensor/copy/tile.hpp>
#include <tenon/tensor/copy/widen_halves.hpp>
#include <tenon/tensor/float16.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "support/testing.hpp"

namespace {

namespace detail = tenon::detail;

testing::needs_system needs_fast_vectors() { return {detail::has_fast_vectors()}; }

template <class T>
std::byte* bytes_of(std::vector<T>& items) {
  return reinterpret_cast<std::byte*>(items.data());
}

template <class Short>
std::vector<std::uint32_t> widened_singly(const std::vector<std::uint16_t>& codes) {
  std::vector<std::uint32_t> wide(codes.size());
  for (std::size_t i = 0; i < codes.size(); ++i) {
    const volatile std::uint16_t code = codes[i];  // Keeps the compiler from vectorizing this loop too.
    wide[i] = std::bit_cast<std::uint32_t>(static_cast<float>(Short::from_bits(code)));
  }
  return wide;
}

template <std::size_t Size>
void compare_transpositions(const detail::tile& from, std::size_t height, std::size_t width) {
  const std::size_t pitch = height * Size + 3;
  std::vector<std::byte> fast(width * pitch);
  std::vector<std::byte> plain(fast.size());
  detail::write_by_squares<Size>(from, height, width, {fast.data(), pitch, false});
  detail::write_singly<Size>(from, {0, height}, {0, width}, {plain.data(), pitch, false});
  INFO(height, " by ", width, " elements of ", Size, " bytes");
  REQUIRE((fast == plain));
}

}  // namespace

#ifdef __aarch64__
TEST_CASE("ARM64 takes the vector paths") { CHECK(detail::has_fast_vectors()); }
#endif

#ifdef TENON_VECTORS

TEST_CASE("the first marked byte is found, whichever others are marked") {
  for (unsigned pattern = 0; pattern < 0x10000; ++pattern) {
    detail::byte_vector marks{};
    for (unsigned i = 0; i < 16; ++i) marks[i] = (pattern >> i & 1U) != 0 ? -1 : 0;
    const detail::marked_bytes marked(marks);
    const unsigned first = marked.any() ? marked.first() : 32;
    REQUIRE(first == static_cast<unsigned>(std::countr_zero(pattern)));
  }
}

TEST_CASE("bytes are picked by their index, and a negative one gives zero" * needs_fast_vectors()) {
  const detail::byte_vector picks{15, 0, -1, 7, 7, -128, 8, 1, 2, 3, -16, 14, 13, 12, 4, 5};
  const detail::byte_vector picked = detail::picked_bytes(detail::vector_at("abcdefghijklmno\xff"), picks);
  CHECK_FALSE(detail::marked_bytes(picked != detail::vector_at("\377a\0hh\0ibcd\0onmef")).any());
}

TEST_CASE("every float16 but NaN widens by vectors to the same bits" * needs_fast_vectors()) {
  std::vector<std::uint16_t> codes;
  for (unsigned code = 0; code < 0x10000; ++code) {
    if ((code & 0x7fffU) <= 0x7c00) codes.push_back(static_cast<std::uint16_t>(code));
  }
  codes.resize(0x10000, 0x3c00);
  std::vector<std::uint32_t> wide(codes.size());
  CHECK(detail::widen_halves(bytes_of(codes), bytes_of(wide), codes.size()) == codes.size());
  CHECK((wide == widened_singly<tenon::float16>(codes)));
}

TEST_CASE("a signalling NaN keeps its bits in any lane" * needs_fast_vectors()) {
  for (std::size_t place = 0; place < 19; ++place) {
    std::vector<std::uint16_t> codes(19, 0x8001);
    codes[place] = 0xfc01;
    std::vector<std::uint32_t> wide(codes.size());
    detail::widen_float16(bytes_of(codes), bytes_of(wide), codes.size(), tenon::dtype::float16);
    CHECK(wide[place] == 0xff80'2000);
    CHECK((wide == widened_singly<tenon::float16>(codes)));
  }
}

#endif

TEST_CASE("a run of bfloat16 converts both ways as each number does") {
  std::vector<std::uint16_t> codes(0x10003);
  for (std::size_t i = 0; i < codes.size(); ++i) codes[i] = static_cast<std::uint16_t>(i);
  std::vector<std::uint32_t> wide(codes.size());
  detail::cast_each<tenon::bfloat16, float>(bytes_of(codes), bytes_of(wide), codes.size(),
                                            tenon::dtype::bfloat16);
  CHECK((wide == widened_singly<tenon::bfloat16>(codes)));

  for (const std::uint32_t dropped : {0U, 1U, 0x7fffU, 0x8000U, 0x8001U, 0xffffU}) {
    std::vector<std::uint16_t> singly(codes.size());
    for (std::size_t i = 0; i < wide.size(); ++i) {
      wide[i] = (wide[i] & 0xffff'0000U) | dropped;
      const volatile std::uint32_t bits = wide[i];
      singly[i] = tenon::bfloat16(std::bit_cast<float>(std::uint32_t{bits})).bits();
    }
    detail::cast_each<float, tenon::bfloat16>(bytes_of(wide), bytes_of(codes), codes.size(),
                                              tenon::dtype::float32);
    CAPTURE(dropped);
    CHECK((codes == singly));
  }
}

TEST_CASE("a tile is transposed by squares as it is one element at a time") {
  detail::tile from;
  std::mt19937 random(3);
  for (auto& row : from.rows) {
    for (std::byte& byte : row) byte = static_cast<std::byte>(random());
  }
  for (const std::size_t height : {1U, 4U, 8U, 13U, 64U}) {
    for (const std::size_t width : {3U, 4U, 8U, 23U, 128U}) {
      compare_transpositions<2>(from, height, width);
      compare_transpositions<4>(from, height, width);
    }
  }
}

// tests/unit/tensor/blocks/decode_test.cpp, which is also in this suite, holds them equal to the plain ones.
TEST_CASE("the five common block types have vector decoders" * needs_fast_vectors()) {
  using enum tenon::block_format;
  for (const tenon::block_format format : {q4_0, q8_0, q4_k, q5_k, q6_k})
    CHECK((detail::blocks::fast::decoder_for(format) != nullptr));
}
