#include <tenon/cli/scan/all_cores.hpp>
#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/cli/scan/figures.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <memory>
#include <numeric>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

/// The step shares no factor with the count, so the sample does not keep to a few columns.
std::size_t sampling_step(std::size_t count) {
  std::size_t step = count <= tensor_figures::most_sampled ? 1 : count / tensor_figures::most_sampled + 1;
  while (std::gcd(step, count) != 1) ++step;
  return step;
}

class figures_job final : public scan_job {
 public:
  figures_job(const tenon::weight_file& file, const tenon::weight_entry& entry, std::size_t tasks,
              tensor_figures& result)
      : reader_(file, entry),
        type_(entry.dtype),
        step_(sampling_step(tenon::detail::element_count(entry.shape))),
        parts_(tasks),
        result_(result) {}

  bool run(std::size_t task, const std::vector<piece>& pieces) override {
    if (type_ == tenon::dtype::string) {
      add<std::string>(pieces, parts_[task]);
    } else if (is_lossless(type_, tenon::dtype::float32)) {
      add<float>(pieces, parts_[task]);
    } else if (is_complex(type_)) {
      add<std::complex<double>>(pieces, parts_[task]);
    } else {
      add<double>(pieces, parts_[task]);
    }
    return true;
  }

  void finish() override {
    reader_.verify();
    for (const partial& part : parts_) result_.values.merge(part.values);
    for (const partial& part : parts_) {
      for (const double value : part.sample) ++result_.histogram[bin_of(value)];
    }
  }

 private:
  struct partial {
    moments values;
    std::vector<double> sample;
    std::size_t next_sampled = 0;  ///< Counted from the start of the next piece.
  };

  template <tenon::element T>
  void add(const std::vector<piece>& pieces, partial& part) const {
    std::vector<T> buffer;
    for (const piece& each : pieces) add_values(reader_.read(each, buffer), part);
  }

  template <std::floating_point Real>
  void add_values(std::span<const Real> values, partial& part) const {
    part.values.merge(moments_of(values));
    for (; part.next_sampled < values.size(); part.next_sampled += step_) {
      if (std::isfinite(values[part.next_sampled])) part.sample.push_back(values[part.next_sampled]);
    }
    part.next_sampled -= values.size();
  }

  void add_values(std::span<const std::complex<double>> values, partial& part) const {
    std::vector<double> sizes;
    sizes.reserve(values.size());
    for (const std::complex<double>& value : values) sizes.push_back(std::abs(value));
    add_values(std::span<const double>(sizes), part);
  }

  /// Strings are read only for the sake of their checksums.
  static void add_values(std::span<const std::string> /*values*/, partial& /*part*/) {}

  [[nodiscard]] std::size_t bin_of(double value) const {
    const std::size_t bins = result_.histogram.size();
    // Halving keeps the range finite.
    const double range = result_.values.max / 2 - result_.values.min / 2;
    if (range == 0) return bins / 2;
    const double share = (value / 2 - result_.values.min / 2) / range;
    return std::min(static_cast<std::size_t>(share * static_cast<double>(bins)), bins - 1);
  }

  entry_reader reader_;
  tenon::dtype type_;
  std::size_t step_;
  std::vector<partial> parts_;
  tensor_figures& result_;
};

}  // namespace

std::vector<tensor_figures> figures_of(const tenon::weight_file& file,
                                       const std::vector<const tenon::weight_entry*>& entries,
                                       std::string_view stage) {
  std::vector<scan_grid> grids;
  grids.reserve(entries.size());
  for (const tenon::weight_entry* entry : entries)
    grids.emplace_back(entry->shape, stored_strides(file, *entry));
  std::vector<tensor_figures> figures(entries.size());
  std::vector<std::string> failures = run_jobs(grids, stage, [&](std::size_t job, std::size_t tasks) {
    return std::make_unique<figures_job>(file, *entries[job], tasks, figures[job]);
  });
  for (std::size_t i = 0; i < figures.size(); ++i) figures[i].failure = std::move(failures[i]);
  return figures;
}
