#include <tenon/cli/diff/difference.hpp>
#include <tenon/cli/scan/moments.hpp>

#include <support/testing.hpp>

#include <cstddef>
#include <limits>
#include <random>
#include <span>
#include <vector>

namespace {

/// Several vector runs and a rest, with zeros, and for odd seeds a NaN and an infinity.
std::vector<float> random_floats(unsigned seed, float mean) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(mean, 1);
  std::vector<float> values(40 * vector_run + 77);
  for (float& value : values) value = mean == 0 && random() % 100 == 0 ? 0 : normal(random);
  if (seed % 2 != 0) {
    values[random() % values.size()] = std::numeric_limits<float>::quiet_NaN();
    values[random() % values.size()] = -std::numeric_limits<float>::infinity();
  }
  return values;
}

doctest::Approx close_to(double number) { return doctest::Approx(number).epsilon(1e-10); }

}  // namespace

TEST_CASE("the vector code finds the moments that the plain code does") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const std::vector<float> values = random_floats(seed, seed < 4 ? 0 : 1e6F);
    const moments plain = plain_moments_of(std::span(values));
    const moments fast = moments_of(values);
    CHECK(fast.finite == plain.finite);
    CHECK(fast.nans == seed % 2);
    CHECK(fast.infinities == seed % 2);
    CHECK(fast.min == plain.min);
    CHECK(fast.max == plain.max);
    CHECK(fast.mean == close_to(plain.mean));
    CHECK(fast.deviation() == close_to(plain.deviation()));
  }
}

TEST_CASE("the vector code finds the difference that the plain code does") {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const std::vector<float> a = random_floats(seed, 0);
    std::vector<float> b = random_floats(seed / 2 + 100, 0);
    for (std::size_t i = 0; i < b.size(); i += 3) b[i] = a[i];
    const piece whole{{0}, {a.size()}};
    const tolerance allowed{.absolute = 0.5, .relative = 0.25};
    difference plain;
    difference fast;
    difference_meter(allowed, plain).add_plainly<float, float>(a, b, whole);
    difference_meter(allowed, fast).add<float, float>(a, b, whole);
    CHECK(fast.differing == plain.differing);
    CHECK(fast.beyond_tolerance == plain.beyond_tolerance);
    CHECK(fast.absolute.error == plain.absolute.error);
    CHECK(fast.absolute.at == plain.absolute.at);
    CHECK(fast.relative.error == plain.relative.error);
    CHECK(fast.relative.at == plain.relative.at);
    CHECK(fast.cosine() == close_to(plain.cosine()));
  }
}
