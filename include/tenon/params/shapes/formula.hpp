#pragma once

// Declared extents, with each name looked up.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

struct size_factor;

/// A sum of products, whose factors stand outermost first. Without any factor, it fits every extent.
using size_formula = std::span<const size_factor>;

struct size_factor {
  enum class source : std::uint8_t { number, model, object, definition };

  source from = source::number;
  bool starts_term = true;
  bool is_split = false;
  std::string_view name{};
  /// The number itself, the position of a model's size, or the position among an object's own.
  std::size_t value = 0;
  std::size_t level = 0;  ///< For an object's size: how many objects with sizes enclose that object.
  const std::vector<size_factor>* definition = nullptr;  ///< What `.where` gives for the name.
};

using shape_rule = std::vector<std::vector<size_factor>>;

/// A rule, at one place in a model.
struct declared_shape {
  const shape_rule* rule = nullptr;
  std::size_t object = 0;  ///< The innermost object around it that has sizes of its own; 0 for none.
};

inline constexpr std::size_t largest_size = std::numeric_limits<std::size_t>::max();

/// A result that would overflow becomes the largest size, which no tensor has.
inline std::size_t capped_sum(std::size_t a, std::size_t b) { return a + std::min(b, largest_size - a); }

/// Removes the first product from `formula`, and gives it.
inline size_formula take_term(size_formula& formula) {
  std::size_t length = 1;
  while (length < formula.size() && !formula[length].starts_term) ++length;
  const size_formula term = formula.first(length);
  formula = formula.subspan(length);
  return term;
}

/// A formula for each of `count` joined parts, or none if the formula does not say how they share the axis.
/// It says so with a term for each part, where a term such as `2*x` may stand for two.
inline std::vector<size_formula> terms_for_parts(size_formula whole, std::size_t count) {
  while (whole.size() == 1 && whole[0].definition != nullptr) whole = *whole[0].definition;
  for (const bool repeats : {false, true}) {
    std::vector<size_formula> terms;
    for (size_formula rest = whole; !rest.empty();) {
      const size_formula term = take_term(rest);
      if (repeats && term.size() > 1 && term[0].from == size_factor::source::number &&
          term[0].value <= count) {
        for (std::size_t i = 0; i < term[0].value; ++i) terms.push_back(term.subspan(1));
      } else {
        terms.push_back(term);
      }
    }
    if (terms.size() == count) return terms;
  }
  return {};
}

}  // namespace tenon::detail
