#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/options.hpp>
#include <tenon/reflect/box.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

struct weight_slot;

/// A member that would rather point to its entries than hold a copy of them.
class weight_viewer {
 public:
  /// Whether it took the entries at `positions`, which make a tensor of `shape`. If not, they are copied.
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
  std::vector<std::string> parts{};  ///< The names that are joined if none is `name`.
  weight_viewer* viewer = nullptr;
};

/// Makes `slot` require the shape which `tensor` has. One without elements has none yet, and takes any. So
/// does one without axes, as a new `xt::xarray` is.
template <tensor_storage T>
void expect_shape_of(T& tensor, weight_slot& slot) {
  slot.flat = flat_range<T>;
  if (const extents shape = detail::shape_of(tensor);
      !shape.empty() && detail::data_of(tensor) != nullptr && element_count(shape) != 0)
    slot.expected_shape = shape;
}

inline void expect_shape_of(const stored_view& view, weight_slot& slot) {
  if (!view.shape.empty() && !view.bytes.empty()) slot.expected_shape = view.shape;
}

template <tensor_storage T>
weight_slot slot_of_same_shape(std::string name, T& tensor) {
  weight_slot slot{.name = std::move(name), .destination = tensor_destination(tensor)};
  detail::expect_shape_of(tensor, slot);
  return slot;
}

/// One entry on its way into a destination. The entries that are joined in one follow each other.
struct fill_step {
  std::size_t position;
  tensor_destination destination;
  extents shape;  ///< That the destination takes.
  dtype offered;
  bool transposed;
  bool joined;
  bool first;  ///< Of the destination's steps.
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

  void assign(std::size_t position, const weight_slot& slot) { assign({&position, 1}, slot); }

  /// Several entries are stacked along their first axis.
  TENON_DECL void assign(std::span<const std::size_t> positions, const weight_slot& slot);

  /// Whether the slot could take the entry. If not, that is one of the problems.
  TENON_DECL bool fits(std::size_t position, const weight_slot& slot);

  TENON_DECL void missing(std::string name, std::string message = "missing from the file");
  TENON_DECL void unused(std::size_t position);
  TENON_COLD TENON_DECL void refuse(errc code, std::string name, std::string message);

  [[nodiscard]] bool has_problems() const { return !problems_.empty(); }

  /// Throws one error that counts the problems and lists the first few. It has the code of the first.
  TENON_DECL void check() const;

  /// Checks, then fills every destination.
  TENON_DECL void run(const progress_callback& callback = {}, const task_runner& parallel = {}) const;

 private:
  const weight_index& index_;
  plan_options options_;
  std::vector<fill_step> steps_;
  std::vector<weight_problem> problems_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/plan.ipp>
#endif
