#pragma once

#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace testing {

/// A row of the corpus's pbtxt/index.tsv.
struct pbtxt_row {
  std::filesystem::path file;
  std::string message_type;
  std::string answers;

  /// A GraphDef that libprotobuf accepts.
  [[nodiscard]] bool is_graph() const {
    return message_type == "tensorflow.GraphDef" && !contains(answers, "error");
  }

  [[nodiscard]] std::filesystem::path answer(const char* extension) const {
    return std::filesystem::path(file).replace_extension(extension);
  }

  [[nodiscard]] std::filesystem::path canonical() const {
    return contains(answers, "identical to input") ? file : answer(".canonical");
  }
};

inline std::vector<pbtxt_row> pbtxt_index() {
  std::istringstream table(read_file(corpus("pbtxt/index.tsv")));
  std::vector<pbtxt_row> rows;
  std::string line;
  for (std::getline(table, line); std::getline(table, line);) {
    std::istringstream row(line);
    std::vector<std::string> cells;
    while (std::getline(row, cells.emplace_back(), '\t')) {
    }
    rows.push_back({corpus("pbtxt/real") / cells.at(0), cells.at(1), cells.at(6)});
  }
  return rows;
}

}  // namespace testing
