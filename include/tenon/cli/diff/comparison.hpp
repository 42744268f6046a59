#pragma once

// All that `diff` finds out about two files' tensors.

#include <tenon/cli/diff/compare_pairs.hpp>
#include <tenon/cli/support/selection.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <string>
#include <vector>

/// A tensor whose name only one file has.
struct lone_tensor {
  const tenon::weight_entry* entry;
  std::string name;                           ///< After `--rename`.
  const tenon::weight_entry* twin = nullptr;  ///< A tensor of the other file that it agrees with.
  bool transposed = false;                    ///< It agrees with the twin's transpose.
};

struct shared_tensor {
  tensor_pair pair;
  pair_result result{};  ///< It has no values unless the pair is comparable.
  bool equals_transpose = false;

  [[nodiscard]] bool agrees() const { return pair.is_comparable() && result.agrees(); }
};

/// It refers to the files' entries.
struct comparison {
  std::vector<lone_tensor> only_in_a;
  std::vector<lone_tensor> only_in_b;
  std::vector<shared_tensor> shared;  ///< The worst first.

  [[nodiscard]] bool agrees() const {
    return only_in_a.empty() && only_in_b.empty() && std::ranges::all_of(shared, &shared_tensor::agrees);
  }
};

comparison compare_files(const compared_files& files, name_selection selection);
