#include <tenon/base/compiler.hpp>
#include <tenon/base/plain_arithmetic.hpp>

#include <cstdint>
#include <limits>
#include <random>
#include <vector>

#include "support/testing.hpp"

namespace plain_arithmetic_test {

namespace detail = tenon::detail;

template <class Integer>
std::vector<Integer> near_the_ends() {
  using range = std::numeric_limits<Integer>;
  return {range::min(),         range::min() + 1, range::min() / 2, static_cast<Integer>(-1), 0, 1, 2,
          range::max() / 2 + 1, range::max()};
}

template <class A, class B, class Result>
void compare_with_builtins() {
  for (const A a : near_the_ends<A>()) {
    for (const B b : near_the_ends<B>()) {
      Result plain = 0;
      Result builtin = 0;
      REQUIRE(detail::plain::add_overflows(a, b, plain) == detail::add_overflows(a, b, builtin));
      REQUIRE(plain == builtin);
      REQUIRE(detail::plain::multiply_overflows(a, b, plain) == detail::multiply_overflows(a, b, builtin));
      REQUIRE(plain == builtin);
    }
  }
}

#ifdef TENON_GNU
TEST_CASE("plain arithmetic gives what the compiler's builtins do") {
  compare_with_builtins<std::int64_t, std::uint64_t, std::int64_t>();
  compare_with_builtins<std::uint64_t, std::uint64_t, std::int64_t>();
  compare_with_builtins<std::uint32_t, std::int32_t, std::int32_t>();
  std::mt19937_64 random(1);
  for (int i = 0; i < 1000; ++i) {
    const std::uint64_t a = random();
    const std::uint64_t b = random();
    REQUIRE(detail::plain::folded_product(a, b) == detail::folded_product(a, b));
    REQUIRE(detail::plain::reversed_bytes(a) == detail::reversed_bytes(a));
  }
}
#endif

}  // namespace plain_arithmetic_test
