#pragma once

// Folds names that differ only in their numbers into one, as `layers.{0..31}.mlp.up.weight`.

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

struct folded_name {
  std::string name;
  std::size_t first;  ///< The number of the first name that it stands for.
  std::size_t count;
};

/// `3`, `{0..31}`, `{0..30..2}` or `{0,2,5..7}`. The numbers are sorted and distinct.
inline std::string number_set_text(const std::vector<std::size_t>& numbers) {
  using std::to_string;
  if (numbers.size() == 1) return to_string(numbers[0]);
  const std::size_t step = numbers[1] - numbers[0];
  const auto uneven =
      std::ranges::adjacent_find(numbers, [&](std::size_t a, std::size_t b) { return b - a != step; });
  if (step > 1 && numbers.size() > 3 && uneven == numbers.end())
    return '{' + to_string(numbers.front()) + ".." + to_string(numbers.back()) + ".." + to_string(step) + '}';
  std::string text;
  for (std::size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    text.append(first == 0 ? "{" : ",").append(to_string(numbers[first]));
    if (last != first) text.append("..").append(to_string(numbers[last]));
  }
  return text + '}';
}

class name_folder {
 public:
  /// Names must be distinct. They fold together only if they have the same `kind`, such as a dtype and shape.
  void add(std::string_view name, std::string_view kind) {
    row added{.first = added_++};
    pattern key{std::string(kind), {}};
    std::size_t done = 0;
    for (std::size_t at = 0; at < name.size() && added.numbers.size() < most_numbers;) {
      const std::size_t end = std::min(name.find_first_of("./_", at), name.size());
      if (const std::string_view part = name.substr(at, end - at); is_layer_number(part)) {
        key.second.emplace_back(name.substr(done, at - done));
        added.numbers.push_back(std::stoul(std::string(part)));
        done = end;
      }
      at = end + 1;
    }
    key.second.emplace_back(name.substr(done));
    groups_[std::move(key)].push_back(std::move(added));
  }

  /// In the order in which they were added. Each stands for exactly the names that its braces spell.
  [[nodiscard]] std::vector<folded_name> fold() && {
    std::vector<folded_name> lines;
    for (auto& [key, rows] : groups_) {
      const std::vector<std::string>& texts = key.second;
      for (std::size_t i = texts.size(); i-- > 1;) rows = with_last_number_folded(std::move(rows), texts[i]);
      for (const row& each : rows) lines.push_back({texts[0] + each.tail, each.first, each.count});
    }
    std::ranges::sort(lines, {}, &folded_name::first);
    return lines;
  }

 private:
  static constexpr std::size_t most_numbers = 8;

  /// The kind, and the texts around the numbers.
  using pattern = std::pair<std::string, std::vector<std::string>>;

  struct row {
    std::vector<std::size_t> numbers{};  ///< Those that are not folded yet.
    std::string tail{};                  ///< The name from the first folded number on.
    std::size_t first = 0;
    std::size_t count = 1;
  };

  /// A leading zero would be lost.
  static bool is_layer_number(std::string_view part) {
    return !part.empty() && part.size() <= 9 && (part.size() == 1 || part[0] != '0') &&
           std::ranges::all_of(part, [](char c) { return c >= '0' && c <= '9'; });
  }

  /// Joins the rows that differ only in their last number, which `text` follows.
  static std::vector<row> with_last_number_folded(std::vector<row> rows, const std::string& text) {
    std::ranges::sort(rows, [](const row& a, const row& b) {
      return std::tie(a.tail, a.numbers) < std::tie(b.tail, b.numbers);
    });
    std::vector<row> joined;
    for (auto next = rows.begin(); next != rows.end();) {
      const row& leader = *next;
      row all{{leader.numbers.begin(), leader.numbers.end() - 1}, {}, leader.first, 0};
      std::vector<std::size_t> numbers;
      for (; next != rows.end() && next->tail == leader.tail &&
             std::equal(all.numbers.begin(), all.numbers.end(), next->numbers.begin());
           ++next) {
        numbers.push_back(next->numbers.back());
        all.first = std::min(all.first, next->first);
        all.count += next->count;
      }
      all.tail = number_set_text(numbers) + text + leader.tail;
      joined.push_back(std::move(all));
    }
    return joined;
  }

  std::map<pattern, std::vector<row>> groups_;
  std::size_t added_ = 0;
};
