#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/params/file.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A tensor of the program's that waits for an entry.
struct weight_slot {
  std::string name;
  tensor_destination destination;
  std::optional<extents> expected_shape{};  ///< Required of the entry, even if the tensor could be resized.
  bool flat = false;                        ///< Only the element count of `expected_shape` is required.
};

/// A slot that requires the shape which `tensor` has. One without elements has none yet, and takes any. So
/// does one without axes, as a new `xt::xarray` is.
template <tensor_storage T>
weight_slot slot_of_same_shape(std::string name, T& tensor) {
  weight_slot slot{.name = std::move(name), .destination = tensor_destination(tensor), .flat = flat_range<T>};
  if (const extents shape = detail::shape_of(tensor);
      !shape.empty() && detail::data_of(tensor) != nullptr && element_count(shape) != 0)
    slot.expected_shape = shape;
  return slot;
}

/// Gathers which entry goes where, and everything that is wrong, before any element is written.
class weight_plan {
 public:
  /// `file` must outlive the plan.
  weight_plan(const weight_file& file, bool allow_lossy)
      : index_(index_of(file)), allow_lossy_(allow_lossy) {}

  TENON_DECL void assign(std::size_t position, const weight_slot& slot);

  /// Whether the slot could take the entry. If not, that is one of the problems.
  TENON_DECL bool fits(std::size_t position, const weight_slot& slot);

  TENON_DECL void missing(std::string name);
  TENON_DECL void unused(std::size_t position);
  TENON_DECL void refuse(errc code, std::string name, std::string message);

  /// Throws one error that lists every problem. It has the code of the first.
  TENON_DECL void check() const;

  /// Checks, then fills every destination.
  TENON_DECL void run(const progress_callback& callback = {}) const;

 private:
  struct step {
    std::size_t position;
    tensor_destination destination;
  };
  struct problem {
    errc code;
    std::string name;
    std::string message;
  };

  const weight_index& index_;
  bool allow_lossy_;
  std::vector<step> steps_;
  std::vector<problem> problems_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/plan.ipp>
#endif
