#pragma once

// Carries out the steps of a plan in the order of the file, on the calling thread or on several.

#include <tenon/base/progress.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/read/element_progress.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/params/read/steps.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <exception>
#include <functional>
#include <numeric>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Orders entries by file, and then by their place in it. Shards are numbered in their names.
inline bool lies_before(const entry_origin& a, const entry_origin& b) {
  if (a.file == b.file) return a.order < b.order;
  const auto key = [](const entry_origin& origin) {
    return std::pair(origin.file != nullptr ? std::string_view(origin.file->name()) : "", origin.order);
  };
  return key(a) < key(b);
}

class weight_filler {
 public:
  weight_filler(weight_reader& reader, const weight_index& index, const fill_list& list,
                const progress_callback& callback)
      : reader_(reader), index_(index), list_(list), progress_(callback, "read") {
    sort_by_place();
    reader_.check_files();
    for (const fill_step& step : list_.steps) progress_.expect(element_count(step.shape));
    progress_.start();
  }

  void fill() { fill_in_turn(0, steps_.size()); }

  /// The other threads only copy. Between batches, the calling thread resizes, reports and throws, in the
  /// same order as `fill` would.
  void fill_with(const task_runner& parallel) {
    for (std::size_t next = 0; next < steps_.size();) {
      const std::size_t first = next;
      std::exception_ptr unprepared;
      try {
        gather_batch(next);
      } catch (...) {
        unprepared = std::current_exception();
      }
      if (share_a_tensor(first, next)) {
        fill_in_turn(first, next);
      } else {
        run_batch(parallel);
      }
      if (unprepared) std::rethrow_exception(unprepared);
    }
  }

 private:
  /// A batch has enough work that threads seldom sit idle at its end.
  static constexpr std::size_t batch_elements = std::size_t{1} << 27U;
  static constexpr std::size_t batch_tasks = 64;
  static constexpr std::size_t batch_jobs = 8192;

  struct placed_step {
    const fill_step* step;
    std::size_t part;  ///< The one of its parts that gives it its place.
  };

  struct job {
    entry_source from;
    target_box to;
  };

  /// What one thread does at a time: a piece of one job, or several small jobs that follow each other.
  struct task {
    std::size_t first_job = 0;
    std::size_t end_job = 0;  ///< After a failure, the job that failed.
    std::size_t piece = 0;
    bool ends_jobs = true;
    std::exception_ptr failure{};
  };

  /// The parts of a step stay together, since its destination is resized once, just before they are read.
  void sort_by_place() {
    std::vector<entry_origin> origins(list_.parts.size());
    for (std::size_t i = 0; i < origins.size(); ++i) {
      const std::size_t position = list_.parts[i].from.position;
      if (position == not_stored) continue;
      origins[i] = index_.store->origin(position);
      reader_.watch(position, origins[i], false);
    }
    const auto earlier = [&](std::size_t a, std::size_t b) {
      return a < b ? !lies_before(origins[b], origins[a]) : lies_before(origins[a], origins[b]);
    };
    parts_.resize(origins.size());
    std::iota(parts_.begin(), parts_.end(), std::size_t{0});
    steps_.reserve(list_.steps.size());
    for (const fill_step& step : list_.steps) {
      std::sort(parts_.data() + step.first_part, parts_.data() + step.end_part, earlier);
      // Zeros have no file, so they come first among a step's parts.
      steps_.push_back({&step, parts_[step.end_part - 1]});
    }
    const auto step_earlier = [&](const placed_step& a, const placed_step& b) {
      return earlier(a.part, b.part);
    };
    if (!std::is_sorted(steps_.begin(), steps_.end(), step_earlier))
      std::sort(steps_.begin(), steps_.end(), step_earlier);
  }

  /// Resizes the step's destination, and passes on a job for each of its parts.
  template <std::invocable<const entry_source&, const target_box&> Use>
  void for_each_job(const fill_step& step, const Use& use) {
    const std::size_t named = list_.parts[step.first_part].from.position;
    const auto prepare = [&] { return step.destination.prepare_box(step.shape, step.offered, step.blocks); };
    const target_box whole = named == not_stored ? prepare() : index_.at(named, prepare);
    for (std::size_t i = step.first_part; i < step.end_part; ++i) {
      const fill_part& part = list_.parts[parts_[i]];
      const target_box to = box_for(part, index_, step.arranged, whole);
      use(part.from.position == not_stored ? zeros_for(to) : reader_.open(part.from), to);
    }
  }

