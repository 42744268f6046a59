#pragma once

// Reads pairs of tensors side by side, and measures how they differ.

#include <tenon/cli/diff/difference.hpp>
#include <tenon/cli/scan/all_cores.hpp>
#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/weights.hpp>

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <vector>

struct tensor_pair {
  const tenon::weight_entry* a;
  const tenon::weight_entry* b;
  bool transposed = false;  ///< A is compared with B's transpose.

  [[nodiscard]] bool is_comparable() const {
    if ((a->dtype == tenon::dtype::string) != (b->dtype == tenon::dtype::string)) return false;
    if (!transposed) return a->shape == b->shape;
    return a->shape.size() == 2 && a->shape == tenon::detail::reversed(b->shape);
  }
};

struct pair_result {
  difference values;
  std::string failure;

  [[nodiscard]] bool agrees() const { return failure.empty() && values.beyond_tolerance == 0; }
};

struct compared_files {
  tenon::weight_file a;
  tenon::weight_file b;
  tolerance allowed;
};

/// With `verdict`, reading a pair stops once it is known to disagree.
enum class wanted_answer { figures, verdict };

class pair_job final : public scan_job {
 public:
  pair_job(const compared_files& files, const tensor_pair& pair, wanted_answer wanted, std::size_t tasks,
           difference& result)
      : pair_(pair),
        a_(files.a, *pair.a),
        b_(files.b, *pair.b, pair.transposed),
        allowed_(files.allowed),
        wanted_(wanted),
        parts_(tasks),
        result_(result) {}

  bool run(std::size_t task, const std::vector<piece>& pieces) override {
    using enum tenon::dtype;
    const auto holds_both = [&](tenon::dtype type) {
      return is_lossless(pair_.a->dtype, type) && is_lossless(pair_.b->dtype, type);
    };
    if (holds_both(string)) return compare<std::string>(pieces, parts_[task]);
    if (holds_both(float32)) return compare<float>(pieces, parts_[task]);
    if (holds_both(int64)) return compare<std::int64_t>(pieces, parts_[task]);
    if (holds_both(uint64)) return compare<std::uint64_t>(pieces, parts_[task]);
    if (is_complex(pair_.a->dtype) || is_complex(pair_.b->dtype))
      return compare<std::complex<double>>(pieces, parts_[task]);
    if (pair_.a->dtype == int64) return compare_wide<std::int64_t>(pieces, parts_[task]);
    if (pair_.a->dtype == uint64) return compare_wide<std::uint64_t>(pieces, parts_[task]);
    return compare_wide<double>(pieces, parts_[task]);
  }

  void finish() override {
    for (const difference& part : parts_) result_.merge(part);
    if (wanted_ == wanted_answer::verdict && result_.beyond_tolerance != 0) return;
    a_.verify();
    b_.verify();
  }

 private:
  /// A double would round a 64-bit integer, so such a side keeps its own type.
  template <tenon::element A>
  bool compare_wide(const std::vector<piece>& pieces, difference& found) const {
    if (pair_.b->dtype == tenon::dtype::int64) return compare<A, std::int64_t>(pieces, found);
    if (pair_.b->dtype == tenon::dtype::uint64) return compare<A, std::uint64_t>(pieces, found);
    return compare<A, double>(pieces, found);
  }

  template <tenon::element A, tenon::element B = A>
  bool compare(const std::vector<piece>& pieces, difference& found) const {
    std::vector<A> of_a;
    std::vector<B> of_b;
    difference_meter meter(allowed_, found);
    for (const piece& each : pieces) {
      meter.add(a_.read(each, of_a), b_.read(each, of_b), each);
      if (wanted_ == wanted_answer::verdict && found.beyond_tolerance != 0) return false;
    }
    return true;
  }

  tensor_pair pair_;
  entry_reader a_;
  entry_reader b_;
  tolerance allowed_;
  wanted_answer wanted_;
  std::vector<difference> parts_;
  difference& result_;
};

inline scan_grid grid_for(const compared_files& files, const tensor_pair& pair) {
  const tenon::extents strides_in_b = stored_strides(files.b, *pair.b);
  return {pair.a->shape, stored_strides(files.a, *pair.a),
          pair.transposed ? tenon::detail::reversed(strides_in_b) : strides_in_b};
}

/// Each pair must be comparable.
inline std::vector<pair_result> compare_pairs(const compared_files& files,
                                              const std::vector<tensor_pair>& pairs, wanted_answer wanted) {
  std::vector<scan_grid> grids;
  grids.reserve(pairs.size());
  for (const tensor_pair& pair : pairs) grids.push_back(grid_for(files, pair));
  std::vector<pair_result> results(pairs.size());
  std::vector<std::string> failures =
      run_jobs(grids, wanted == wanted_answer::figures ? "compare" : "search",
               [&](std::size_t job, std::size_t tasks) {
                 return std::make_unique<pair_job>(files, pairs[job], wanted, tasks, results[job].values);
               });
  for (std::size_t i = 0; i < results.size(); ++i) results[i].failure = std::move(failures[i]);
  return results;
}
