#pragma once

// Looks for a tensor that is missing from a file under that file's other names. Comparing it with each would
// read the model thousands of times. So each tensor is read once for its range, mean and deviation, which a
// transposition keeps too, and only tensors that are alike in those are compared.

#include <tenon/cli/diff/compare_pairs.hpp>
#include <tenon/cli/diff/comparison.hpp>
#include <tenon/cli/scan/figures.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

/// The same for a matrix and its transpose.
inline std::vector<std::size_t> shape_class_of(const tenon::weight_entry& entry) {
  std::vector<std::size_t> shape = entry.shape;
  if (shape.size() == 2 && shape[0] > shape[1]) std::swap(shape[0], shape[1]);
  return shape;
}

class twin_search {
 public:
  twin_search(const compared_files& files, comparison& found) : files_(files), found_(found) {
    const shape_set lone_in_a = shapes_of(found.only_in_a);
    const shape_set lone_in_b = shapes_of(found.only_in_b);
    // A tensor is read if it is lone and has a possible twin, or is a possible twin of a lone one.
    in_a_ = survey(files.a, found.only_in_a, lone_in_b, shapes_of(files.b));
    in_b_ = survey(files.b, found.only_in_b, lone_in_a, shapes_of(files.a));
  }

  void run() {
    search(found_.only_in_a, true);
    std::map<const tenon::weight_entry*, const lone_tensor*> claimed;
    for (const lone_tensor& lone : found_.only_in_a) claimed.emplace(lone.twin, &lone);
    for (lone_tensor& lone : found_.only_in_b) {
      if (const auto claim = claimed.find(lone.entry); claim != claimed.end()) {
        lone.twin = claim->second->entry;
        lone.transposed = claim->second->transposed;
      }
    }
    search(found_.only_in_b, false);
  }

 private:
  /// Of the tensors whose means are nearest, on each side. It bounds the work for a model with many experts.
  static constexpr std::ptrdiff_t most_considered = 256;
  static constexpr std::size_t most_compared = 8;

  using shape_set = std::set<std::vector<std::size_t>>;

  struct surveyed {
    const tenon::weight_entry* entry;
    moments values;
    bool is_lone;
  };

  struct side {
    std::map<const tenon::weight_entry*, moments> by_entry;
    std::map<std::vector<std::size_t>, std::vector<surveyed>> by_shape;  ///< Each is sorted by mean.
  };

  static shape_set shapes_of(const std::vector<lone_tensor>& tensors) {
    shape_set shapes;
    for (const lone_tensor& lone : tensors) shapes.insert(shape_class_of(*lone.entry));
    return shapes;
  }

  static shape_set shapes_of(const tenon::weight_file& file) {
    shape_set shapes;
    for (const tenon::weight_entry& entry : file.entries()) shapes.insert(shape_class_of(entry));
    return shapes;
  }

