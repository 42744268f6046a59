#pragma once

#include <algorithm>
#include <cstddef>
#include <iomanip>
#include <iostream>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

using tally = std::map<std::string, std::size_t>;

/// A name from a file, which must not be able to steer the terminal.
inline std::string printable(std::string name) {
  std::ranges::replace_if(name, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
  return name;
}

/// The most frequent first.
inline void print_tally(const tally& counts) {
  using row = std::pair<std::string, std::size_t>;
  std::vector<row> rows(counts.begin(), counts.end());
  std::ranges::sort(rows, [](const row& a, const row& b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  for (const auto& [name, count] : rows)
    std::cout << std::setw(8) << count << "  " << printable(name) << '\n';
}
