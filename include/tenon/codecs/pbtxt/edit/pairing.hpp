#pragma once

// Which items of a changed list were which of the old one. A struct does not know where it came from, so this
// goes by the items' printed texts, and among items that print alike by their neighbours.

#include <tenon/codecs/pbtxt/edit/alignment.hpp>
#include <tenon/codecs/pbtxt/edit/style.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

class list_pairing {
 public:
  list_pairing(const std::vector<std::string>& before, const std::vector<std::string>& after)
      : old_(before), new_(after), from_(after.size(), new_item), taken_(before.size()) {
    for (std::size_t from = 0; from < old_.size(); ++from) twins_[old_[from]].olds.push_back(from);
    for (std::size_t to = 0; to < new_.size(); ++to) twins_[new_[to]].news.push_back(to);
  }

  /// Tries the surest signs first.
  origins run() && {
    pair_unique();
    pair_runs(forward, true);
    std::vector<likeness> alike = likenesses();
    const origins expected = alignment(alike);
    for (std::size_t to = 0; to < new_.size(); ++to) {
      if (are_free_twins(expected[to], to)) pair(expected[to], to);
    }
    pair_runs(forward, false);
    pair_runs(backward, false);
    pair_twins_in_order();
    sort_likeliest_first(alike, expected);
    for (const likeness& one : alike) {
      if (one.share >= 0.5) pair(one.from, one.to);
    }
    pair_in_gaps(true);
    const gap_names gaps = name_gaps();
    for (const likeness& one : alike) {
      if (gaps.of_old[one.from] == gaps.of_new[one.to]) pair(one.from, one.to);
    }
    pair_in_gaps(false);
    return std::move(from_);
  }

 private:
  /// The positions of the items that have one text.
  struct twins {
    std::vector<std::size_t> olds, news;
  };

  /// Steps through a list. Adding the largest value subtracts 1, and a step off either end is out of range.
  static constexpr std::size_t forward = 1;
  static constexpr std::size_t backward = ~std::size_t{0};

  struct likeness {
    double share;  ///< How much of the old item the new one has, from 0 to 1.
    std::size_t from;
    std::size_t to;
  };

  /// An item's gap is named by the old position of the last paired item before it, plus 1.
  struct gap_names {
    std::vector<std::size_t> of_old, of_new;
  };

  void pair(std::size_t from, std::size_t to) {
    if (!are_free(from, to)) return;
    taken_[from] = true;
    from_[to] = from;
  }

  [[nodiscard]] bool are_free(std::size_t from, std::size_t to) const {
    return from < old_.size() && to < new_.size() && !taken_[from] && from_[to] == new_item;
  }

  [[nodiscard]] bool are_free_twins(std::size_t from, std::size_t to) const {
    return are_free(from, to) && old_[from] == new_[to];
  }

  void pair_unique() {
    for (const auto& [text, same] : twins_) {
      if (same.olds.size() == 1 && same.news.size() == 1) pair(same.olds[0], same.news[0]);
    }
  }

  /// Pairs the unchanged items that lie next to a paired one in both lists. That is surest where they reach
  /// as far as another.
  void pair_runs(std::size_t step, bool only_enclosed) {
    for (std::size_t start = 0; start < new_.size(); ++start) {
      if (from_[start] == new_item) continue;
      const auto origin = [&](std::size_t to) { return from_[start] + (to - start); };
      std::size_t end = start + step;
      while (are_free_twins(origin(end), end)) end += step;
      if (only_enclosed && (end >= new_.size() || from_[end] != origin(end))) continue;
      for (std::size_t to = start + step; to != end; to += step) pair(origin(to), to);
    }
  }

  void pair_twins_in_order() {
    for (const auto& [text, same] : twins_) {
      auto from = same.olds.begin();
      for (const std::size_t to : same.news) {
        while (from != same.olds.end() && taken_[*from]) ++from;
        if (from != same.olds.end()) pair(*from, to);
      }
    }
  }

  /// Where each item came from if none has moved. `alike` is in the order of the new list.
  [[nodiscard]] origins alignment(const std::vector<likeness>& alike) const {
    constexpr std::size_t most_pairs = std::size_t{1} << 24U;
    if (old_.size() > most_pairs / (new_.size() + 1)) return alignment_by_position();
    return aligned(old_.size(), new_.size(), [&](std::size_t to) {
      std::vector<double> worths(old_.size());
      auto one =
          std::partition_point(alike.begin(), alike.end(), [&](const likeness& x) { return x.to < to; });
      for (; one != alike.end() && one->to == to; ++one) {
        // Whole sixteenths add up without rounding, which would break ties at random.
        if (are_free(one->from, to)) worths[one->from] = static_cast<int>(one->share * 8 + 0.25) / 16.0;
      }
      for (const std::size_t from : twins_.at(new_[to]).olds) {
        if (from_[to] == from || are_free(from, to)) worths[from] = 1;
      }
      return worths;
    });
  }

