#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/load/slot.hpp>
#include <tenon/params/read/steps.hpp>
#include <tenon/params/shapes/scopes.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace tenon::detail {

struct weight_problem {
  errc code;
  std::string name;
  std::string message;
};

/// What a plan lets pass.
struct plan_options {
  bool allow_lossy = false;
  bool allow_missing = false;
  bool allow_unused = false;
};

/// Gathers which entry goes where, and everything that is wrong, before any element is written.
class weight_plan {
 public:
  /// `file` must outlive the plan.
  TENON_DECL weight_plan(const weight_file& file, const plan_options& options);
  TENON_DECL weight_plan(const weight_file& file, bool allow_lossy);

  /// What was missing or unused, whether that was allowed or not.
  load_report report;
  /// The likely cause of the problems, for the last line of the error.
  std::string advice;
  /// Needed for slots that declare their shape. Call `observe` for each, then `settle_sizes`, then `assign`.
  size_scopes* sizes = nullptr;
  /// If it is set, `assign` adds an item for each slot.
  std::vector<plan_item>* items = nullptr;

  /// Reserves memory for the steps of these slots, so that none is moved later.
  TENON_DECL void reserve(std::span<const weight_slot> slots);

  TENON_DECL void observe(const entry_group& group, const weight_slot& slot) const;

  /// Determines the sizes, and checks the containers that are counted.
  TENON_DECL void settle_sizes();

  TENON_DECL void assign(const entry_group& group, const weight_slot& slot);
  void assign(std::size_t position, const weight_slot& slot) { assign(entry_group{{&position, 1}}, slot); }

  /// Whether the slot can take the entry. If not, the reason is recorded as a problem.
  TENON_DECL bool fits(std::size_t position, const weight_slot& slot);

  TENON_DECL void missing(const std::string& name, text_pieces message = {"missing from the file"});
  TENON_DECL void unused(std::size_t position);
  TENON_DECL void refuse(errc code, const std::string& name, text_pieces message);

  /// Whether any entry has been given to a slot.
  [[nodiscard]] bool takes_any() const { return takes_any_; }
  [[nodiscard]] bool has_problems() const { return !problems_.empty(); }
  [[nodiscard]] const std::vector<weight_problem>& problems() const { return problems_; }

  /// Throws one error that counts the problems and lists the first few. It has the code of the first.
  TENON_DECL void check() const;

  /// Checks, then fills every destination.
  TENON_DECL void run(const progress_callback& callback = {}, const task_runner& parallel = {},
                      bool direct = false) const;

 private:
  /// Throws if the slot cannot take the parts, and sets `blamed` to the entry at fault.
  TENON_DECL void add_step(const placement& placed, const weight_slot& slot, const weight_entry*& blamed);

  /// The format in which the slot will hold the parts' blocks; none if it gets plain elements.
  [[nodiscard]] TENON_DECL block_format blocks_to_keep(const placement& placed,
                                                       const weight_slot& slot) const;

  const weight_index& index_;
  plan_options options_;
  fill_list fills_;
  std::vector<std::size_t> viewed_;  // The positions of the entries that views point to.
  std::vector<weight_problem> problems_;
  bool takes_any_ = false;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/plan.ipp>
#endif
