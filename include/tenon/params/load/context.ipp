#pragma once

#include <tenon/params/load/context.hpp>
#include <tenon/params/load/spellings.hpp>

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL void field_context::enter_field(std::string_view parent, const field_info& field) {
  transposed_ = field.transposed;
  words_ = field.words;
  parent_length_ = parent.size();
  if (!field.words.empty()) sizes.enter_field(field.words);
}

TENON_DECL void field_context::leave_field(const field_info& field) {
  // The words of an enclosing field need not come back: one that holds a struct has only sizes in them.
  transposed_ = false;
  words_ = {};
  if (!field.words.empty()) sizes.leave();
}

TENON_DECL void field_context::ignore(std::string_view parent, std::span<const std::string_view> names) {
  for (const std::string_view name : names) {
    const std::string path = child_name(parent, name);
    for (auto next = offered_->lower_bound(path); next != offered_->end() && next->first.starts_with(path);
         ++next) {
      if (next->first.size() == path.size() || next->first[path.size()] == '.')
        ignored.push_back(next->first);
    }
  }
}

TENON_DECL std::string field_context::field_name(std::string_view parent, const field_info& field) const {
  const std::span<const std::string_view> aliases = field.aliases();
  const bool has_parts =
      has_word(field.words, word_kind::joined) || has_word(field.words, word_kind::stacked);
  for (std::size_t i = 0; !aliases.empty() && i <= aliases.size(); ++i) {
    // An empty alias puts a struct's members beside those of the struct that holds it.
    const std::string_view own = i == 0 ? field.name : aliases[i - 1];
    std::string name = own.empty() ? std::string(parent) : child_name(parent, own);
    // What lies beneath the name of such a field may be its parts, which an alias still wins over.
    if (has_parts ? offered_->contains(name) : is_offered(*offered_, name)) return name;
  }
  return child_name(parent, field.name);
}

TENON_DECL bool field_context::offers(const std::string& name) const {
  const spelled_parts parts =
      best_spelling(*offered_, std::string_view(name).substr(0, parent_length_), words_);
  return parts.names.empty() ? is_offered(*offered_, name) : parts.offered != 0 || offered_->contains(name);
}

TENON_DECL std::size_t field_context::entries_for(const std::string& name) const {
  if (offered_->contains(name)) return 1;
  return best_spelling(*offered_, std::string_view(name).substr(0, parent_length_), words_).offered;
}

TENON_DECL bool field_context::offers_rows(const std::string& name) const {
  return !transposed_ && !has_word(words_, word_kind::stacked) && !offered_->contains(name) &&
         is_offered(*offered_, child_name(name, "0"));
}

}  // namespace tenon::detail
