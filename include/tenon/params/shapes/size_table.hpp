#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/shapes/formula.hpp>
#include <tenon/tensor/extents.hpp>

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The named sizes of one model: those that are given, and those that its tensors determine.
class size_table {
 public:
  /// `sizes` must outlive the table.
  TENON_DECL void give(const model_sizes& sizes);

  /// The position of a size of the whole model. The name must outlive the table.
  TENON_DECL std::size_t model_size(std::string_view name);

  /// Adds an object with sizes of its own inside the object `outer`, and gives its number.
  TENON_DECL std::size_t add_object(std::size_t outer, std::span<const std::string_view> names);

  /// Notes that `formula` is `extent` in the tensor `setter`. Both must stay valid until the last call.
  TENON_DECL void observe(size_formula formula, std::size_t object, std::size_t extent,
                          std::string_view setter);

  /// Determines all that the observations do.
  TENON_DECL void solve();

  /// Nothing if a size in it is unknown.
  [[nodiscard]] TENON_DECL std::optional<std::size_t> value_of(size_formula formula,
                                                               std::size_t object) const;

  /// The same, but an unknown size is an error.
  [[nodiscard]] TENON_DECL std::size_t known_value(size_formula formula, std::size_t object) const;

  /// Throws unless `found` is the declared shape.
  TENON_DECL void check(const declared_shape& declared, const extents& found) const;

  /// Throws unless `formula` is `found`. `what` is a plural, such as "items".
  TENON_DECL void check(size_formula formula, std::size_t object, std::size_t found,
                        std::string_view what) const;

  /// The model's sizes that are known.
  [[nodiscard]] TENON_DECL model_sizes known() const;

 private:
  static constexpr std::size_t none = ~std::size_t{0};
  static constexpr std::size_t several = none - 1;

  struct size {
    std::string_view name;
    std::optional<std::size_t> value{};
    std::optional<std::string_view> setter{};  ///< Absent if the size was given.
  };

  struct object_sizes {
    std::size_t outer;
    std::size_t level;
    std::size_t first;  ///< In `sizes_`.
  };

  struct observation {
    size_formula formula;
    std::size_t object;
    std::size_t extent;
    std::string_view setter;
  };

  [[nodiscard]] TENON_DECL std::size_t position_of(const size_factor& factor, std::size_t object) const;

  /// Takes `guess` for each unknown size, and sets `unknown` to the position of that size, or to `several`.
  /// A result that overflows becomes the largest number.
  [[nodiscard]] TENON_DECL std::size_t evaluate(size_formula formula, std::size_t object, std::size_t guess,
                                                std::size_t& unknown) const;

  /// The least guess that makes the formula at least `extent`.
  [[nodiscard]] TENON_DECL std::size_t search(size_formula formula, std::size_t object,
                                              std::size_t extent) const;

  /// False if the observation may be of use later.
  TENON_DECL bool settle(const observation& seen);

  /// Whether some values of the unknown sizes could make the formula `extent`.
  [[nodiscard]] TENON_DECL bool may_be(size_formula formula, std::size_t object, std::size_t extent) const;

  /// Adds the position of each size in `formula` that is not there yet.
  TENON_DECL void list_sizes(size_formula formula, std::size_t object, std::vector<std::size_t>& found) const;

  /// Says where each of those sizes got its value.
  [[nodiscard]] TENON_COLD TENON_DECL std::string reasons(std::span<const std::size_t> positions) const;

  [[nodiscard]] TENON_COLD TENON_DECL error mismatch(const declared_shape& declared,
                                                     const extents& found) const;

  std::vector<size> sizes_;
  name_numbers model_sizes_;           // Their positions in `sizes_`.
  std::vector<object_sizes> objects_;  // Their numbers start at 1.
  std::vector<observation> waiting_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/shapes/size_table.ipp>
#endif
