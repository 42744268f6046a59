#pragma once

// Works through the pieces of many tensors on all cores, and shows the progress.

#include <tenon/cli/scan/pieces.hpp>
#include <tenon/cli/support/progress_bar.hpp>
#include <tenon/threads.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

/// The work on one tensor, or one pair. It is cut into tasks of a few megabytes, which may run at once.
class scan_job {
 public:
  virtual ~scan_job() = default;

  /// Gives false if the remaining tasks are not needed.
  virtual bool run(std::size_t task, const std::vector<piece>& pieces) = 0;

  /// Follows the last task. If it joins their results in order, these do not depend on the number of cores.
  virtual void finish() = 0;
};

/// Makes the job of that number when its first task is due. So only a few jobs exist at a time.
using job_maker = std::function<std::unique_ptr<scan_job>(std::size_t job, std::size_t tasks)>;

class job_runner {
 public:
  job_runner(const std::vector<scan_grid>& grids, const job_maker& make)
      : grids_(grids), make_(make), states_(grids.size()), failures_(grids.size()) {
    for (std::size_t job = 0; job < grids.size(); ++job) {
      // An empty tensor gets a task too, so that its job is made and finished.
      const std::size_t tasks = std::max<std::size_t>((grids[job].size() + task_pieces - 1) / task_pieces, 1);
      states_[job].tasks_left = tasks;
      first_tasks_.push_back(first_tasks_.back() + tasks);
    }
  }

  /// Gives each job's error, which is empty if it had none. One job's error does not stop the others.
  std::vector<std::string> run(std::string_view stage) {
    progress_bar bar;
    tenon::progress now{.stage = stage, .total = first_tasks_.back()};
    std::mutex drawing;
    const tenon::threads all;
    all(first_tasks_.back(), [&](std::size_t number) {
      const auto next_job = std::upper_bound(first_tasks_.begin(), first_tasks_.end(), number);
      const auto job = static_cast<std::size_t>(next_job - first_tasks_.begin()) - 1;
      run_task(job, number - first_tasks_[job]);
      const std::scoped_lock lock(drawing);
      ++now.done;
      bar(now);
    });
    return failures_;
  }

 private:
  static constexpr std::size_t task_pieces = 32;

  struct job_state {
    std::mutex changing;
    std::unique_ptr<scan_job> job;
    std::atomic<std::size_t> tasks_left = 0;
    std::atomic<bool> stopped = false;
  };

  void run_task(std::size_t job, std::size_t task) {
    job_state& state = states_[job];
    noting_failure(job, [&] {
      if (!start(job)) return;
      std::vector<piece> pieces;
      const std::size_t end = std::min((task + 1) * task_pieces, grids_[job].size());
      for (std::size_t i = task * task_pieces; i < end; ++i) pieces.push_back(grids_[job][i]);
      if (!state.job->run(task, pieces)) state.stopped = true;
    });
    if (--state.tasks_left != 0) return;
    if (failures_[job].empty()) noting_failure(job, [&] { state.job->finish(); });
    state.job.reset();
  }

  /// Gives false if the job has stopped.
  bool start(std::size_t job) {
    job_state& state = states_[job];
    const std::scoped_lock lock(state.changing);
    if (!state.stopped && !state.job) state.job = make_(job, first_tasks_[job + 1] - first_tasks_[job]);
    return !state.stopped;
  }

  void noting_failure(std::size_t job, const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& failure) {
      const std::scoped_lock lock(states_[job].changing);
      states_[job].stopped = true;
      failures_[job] = failure.what();
    }
  }

  const std::vector<scan_grid>& grids_;
  const job_maker& make_;
  std::vector<job_state> states_;
  std::vector<std::string> failures_;
  std::vector<std::size_t> first_tasks_{0};  ///< Of each job, counted over all jobs. The total comes last.
};

/// Runs a job for each grid. Gives each job's error, which is empty if it had none.
inline std::vector<std::string> run_jobs(const std::vector<scan_grid>& grids, std::string_view stage,
                                         const job_maker& make) {
  return job_runner(grids, make).run(stage);
}