  /// For long lists. The unchanged end counts its positions from the back, and the rest from the front.
  [[nodiscard]] origins alignment_by_position() const {
    origins found(new_.size());
    std::iota(found.begin(), found.end(), std::size_t{0});
    const auto same_start = static_cast<std::size_t>(
        std::mismatch(old_.begin(), old_.end(), new_.begin(), new_.end()).first - old_.begin());
    std::size_t from = old_.size();
    std::size_t to = new_.size();
    while (std::min(from, to) > same_start && old_[from - 1] == new_[to - 1]) found[--to] = --from;
    for (std::size_t i = from; i < to; ++i) found[i] = new_item;
    return found;
  }

  /// The distinct lines of a message that hold values.
  static std::vector<std::string_view> value_lines(std::string_view text) {
    std::vector<std::string_view> lines = lines_of(text);
    std::erase_if(lines, [](std::string_view line) { return !has_char(line, ':'); });
    std::sort(lines.begin(), lines.end());
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    return lines;
  }

  /// For the items that may have changed. A line weighs less the more items have it, so names count most.
  [[nodiscard]] std::vector<likeness> likenesses() const {
    constexpr std::size_t most_holders = 32;  // Commoner lines say little, and would take quadratic time.
    std::map<std::string_view, std::vector<std::size_t>> holders;
    for (std::size_t from = 0; from < old_.size(); ++from) {
      for (const std::string_view line : value_lines(old_[from])) holders[line].push_back(from);
    }
    std::vector<double> weights(old_.size());
    for (const auto& line : holders) {
      for (const std::size_t from : line.second) weights[from] += 1 / static_cast<double>(line.second.size());
    }
    std::vector<likeness> all;
    for (std::size_t to = 0; to < new_.size(); ++to) {
      const twins& same = twins_.at(new_[to]);
      if (from_[to] != new_item || same.news.size() <= same.olds.size()) continue;
      std::map<std::size_t, double> shared;
      for (const std::string_view line : value_lines(new_[to])) {
        const std::vector<std::size_t>& items = holders[line];
        if (items.size() > most_holders) continue;
        for (const std::size_t from : items) shared[from] += 1 / static_cast<double>(items.size());
      }
      for (const auto& item : shared) all.push_back({item.second / weights[item.first], item.first, to});
    }
    return all;
  }

  static void sort_likeliest_first(std::vector<likeness>& all, const origins& expected) {
    const auto rank = [&](const likeness& one) {
      return std::tuple(-one.share, one.from != expected[one.to], one.to, one.from);
    };
    std::sort(all.begin(), all.end(),
              [&](const likeness& a, const likeness& b) { return rank(a) < rank(b); });
  }

  [[nodiscard]] gap_names name_gaps() const {
    gap_names gaps;
    for (std::size_t i = 0, name = 0; i < old_.size(); ++i) {
      if (taken_[i]) name = i + 1;
      gaps.of_old.push_back(name);
    }
    for (std::size_t i = 0, name = 0; i < new_.size(); ++i) {
      if (from_[i] != new_item) name = from_[i] + 1;
      gaps.of_new.push_back(name);
    }
    return gaps;
  }

  /// Items that follow the same paired item were changed in place. That is surest where neither list has more
  /// of them.
  void pair_in_gaps(bool only_as_many) {
    for (std::size_t to = 0; to < new_.size(); ++to) {
      if (from_[to] != new_item) continue;
      const std::size_t from = to == 0 ? 0 : from_[to - 1] + 1;
      std::size_t olds = 0;
      std::size_t news = 0;
      while (from + olds < old_.size() && !taken_[from + olds]) ++olds;
      while (to + news < new_.size() && from_[to + news] == new_item) ++news;
      for (std::size_t i = 0; i < std::min(olds, news) && (olds == news || !only_as_many); ++i)
        pair(from + i, to + i);
      to += news;
    }
  }

  const std::vector<std::string>& old_;
  const std::vector<std::string>& new_;
  std::map<std::string_view, twins> twins_;
  origins from_;
  std::vector<bool> taken_;
};

}  // namespace tenon::detail::pbtxt
