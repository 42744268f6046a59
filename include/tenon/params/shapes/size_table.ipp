#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/shapes/size_table.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

inline std::size_t capped_product(std::size_t a, std::size_t b) {
  constexpr std::size_t safe = largest_size >> (std::numeric_limits<std::size_t>::digits / 2);
  return (a | b) <= safe || b == 0 || a <= largest_size / b ? a * b : largest_size;
}

/// As it was declared, with what `.where` defines in place of each such name.
TENON_COLD inline std::string formula_text(size_formula formula) {
  std::string text = formula.empty() ? "any" : "";
  for (const size_factor& factor : formula) {
    if (!text.empty()) text += factor.starts_term ? " + " : "*";
    if (factor.definition == nullptr) {
      append_pieces(text, {factor.name.empty() ? text_piece(factor.value) : factor.name});
      continue;
    }
    const std::string inner = formula_text(*factor.definition);
    text += formula.size() > 1 && inner.find('+') != std::string::npos ? "(" + inner + ")" : inner;
  }
  return text;
}

TENON_DECL void size_table::give(const model_sizes& sizes) {
  for (const auto& [name, value] : sizes) sizes_[model_size(name)].value = value;
}

TENON_DECL std::size_t size_table::model_size(std::string_view name) {
  const auto [found, is_new] = model_sizes_.try_emplace(std::string(name), sizes_.size());
  if (is_new) sizes_.push_back({name});
  return found->second;
}

TENON_DECL std::size_t size_table::add_object(std::size_t outer, std::span<const std::string_view> names) {
  objects_.push_back({outer, outer == 0 ? 0 : objects_[outer - 1].level + 1, sizes_.size()});
  for (const std::string_view name : names) sizes_.push_back({name});
  return objects_.size();
}

TENON_DECL std::size_t size_table::position_of(const size_factor& factor, std::size_t object) const {
  if (factor.from == size_factor::source::model) return factor.value;
  while (objects_[object - 1].level != factor.level) object = objects_[object - 1].outer;
  return objects_[object - 1].first + factor.value;
}

TENON_DECL std::size_t size_table::evaluate(size_formula formula, std::size_t object, std::size_t guess,
                                            std::size_t& unknown) const {
  std::size_t sum = 0;
  std::size_t product = 1;
  for (const size_factor& factor : formula) {
    std::size_t value = factor.value;
    if (factor.definition != nullptr) {
      value = evaluate(*factor.definition, object, guess, unknown);
    } else if (factor.from != size_factor::source::number) {
      const std::size_t position = position_of(factor, object);
      value = sizes_[position].value.value_or(guess);
      if (!sizes_[position].value) unknown = unknown == none || unknown == position ? position : several;
    }
    const bool ends_term = factor.starts_term && &factor != formula.data();
    if (ends_term) sum = capped_sum(sum, product);
    product = ends_term ? value : capped_product(product, value);
  }
  return capped_sum(sum, product);
}