  static side survey(const tenon::weight_file& file, const std::vector<lone_tensor>& own_lone,
                     const shape_set& lone_in_other, const shape_set& all_in_other) {
    std::set<const tenon::weight_entry*> lone;
    for (const lone_tensor& each : own_lone) lone.insert(each.entry);
    std::vector<const tenon::weight_entry*> wanted;
    for (const tenon::weight_entry& entry : file.entries()) {
      const shape_set& shapes = lone.contains(&entry) ? all_in_other : lone_in_other;
      if (tenon::detail::element_count(entry.shape) != 0 && shapes.contains(shape_class_of(entry)))
        wanted.push_back(&entry);
    }
    const std::vector<tensor_figures> figures = figures_of(file, wanted, "search");
    side result;
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (!figures[i].failure.empty() || std::isnan(figures[i].values.mean)) continue;
      result.by_entry.emplace(wanted[i], figures[i].values);
      result.by_shape[shape_class_of(*wanted[i])].push_back(
          {wanted[i], figures[i].values, lone.contains(wanted[i])});
    }
    for (auto& [shape, tensors] : result.by_shape) {
      std::ranges::sort(tensors, [](const surveyed& x, const surveyed& y) {
        return std::tie(x.values.mean, x.entry) < std::tie(y.values.mean, y.entry);
      });
    }
    return result;
  }

  /// Values that agree within the tolerance have figures that do too.
  [[nodiscard]] bool may_agree(const moments& x, const moments& y) const {
    if (x.finite != y.finite) return false;
    if (x.finite == 0) return true;
    const double size = std::max({std::abs(x.min), std::abs(x.max), std::abs(y.min), std::abs(y.max)});
    const double slack = files_.allowed.around(size) + size * 1e-9;  // Sums depend a little on their order.
    return std::abs(x.min - y.min) <= slack && std::abs(x.max - y.max) <= slack &&
           std::abs(x.mean - y.mean) <= slack;
  }

  static double unlikeness(const moments& x, const moments& y) {
    const double sum = std::abs(x.min - y.min) + std::abs(x.max - y.max) + std::abs(x.mean - y.mean) +
                       std::abs(x.deviation() - y.deviation());
    return std::isnan(sum) ? 0 : sum;
  }

  /// The likeliest first. Of equal tensors, one that is lone too is more likely the one that was renamed.
  [[nodiscard]] std::vector<tensor_pair> candidates_for(const tenon::weight_entry& entry,
                                                        bool is_in_a) const {
    const side& own = is_in_a ? in_a_ : in_b_;
    const side& other = is_in_a ? in_b_ : in_a_;
    const auto figures = own.by_entry.find(&entry);
    const auto group = other.by_shape.find(shape_class_of(entry));
    if (figures == own.by_entry.end() || group == other.by_shape.end()) return {};
    const moments& values = figures->second;
    const std::vector<surveyed>& alike = group->second;
    const auto middle = std::ranges::partition_point(
        alike, [&](const surveyed& each) { return each.values.mean < values.mean; });
    const auto last = middle + std::min(most_considered, alike.end() - middle);
    std::vector<std::tuple<double, bool, const tenon::weight_entry*>> ranked;
    for (auto each = middle - std::min(most_considered, middle - alike.begin()); each != last; ++each) {
      if (may_agree(values, each->values))
        ranked.emplace_back(unlikeness(values, each->values), !each->is_lone, each->entry);
    }
    std::ranges::sort(ranked);
    ranked.resize(std::min(ranked.size(), most_compared));
    std::vector<tensor_pair> pairs;
    for (const auto& [distance, is_shared, twin] : ranked) {
      for (const bool transposed : {false, true}) {
        const tensor_pair pair{is_in_a ? &entry : twin, is_in_a ? twin : &entry, transposed};
        if (pair.is_comparable()) pairs.push_back(pair);
      }
    }
    return pairs;
  }

  /// Each round tries the next candidate of every tensor that has no twin yet.
  void search(std::vector<lone_tensor>& tensors, bool is_in_a) const {
    std::vector<std::vector<tensor_pair>> candidates(tensors.size());
    for (std::size_t i = 0; i < tensors.size(); ++i) {
      if (tensors[i].twin == nullptr) candidates[i] = candidates_for(*tensors[i].entry, is_in_a);
    }
    for (std::size_t round = 0; round < 2 * most_compared; ++round) {
      std::vector<lone_tensor*> seeking;
      std::vector<tensor_pair> pairs;
      for (std::size_t i = 0; i < tensors.size(); ++i) {
        if (tensors[i].twin != nullptr || round >= candidates[i].size()) continue;
        seeking.push_back(&tensors[i]);
        pairs.push_back(candidates[i][round]);
      }
      const std::vector<pair_result> results = compare_pairs(files_, pairs, wanted_answer::verdict);
      for (std::size_t i = 0; i < pairs.size(); ++i) {
        if (!results[i].agrees()) continue;
        seeking[i]->twin = is_in_a ? pairs[i].b : pairs[i].a;
        seeking[i]->transposed = pairs[i].transposed;
      }
    }
  }

  const compared_files& files_;
  comparison& found_;
  side in_a_;
  side in_b_;
};
