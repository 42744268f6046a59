#pragma once

#include <tenon/params/load/plan.hpp>
#include <tenon/params/load/problems.hpp>
#include <tenon/params/save/sources.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

namespace tenon::detail {

/// The number of a flat container's elements, as the product of its declared extents. It is empty if one of
/// them may be anything.
inline std::vector<size_factor> product_of(const shape_rule& rule) {
  std::vector<size_factor> product{{.value = 1}};
  for (const std::vector<size_factor>& extent : rule) {
    if (extent.empty()) return {};
    product.push_back({.from = size_factor::source::definition, .starts_term = false, .definition = &extent});
  }
  if (product.size() > 1) product.erase(product.begin());
  return product;
}

/// The declared shape of a flat container of `count` elements. One extent may be left to the count.
inline extents axes_of_flat(const declared_shape& declared, std::size_t count, const size_table& table) {
  const shape_rule& rule = *declared.rule;
  const auto is_any = [](const std::vector<size_factor>& extent) { return extent.empty(); };
  if (std::count_if(rule.begin(), rule.end(), is_any) > 1)
    throw error(errc::invalid_argument, R"(a flat container cannot tell the extents of two "_" axes)");
  table.check(product_of(rule), declared.object, count, "elements");
  extents shape;
  for (const std::vector<size_factor>& extent : rule)
    shape.push_back(extent.empty() ? 1 : table.known_value(extent, declared.object));
  const std::size_t others = element_count(shape);
  const auto any = static_cast<std::size_t>(std::find_if(rule.begin(), rule.end(), is_any) - rule.begin());
  if (any != rule.size() && others != 0) shape = with_axis(shape, any, count / others);
  if (element_count(shape) != count)
    throw error(errc::shape_mismatch, {"expected a multiple of ", others, " elements, found ", count});
  return shape;
}

inline void observe_member(const weight_slot& slot, const extents& shape, size_scopes& sizes) {
  const shape_rule& rule = *slot.declared.rule;
  if (slot.flat) {
    const declared_shape product = sizes.keep({product_of(rule)});
    return sizes.table.observe((*product.rule)[0], slot.declared.object, element_count(shape), slot.name);
  }
  for (std::size_t axis = 0; axis < rule.size() && rule.size() == shape.size(); ++axis)
    sizes.table.observe(rule[axis], slot.declared.object, shape[axis], slot.name);
}

inline void arrange_for_file(const weight_slot& slot, weight_source& source, const size_table& table) {
  if (slot.declared.rule != nullptr && slot.flat) {
    const extents shape = axes_of_flat(slot.declared, element_count(source.layout().shape), table);
    source = source.part(0, shape, strides_of(shape, memory_order::row_major));
  } else if (slot.declared.rule != nullptr) {
    table.check(slot.declared, source.layout().shape);
  }
  if (!slot.transposed) return;
  const stored_view& held = source.layout();
  if (held.shape.size() != (has_word(slot.words, word_kind::stacked) ? 3 : 2)) throw not_a_matrix(held.shape);
  source = source.part(0, last_two_swapped(held.shape), last_two_swapped(held.strides));
  source.is_transposed = true;
}

TENON_DECL void source_collector::settle() {
  size_scopes& sizes = context_.sizes;
  const std::span<named_tensor> added = std::span(tensors).last(slots.size());
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (slots[i].declared.rule != nullptr)
      observe_member(slots[i], source_in(added[i]).layout().shape, sizes);
  }
  std::vector<weight_problem> problems = settle_sizes(sizes);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    try {
      arrange_for_file(slots[i], source_in(added[i]), sizes.table);
    } catch (const error& failure) {
      problems.push_back({failure.code(), slots[i].name, failure.message()});
    }
  }
  if (!problems.empty()) throw mismatch_error({}, problems, {});
  slots.clear();
  sizes = {};
}

}  // namespace tenon::detail