TENON_DECL std::size_t size_table::search(size_formula formula, std::size_t object,
                                          std::size_t extent) const {
  // A formula never falls as a size grows, and is never below a size that counts in it.
  std::size_t unknown = none;
  std::size_t low = 0;
  for (std::size_t high = extent; low < high;) {
    const std::size_t middle = low + (high - low) / 2;
    if (evaluate(formula, object, middle, unknown) < extent) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

TENON_DECL bool size_table::settle(const observation& seen) {
  std::size_t unknown = none;
  const std::size_t at_zero = evaluate(seen.formula, seen.object, 0, unknown);
  if (unknown == none || unknown == several) return unknown == none;
  if (seen.formula.size() == 1 && seen.formula[0].definition == nullptr) {
    sizes_[unknown] = {sizes_[unknown].name, seen.extent, seen.setter};
    return true;
  }
  // A size that is multiplied by zero could be anything.
  if (evaluate(seen.formula, seen.object, 1, unknown) == at_zero) return true;
  const std::size_t value = search(seen.formula, seen.object, seen.extent);
  if (evaluate(seen.formula, seen.object, value, unknown) == seen.extent)
    sizes_[unknown] = {sizes_[unknown].name, value, seen.setter};
  return true;
}

TENON_DECL void size_table::observe(size_formula formula, std::size_t object, std::size_t extent,
                                    std::string_view setter) {
  const observation seen{formula, object, extent, setter};
  if (!settle(seen)) waiting_.push_back(seen);
}

TENON_DECL void size_table::solve() {
  while (std::erase_if(waiting_, [&](const observation& seen) { return settle(seen); }) != 0) continue;
  waiting_.clear();
}

TENON_DECL std::optional<std::size_t> size_table::value_of(size_formula formula, std::size_t object) const {
  std::size_t unknown = none;
  const std::size_t value = evaluate(formula, object, 0, unknown);
  return unknown == none ? std::optional(value) : std::nullopt;
}

TENON_DECL std::size_t size_table::known_value(size_formula formula, std::size_t object) const {
  if (const auto value = value_of(formula, object)) return *value;
  std::vector<std::size_t> positions;
  list_sizes(formula, object, positions);
  std::erase_if(positions, [&](std::size_t position) { return sizes_[position].value.has_value(); });
  std::string names;
  for (const std::size_t position : positions)
    append_pieces(names, {names.empty() ? "" : " or ", quote(sizes_[position].name)});
  throw error(errc::invalid_argument,
              {"nothing determines the size ", names, " in ", formula_text(formula),
               positions.size() > 1 ? "; give all but one" : "; give it", " in .sizes"});
}

TENON_DECL bool size_table::may_be(size_formula formula, std::size_t object, std::size_t extent) const {
  std::size_t unknown = none;
  const std::size_t at_zero = evaluate(formula, object, 0, unknown);
  if (unknown == none) return formula.empty() || at_zero == extent;
  return unknown == several || evaluate(formula, object, search(formula, object, extent), unknown) == extent;
}

TENON_DECL void size_table::check(const declared_shape& declared, const extents& found) const {
  const shape_rule& rule = *declared.rule;
  if (rule.size() != found.size()) throw mismatch(declared, found);
  const std::vector<size_factor>* open = nullptr;
  for (std::size_t axis = 0; axis < rule.size(); ++axis) {
    if (rule[axis].empty() || value_of(rule[axis], declared.object) == found[axis]) continue;
    if (!may_be(rule[axis], declared.object, found[axis])) throw mismatch(declared, found);
    open = &rule[axis];
  }
  if (open != nullptr) static_cast<void>(known_value(*open, declared.object));
}

TENON_DECL void size_table::check(size_formula formula, std::size_t object, std::size_t found,
                                  std::string_view what) const {
  if (formula.empty() || (may_be(formula, object, found) && known_value(formula, object) == found)) return;
  std::vector<std::size_t> positions;
  list_sizes(formula, object, positions);
  std::string expected = formula_text(formula);
  if (const auto value = value_of(formula, object); value && !positions.empty())
    append_pieces(expected, {" = ", *value});
  throw error(errc::shape_mismatch,
              {"expected ", expected, " ", what, ", found ", found, reasons(positions)});
}

TENON_DECL void size_table::list_sizes(size_formula formula, std::size_t object,
                                       std::vector<std::size_t>& found) const {
  for (const size_factor& factor : formula) {
    if (factor.definition != nullptr) {
      list_sizes(*factor.definition, object, found);
    } else if (factor.from != size_factor::source::number) {
      const std::size_t position = position_of(factor, object);
      if (std::find(found.begin(), found.end(), position) == found.end()) found.push_back(position);
    }
  }
}

TENON_DECL std::string size_table::reasons(std::span<const std::size_t> positions) const {
  std::string text;
  for (const std::size_t position : positions) {
    const size& each = sizes_[position];
    if (!each.value) continue;
    append_pieces(text, {text.empty() ? "; " : ", ", each.name, " is ", *each.value, " in "});
    append_pieces(text, {each.setter ? quote(*each.setter) : ".sizes"});
  }
  return text;
}

TENON_DECL error size_table::mismatch(const declared_shape& declared, const extents& found) const {
  const shape_rule& rule = *declared.rule;
  std::string names;
  std::string numbers;
  std::vector<std::size_t> at_fault;
  for (std::size_t axis = 0; axis < rule.size(); ++axis) {
    const auto value = rule[axis].empty() ? std::nullopt : value_of(rule[axis], declared.object);
    const std::string text = formula_text(rule[axis]);
    append_pieces(names, {axis == 0 ? "" : ", ", text});
    append_pieces(numbers, {axis == 0 ? "" : ", ", value ? text_piece(*value) : text});
    if (rule.size() == found.size() && !may_be(rule[axis], declared.object, found[axis]))
      list_sizes(rule[axis], declared.object, at_fault);
  }
  return {errc::shape_mismatch,
          text_from({"expected the shape [", names, names == numbers ? "" : "] = [",
                     names == numbers ? "" : numbers, "], found ", found, reasons(at_fault)})};
}

TENON_DECL model_sizes size_table::known() const {
  model_sizes values;
  for (const auto& [name, position] : model_sizes_) {
    if (const auto value = sizes_[position].value) values.emplace_hint(values.end(), name, *value);
  }
  return values;
}

}  // namespace tenon::detail
