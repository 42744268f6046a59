#pragma once

#include <tenon/base/progress.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/writing.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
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

  void assign(std::size_t position, const weight_slot& slot) {
    if (fits(position, slot)) steps_.push_back({position, slot.destination});
  }

  /// Whether the slot could take the entry. If not, that is one of the problems.
  bool fits(std::size_t position, const weight_slot& slot) {
    const weight_entry& entry = index_.entries[position];
    try {
      if (slot.expected_shape &&
          *slot.expected_shape != (slot.flat ? extents{element_count(entry.shape)} : entry.shape)) {
        throw error(errc::shape_mismatch, "expected the shape " + shape_text(*slot.expected_shape) +
                                              ", found " + shape_text(entry.shape));
      }
      check_conversion(entry.dtype, slot.destination.check(entry.shape, entry.dtype), allow_lossy_);
      return true;
    } catch (const error& failure) {
      const bool renamed = !slot.name.empty() && slot.name != entry.name;
      refuse(failure.code(), entry.name,
             failure.message() + (renamed ? " (for " + in_quotes(slot.name) + ')' : ""));
      return false;
    }
  }

  void missing(std::string name) { refuse(errc::missing, std::move(name), "missing from the file"); }
  void unused(std::size_t position) {
    const weight_entry& entry = index_.entries[position];
    refuse(errc::unknown_name, entry.name,
           entry.shape.empty()
               ? "unused: no tensor takes it, and a number does so only if it is marked .weight()"
               : "unused: no tensor takes it");
  }
  void refuse(errc code, std::string name, std::string message) {
    problems_.push_back({code, std::move(name), std::move(message)});
  }

  /// Throws one error that lists every problem. It has the code of the first.
  void check() const {
    if (problems_.empty()) return;
    const problem& first = problems_.front();
    if (problems_.size() == 1)
      throw error(first.code, first.message, {.file = index_.file, .path = excerpt(first.name)});

    constexpr std::size_t most_for_hints = 50;  // Each missing name is compared with each unused one.
    std::vector<std::string_view> unused_names;
    for (const problem& each : problems_) {
      if (each.code == errc::unknown_name && problems_.size() <= most_for_hints)
        unused_names.emplace_back(each.name);
    }
    std::string message = std::to_string(problems_.size()) + " tensors do not match:";
    for (const problem& each : problems_) {
      message += "\n  " + excerpt(each.name) + ": " + each.message;
      if (each.code == errc::missing) message += suggestion(each.name, unused_names);
    }
    throw error(first.code, std::move(message), {.file = index_.file});
  }

  /// Checks, then fills every destination.
  void run(const progress_callback& callback = {}) const {
    check();
    element_progress progress(callback, "read");
    for (const step& each : steps_) progress.expect(index_.entries[each.position]);
    progress.start();
    for (const step& each : steps_) {
      index_.read(each.position, each.destination);
      progress.finish(index_.entries[each.position]);
    }
  }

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
