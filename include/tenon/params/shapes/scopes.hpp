#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/shapes/formula.hpp>
#include <tenon/params/shapes/size_table.hpp>
#include <tenon/reflect/weight_words.hpp>

#include <cstddef>
#include <forward_list>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// A container whose number of items is declared.
struct counted_container {
  std::string name;
  size_formula formula;
  std::size_t object;
  std::size_t items;
};

/// Follows a walk through a model, and looks up the names in each declaration. The layers of a model repeat,
/// so it does that once for each path of fields, not for each tensor.
class size_scopes {
 public:
  size_table table;
  std::vector<counted_container> counted;
  /// The sizes to cut into shares, if any. It must be set before the walk, and outlive this object.
  const split_options* split = nullptr;

  /// `words` and `names` are constants, whose addresses tell one field or struct from another.
  TENON_DECL void enter_field(weight_words words);
  TENON_DECL void enter_object(std::span<const std::string_view> names);
  TENON_DECL void leave();

  /// Of the field that was entered last. It has no rule if none is declared.
  [[nodiscard]] declared_shape shape() const {
    return {current_ != nullptr && current_->has_shape ? &current_->shape : nullptr, object_};
  }

  /// For a field with `.count()`.
  TENON_DECL void count(const std::string& name, std::size_t items);

  /// Keeps a rule that no description declares.
  [[nodiscard]] declared_shape keep(shape_rule rule) { return {&kept_.emplace_front(std::move(rule))}; }

  /// Throws unless the split is possible for the declarations that the walk has met.
  TENON_DECL void check_split() const;

 private:
  struct scope {
    scope* outer = nullptr;
    const void* key = nullptr;
    std::vector<scope*> inner{};
    std::vector<std::pair<std::string_view, std::vector<size_factor>>> definitions{};
    std::span<const std::string_view> own{};  ///< Empty if `.where` defines them all.
    std::size_t levels = 0;                   ///< How many scopes with `own` sizes lead here, with this one.
    bool has_shape = false;
    shape_rule shape{};
    std::vector<size_factor> count{};
  };

  /// Enters the scope for `key`, and says whether it is new.
  TENON_DECL bool enter(const void* key);

  TENON_DECL static const std::vector<size_factor>* definition_of(std::string_view name, const scope* from);

  TENON_DECL size_factor look_up(std::string_view name, const scope* from);

  TENON_DECL std::vector<size_factor> formula_of(const weight_word& extent, const scope* from);

  TENON_DECL void note_split_names(size_formula formula);

  std::forward_list<scope> scopes_;
  std::vector<scope*> outermost_;
  scope* current_ = nullptr;
  std::size_t object_ = 0;
  std::vector<std::size_t> outer_objects_;
  std::forward_list<shape_rule> kept_;
  std::set<std::string_view> split_in_shapes_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/shapes/scopes.ipp>
#endif