  /// One zero, repeated by strides of 0.
  static entry_source zeros_for(const target_box& to) {
    static constexpr std::array<std::byte, bits_of(dtype::complex128) / 8> zero{};
    stored_view zeros{.dtype = to.type, .shape = to.shape};
    while (zeros.strides.size() < to.shape.size()) zeros.strides.push_back(0);
    return {.elements = placed_at(zero.data(), zeros)};
  }

  void fill_in_turn(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      for_each_job(*steps_[i].step, [&](const entry_source& from, const target_box& to) {
        reader_.read(from, to);
        progress_.finish(element_count(to.shape));
      });
    }
  }

  /// Makes the tasks for one batch of steps, starting at `next`, and advances `next`.
  void gather_batch(std::size_t& next) {
    jobs_.clear();
    tasks_.clear();
    small_bytes_ = 0;
    for (std::size_t elements = 0; next < steps_.size() && jobs_.size() < batch_jobs &&
                                   (elements < batch_elements || tasks_.size() < batch_tasks);
         ++next) {
      for_each_job(*steps_[next].step,
                   [&](const entry_source& from, const target_box& to) { add_job(from, to); });
      elements += element_count(steps_[next].step->shape);
    }
  }

  void add_job(const entry_source& from, const target_box& to) {
    constexpr std::size_t small = std::size_t{1} << 18U;
    constexpr std::size_t cost_of_a_job = 256;  // In bytes that could be copied meanwhile.
    const std::size_t number = jobs_.size();
    const std::size_t pieces = weight_reader::count_pieces(from, to);
    jobs_.push_back({from, to});
    std::size_t bytes = small;
    if (pieces == 1 && from.elements)
      bytes = from.elements->parts ? element_count(to.shape) : from.elements->bytes.size();
    if (bytes < small && small_bytes_ != 0 && small_bytes_ < small) {
      ++tasks_.back().end_job;
    } else {
      small_bytes_ = 0;
      for (std::size_t i = 0; i < pieces; ++i) tasks_.push_back({number, number + 1, i, i + 1 == pieces});
    }
    small_bytes_ += bytes + cost_of_a_job;
  }

  /// Whether two members refer to the same tensor. Resizing it for the second may have freed the first's
  /// target.
  [[nodiscard]] bool share_a_tensor(std::size_t first, std::size_t end) const {
    std::vector<const void*> tensors;
    for (std::size_t i = first; i < end; ++i) {
      if (const void* const tensor = steps_[i].step->destination.identity()) tensors.push_back(tensor);
    }
    std::sort(tensors.begin(), tensors.end(), std::less<>());
    return std::adjacent_find(tensors.begin(), tensors.end()) != tensors.end();
  }

  void run_batch(const task_runner& parallel) {
    if (tasks_.size() > 1) {
      parallel(tasks_.size(), [&](std::size_t i) { run(tasks_[i]); });
    } else {
      for (task& each : tasks_) run(each);
    }
    for (const task& each : tasks_) {
      for (std::size_t i = each.first_job; i < each.end_job && each.ends_jobs; ++i)
        progress_.finish(element_count(jobs_[i].to.shape));
      if (each.failure) std::rethrow_exception(each.failure);
    }
  }

  void run(task& each) const noexcept {
    std::size_t next = each.first_job;
    try {
      for (; next < each.end_job; ++next) reader_.read_piece(jobs_[next].from, jobs_[next].to, each.piece);
    } catch (...) {
      each.failure = std::current_exception();
      each.end_job = next;
    }
  }

  weight_reader& reader_;
  const weight_index& index_;
  const fill_list& list_;
  element_progress progress_;
  std::vector<placed_step> steps_;  // In the order of the file.
  std::vector<std::size_t> parts_;  // Positions in the list. Those of each step are in that order too.
  std::vector<job> jobs_;           // This and the rest are for the present batch.
  std::vector<task> tasks_;
  std::size_t small_bytes_ = 0;  // The work in the last task.
};

}  // namespace tenon::detail
