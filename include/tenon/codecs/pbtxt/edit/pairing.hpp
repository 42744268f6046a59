#pragma once

// Which items of a changed list were which of the old one. A struct does not know where it came from, so this
// goes by the items' printed texts.

#include <tenon/codecs/pbtxt/edit/item_row.hpp>
#include <tenon/codecs/pbtxt/edit/style.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// For each item of the new list, its position in the old one, or `new_item`.
using origins = std::vector<std::size_t>;
inline constexpr std::size_t new_item = ~std::size_t{0};

class list_pairing {
 public:
  list_pairing(const std::vector<std::string>& before, const std::vector<std::string>& after)
      : old_(before), new_(after), from_(after.size(), new_item), taken_(before.size()) {}

  /// Tries the surest signs first.
  origins run() && {
    pair_unmoved();
    pair_equal();
    const std::vector<likeness> alike = likenesses();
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
    if (taken_[from] || from_[to] != new_item) return;
    taken_[from] = true;
    from_[to] = from;
  }

  void pair_unmoved() {
    const std::size_t shorter = std::min(old_.size(), new_.size());
    for (std::size_t i = 0; i < shorter && (old_[i] == new_[i] || old_.size() == new_.size()); ++i) {
      if (old_[i] == new_[i]) pair(i, i);
    }
    for (std::size_t i = 1; i <= shorter && old_[old_.size() - i] == new_[new_.size() - i]; ++i)
      pair(old_.size() - i, new_.size() - i);
  }

  void pair_equal() {
    std::map<std::string_view, std::vector<std::size_t>> waiting;
    for (std::size_t from = old_.size(); from-- > 0;) {
      if (!taken_[from]) waiting[old_[from]].push_back(from);
    }
    for (std::size_t to = 0; to < new_.size(); ++to) {
      const auto found = from_[to] == new_item ? waiting.find(new_[to]) : waiting.end();
      if (found == waiting.end() || found->second.empty()) continue;
      pair(found->second.back(), to);
      found->second.pop_back();
    }
  }

  /// The distinct lines of a message that hold values.
  static std::vector<std::string_view> value_lines(std::string_view text) {
    std::vector<std::string_view> lines = lines_of(text);
    std::erase_if(lines, [](std::string_view line) { return !has_char(line, ':'); });
    std::sort(lines.begin(), lines.end());
    lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
    return lines;
  }

  /// The likeliest pairs come first. A line weighs less the more items have it, so names count most.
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
      if (from_[to] != new_item) continue;
      std::map<std::size_t, double> shared;
      for (const std::string_view line : value_lines(new_[to])) {
        const std::vector<std::size_t>& items = holders[line];
        if (items.size() > most_holders) continue;
        for (const std::size_t from : items) shared[from] += 1 / static_cast<double>(items.size());
      }
      for (const auto& item : shared) all.push_back({item.second / weights[item.first], item.first, to});
    }
    const auto rank = [](const likeness& one) {
      return std::tuple(-one.share, one.from != one.to, one.to, one.from);
    };
    std::sort(all.begin(), all.end(),
              [&](const likeness& a, const likeness& b) { return rank(a) < rank(b); });
    return all;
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
  origins from_;
  std::vector<bool> taken_;
};

/// Where an item of the new list goes: at its old position, or beside that of another.
struct spot {
  std::size_t anchor;
  side where;
};

/// Leaves as many items as it can where they are: those of the longest rising run of old positions.
inline std::vector<spot> spots_for(const origins& from) {
  std::vector<std::size_t> ends;  // For each length, the item that ends the best run of that length.
  std::vector<std::size_t> previous(from.size(), new_item);
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] == new_item) continue;
    const auto end =
        std::partition_point(ends.begin(), ends.end(), [&](std::size_t j) { return from[j] < from[i]; });
    if (end != ends.begin()) previous[i] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = i;
  }
  std::vector<spot> spots(from.size(), {0, side::after});
  spot beside{0, side::after};
  for (std::size_t i = ends.empty() ? new_item : ends.back(); i != new_item; i = previous[i]) {
    spots[i] = {from[i], side::at};
    beside = {from[i], side::before};
  }
  for (spot& one : spots) {
    if (one.where == side::at) {
      beside = {one.anchor, side::after};
    } else {
      one = beside;
    }
  }
  return spots;
}

}  // namespace tenon::detail::pbtxt
