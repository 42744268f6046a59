#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/shapes/scopes.hpp>
#include <tenon/params/shapes/split.hpp>

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL bool size_scopes::enter(const void* key) {
  std::vector<scope*>& siblings = current_ != nullptr ? current_->inner : outermost_;
  for (scope* const sibling : siblings) {
    if (sibling->key != key) continue;
    current_ = sibling;
    return false;
  }
  current_ = &scopes_.emplace_front(
      scope{.outer = current_, .key = key, .levels = current_ != nullptr ? current_->levels : 0});
  siblings.push_back(current_);
  return true;
}

TENON_DECL void size_scopes::enter_field(weight_words words) {
  if (!enter(words.data())) return;
  scope& added = *current_;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].kind == word_kind::where)
      added.definitions.emplace_back(words[i].text, formula_of(words[i + 1], added.outer));
    if (words[i].kind == word_kind::count) added.count = formula_of(words[i + 1], added.outer);
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i].kind != word_kind::shape) continue;
    added.has_shape = true;
    for (const weight_word& extent : arguments_at(words, i))
      note_split_names(added.shape.emplace_back(formula_of(extent, &added)));
  }
}

TENON_DECL void size_scopes::enter_object(std::span<const std::string_view> names) {
  const auto is_open = [&](std::string_view name) { return definition_of(name, current_) == nullptr; };
  if (enter(names.data()) && std::any_of(names.begin(), names.end(), is_open)) {
    current_->own = names;
    ++current_->levels;
  }
  if (current_->own.empty()) return;
  outer_objects_.push_back(object_);
  object_ = table.add_object(object_, names);
}

TENON_DECL void size_scopes::leave() {
  if (!current_->own.empty()) {
    object_ = outer_objects_.back();
    outer_objects_.pop_back();
  }
  current_ = current_->outer;
}

TENON_DECL void size_scopes::count(const std::string& name, std::size_t items) {
  counted.push_back({name, current_->count, object_, items});
}

TENON_DECL const std::vector<size_factor>* size_scopes::definition_of(std::string_view name,
                                                                      const scope* from) {
  for (; from != nullptr; from = from->outer) {
    for (const auto& [defined, formula] : from->definitions) {
      if (defined == name) return &formula;
    }
  }
  return nullptr;
}

TENON_DECL size_factor size_scopes::look_up(std::string_view name, const scope* from) {
  using enum size_factor::source;
  if (const auto* const formula = definition_of(name, from))
    return {.from = definition, .definition = formula};
  for (; from != nullptr; from = from->outer) {
    for (std::size_t i = 0; i < from->own.size(); ++i) {
      if (from->own[i] == name) return {.from = object, .value = i, .level = from->levels - 1};
    }
  }
  return {.from = model, .value = table.model_size(name)};
}

TENON_DECL std::vector<size_factor> size_scopes::formula_of(const weight_word& extent, const scope* from) {
  if (extent.text.empty()) return {{.value = extent.number}};
  std::vector<size_factor> formula;
  scan_extent(extent.text, [&](const extent_factor& written) {
    size_factor& factor = formula.emplace_back(written.name.empty() ? size_factor{.value = written.number}
                                                                    : look_up(written.name, from));
    factor.starts_term = written.starts_term;
    factor.name = written.name;
    factor.is_split = split != nullptr && !factor.name.empty() &&
                      std::find(split->sizes.begin(), split->sizes.end(), factor.name) != split->sizes.end();
  });
  return formula;
}

TENON_DECL void size_scopes::note_split_names(size_formula formula) {
  for (const size_factor& factor : formula) {
    if (factor.is_split) split_in_shapes_.insert(factor.name);
    if (factor.definition != nullptr) note_split_names(*factor.definition);
  }
}

TENON_DECL void size_scopes::check_split() const {
  if (split == nullptr) return;
  if (split->ranks > 1 && split->sizes.empty())
    throw error(errc::invalid_argument, ".split has several ranks, but names no size to cut");
  for (const counted_container& container : counted) {
    if (!has_split(container.formula)) continue;
    throw error_at({.path = container.name}, errc::invalid_argument,
                   {".split cannot cut the .count() of a container; make it one .stacked() tensor"});
  }
  for (const std::string& name : split->sizes) {
    if (split_in_shapes_.contains(name)) continue;
    throw error(errc::invalid_argument,
                {".split names the size ", quote(name), ", which occurs in no shape"});
  }
}

}  // namespace tenon::detail
