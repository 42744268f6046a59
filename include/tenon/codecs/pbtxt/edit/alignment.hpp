#pragma once

// Laying two lists side by side, with no item out of order.

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <vector>

namespace tenon::detail::pbtxt {

/// For each item of the new list, its position in the old one, or `new_item`.
using origins = std::vector<std::size_t>;
inline constexpr std::size_t new_item = ~std::size_t{0};

/// Gives the pairs whose worths have the greatest sum. `worths(to)` has those of new item `to` with each old
/// item, from 0 to 1. In a tie, the longest unbroken runs of pairs win, and then the earliest.
///
/// It takes time and memory in proportion to the product of the lengths.
template <std::invocable<std::size_t> Worths>
origins aligned(std::size_t olds, std::size_t news, const Worths& worths) {
  constexpr double run_bonus = 1.0 / 8192;
  /// The best first step for the rest of both lists.
  struct step {
    bool pairs : 1;
    bool pairs_in_run : 1;  ///< The same where the items before were paired.
    bool skips_old : 1;     ///< If it does not pair.
  };
  struct sums {
    double alone = 0;
    double in_run = 0;
  };
  std::vector<step> steps(olds * news);
  std::vector<sums> row(olds + 1);
  std::vector<sums> next_row(olds + 1);
  for (std::size_t to = news; to-- > 0; row.swap(next_row)) {
    const std::vector<double> worth = worths(to);
    for (std::size_t from = olds; from-- > 0;) {
      const double paired = worth[from] + next_row[from + 1].in_run;
      const double skipped = std::max(row[from + 1].alone, next_row[from].alone);
      row[from] = {std::max(paired, skipped), std::max(paired + run_bonus, skipped)};
      steps[to * olds + from] = {paired >= skipped, paired + run_bonus >= skipped,
                                 row[from + 1].alone >= next_row[from].alone};
    }
  }
  origins found(news, new_item);
  bool in_run = false;
  for (std::size_t from = 0, to = 0; from < olds && to < news;) {
    const step best = steps[to * olds + from];
    in_run = in_run ? best.pairs_in_run : best.pairs;
    if (in_run) {
      found[to++] = from++;
    } else {
      ++(best.skips_old ? from : to);
    }
  }
  return found;
}

}  // namespace tenon::detail::pbtxt
