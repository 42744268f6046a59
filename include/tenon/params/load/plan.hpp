#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/reflect/box.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

struct weight_slot;

/// A member that points to its entries where it can, instead of holding a copy.
class weight_viewer {
 public:
  /// Tries to view the entries at `positions`, which together have `shape`. If it returns false, they are
  /// copied.
  virtual bool take(const weight_index& index, std::span<const std::size_t> positions, const extents& shape,
                    const weight_slot& slot) = 0;

 protected:
  ~weight_viewer() = default;
};

/// A tensor of the program's that waits for an entry.
struct weight_slot {
  std::string name;
  tensor_destination destination;
  box<extents> expected_shape{};  ///< Required of the entry, even if the tensor could be resized.
  bool flat = false;              ///< Only the element count of `expected_shape` is required.
  bool transposed = false;
  std::vector<std::string> parts{};  ///< The entries to join if the file has none called `name`.
  weight_viewer* viewer = nullptr;
};

/// The shape that the program has given to `tensor`, if any. In another library's tensor, a shape without
/// axes or without data is only what a new one has, as for `xt::xarray`.
template <tensor_storage T>
std::optional<extents> given_shape(const T& tensor) {
  const extents shape = detail::shape_of(tensor);
  const bool deliberate = std::derived_from<traits_of<T>, own_tensor_traits> ||
                          (!shape.empty() && detail::data_of(tensor) != nullptr);
  return deliberate && element_count(shape) != 0 ? std::optional(shape) : std::nullopt;
}

inline std::optional<extents> given_shape(const stored_view& view) {
  return element_count(view.shape) != 0 ? std::optional(view.shape) : std::nullopt;
}

/// Makes `slot` require the shape that the program has given to `tensor`.
template <class T>
void expect_shape_of(const T& tensor, weight_slot& slot) {
  slot.flat = flat_range<T>;
  if (const auto shape = detail::given_shape(tensor)) slot.expected_shape = *shape;
}

template <tensor_storage T>
weight_slot slot_of_same_shape(std::string name, T& tensor) {
  weight_slot slot{.name = std::move(name), .destination = tensor_destination(tensor)};
  detail::expect_shape_of(tensor, slot);
  return slot;
}

/// The copy of one entry into a destination. The steps of joined entries are consecutive.
struct fill_step {
  std::size_t position;
  tensor_destination destination;
  extents shape;  ///< The shape that the destination gets.
  dtype offered;
  bool transposed;
  bool joined;
  bool first;  ///< Whether this is the destination's first step.
  std::size_t first_row;
};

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

  TENON_DECL void assign(std::size_t position, const weight_slot& slot);

  /// Several entries are stacked along their first axis.
  TENON_DECL void assign(std::span<const std::size_t> positions, const weight_slot& slot);

  /// Whether the slot can take the entry. If not, the reason is recorded as a problem.
  TENON_DECL bool fits(std::size_t position, const weight_slot& slot);

  TENON_DECL void missing(const std::string& name, text_pieces message = {"missing from the file"});
  TENON_DECL void unused(std::size_t position);
  TENON_DECL void refuse(errc code, const std::string& name, text_pieces message);

  /// Whether any entry has been given to a slot.
  [[nodiscard]] bool takes_any() const { return takes_any_; }
  [[nodiscard]] bool has_problems() const { return !problems_.empty(); }
  [[nodiscard]] std::size_t problem_count() const { return problems_.size(); }

  /// Throws one error that counts the problems and lists the first few. It has the code of the first.
  TENON_DECL void check() const;

  /// Checks, then fills every destination.
  TENON_DECL void run(const progress_callback& callback = {}, const task_runner& parallel = {}) const;

 private:
  const weight_index& index_;
  plan_options options_;
  std::vector<fill_step> steps_;
  std::vector<weight_problem> problems_;
  bool takes_any_ = false;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/plan.ipp>
#endif
