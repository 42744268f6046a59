#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/load/slot.hpp>
#include <tenon/params/shapes/scopes.hpp>
#include <tenon/reflect/describe.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A field of a struct, for telling which names it could take.
struct weight_member {
  const field_info* field;  ///< Null if it holds no weights.
  bool is_tensor;
};

/// What the descriptions say of the place that a walk through an object has reached, and what a file offers
/// there.
class field_context {
 public:
  /// `offered` must outlive the context.
  explicit field_context(const offered_weights& offered) : offered_(&offered) {}

  size_scopes sizes;
  /// The offered names that some struct lists as `ignored`.
  std::vector<std::string_view> ignored;
  /// Set within an array that the file has as one entry for each row. Its `.shape()` is not theirs.
  bool in_rows = false;

  [[nodiscard]] const offered_weights& offered() const { return *offered_; }

  /// For a field that has words, or is transposed.
  TENON_DECL void enter_field(std::string_view parent, const field_info& field);
  TENON_DECL void leave_field(const field_info& field);

  /// Each name covers the entries beneath it too.
  TENON_DECL void ignore(std::string_view parent, std::span<const std::string_view> names);

  /// The slot for a tensor in the present field.
  [[nodiscard]] weight_slot slot(const std::string& name, const tensor_destination& destination) const {
    return {.name = name,
            .destination = destination,
            .transposed = transposed_,
            .words = words_,
            .parent_length = parent_length_,
            .declared = in_rows || words_.empty() ? declared_shape() : sizes.shape()};
  }

  /// The first of the field's name and aliases that the file offers.
  [[nodiscard]] TENON_DECL std::string field_name(std::string_view parent, const field_info& field) const;

  /// Whether the present field, or one of its parts, is on offer.
  [[nodiscard]] TENON_DECL bool offers(const std::string& name) const;

  /// The number of entries that a tensor in the present field would take.
  [[nodiscard]] TENON_DECL std::size_t entries_for(const std::string& name) const;

  /// Whether the file has `name.0`, and not `name`.
  [[nodiscard]] TENON_DECL bool offers_rows(const std::string& name) const;

 private:
  const offered_weights* offered_;
  bool transposed_ = false;
  weight_words words_;
  std::size_t parent_length_ = 0;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/context.ipp>
#endif
