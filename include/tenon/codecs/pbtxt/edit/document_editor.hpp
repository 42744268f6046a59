#pragma once

#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/edit/message_row.hpp>
#include <tenon/codecs/pbtxt/edit/rearrange.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// Edits the text of one message of a document. An entry's line and column say which value it came from.
class document_editor {
 public:
  using document = tenon::pbtxt::document;
  using entry = tenon::pbtxt::entry;
  using value_kind = tenon::pbtxt::value_kind;

  document_editor(const source_value& message, item_row::kind what, const placement& at,
                  const text_style& style, const document& before)
      : row_(message, what, at, style), style_(style), before_(before) {
    for (std::size_t field = 0; field < message.fields.size(); ++field) {
      first_entries_.push_back(places_.size());
      const std::size_t count = std::max<std::size_t>(message.fields[field].values.size(), 1);
      for (std::size_t i = 0; i < count; ++i) {
        const entry& old = before.entries[places_.size()];
        unclaimed_[{old.line, old.column}] = places_.size();
        places_.push_back({field, i});
      }
    }
  }

  std::string edited(const document& after) {
    const std::vector<group> groups = grouped(after);
    origins from;
    for (const group& one : groups) from.push_back(one.field);
    const std::vector<spot> spots = spots_for(from);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      if (from[i] == new_item) {
        row_.insert_fields(spots[i].anchor, spots[i].where, text_of_document({{*groups[i].entries[0]}}));
        continue;
      }
      edit_field(groups[i]);
      if (spots[i].where != side::at) row_.move_field(from[i], spots[i].anchor, spots[i].where);
    }
    for (std::size_t field = 0; field < used_.size(); ++field) {
      if (!used_[field]) row_.remove_field(field);
    }
    return row_.text();
  }

 private:
  /// The entries that will stand in one field of the text.
  struct group {
    std::size_t field = new_item;
    std::vector<const entry*> entries{};
    origins items{};
  };

  /// The place that `one` came from, unless an earlier copy of it took that.
  const value_place* claim(const entry& one) {
    const auto found = unclaimed_.extract({one.line, one.column});
    if (found.empty()) return nullptr;
    const entry& old = before_.entries[found.mapped()];
    const bool is_empty = one.kind == value_kind::empty_list;
    const bool fits = old.name == one.name && (old.kind == value_kind::empty_list) == is_empty;
    return fits ? &places_[found.mapped()] : nullptr;
  }

  [[nodiscard]] bool can_join(const group& list, const entry& one) const {
    if (list.field == new_item || one.kind == value_kind::empty_list) return false;
    const source_field& field = row_.fields()[list.field];
    return field.is_list && !field.values.empty() && field.name == one.name;
  }

  std::vector<group> grouped(const document& after) {
    std::vector<group> groups;
    used_.resize(row_.fields().size());
    for (const entry& one : after.entries) {
      const value_place* place = claim(one);
      if (place != nullptr && !used_[place->field]) {
        used_[place->field] = true;
        groups.push_back({place->field});
        // New values just before a list belong in it too.
        while (groups.size() > 1 && groups.end()[-2].field == new_item &&
               can_join(groups.back(), *groups.end()[-2].entries[0])) {
          groups.back().entries.insert(groups.back().entries.begin(), groups.end()[-2].entries[0]);
          groups.back().items.push_back(new_item);
          groups.erase(groups.end() - 2);
        }
      } else if (groups.empty() || !can_join(groups.back(), one)) {
        groups.emplace_back();
      }
      groups.back().entries.push_back(&one);
      groups.back().items.push_back(place && place->field == groups.back().field ? place->item : new_item);
    }
    return groups;
  }

  static std::string printed_value(const entry& one) {
    return value_alone(text_of_document({{{"v", one.kind, one.text, one.message}}}));
  }

  void edit_field(const group& one) {
    std::vector<value_place> places;
    places.reserve(row_.fields()[one.field].values.size());
    for (std::size_t i = 0; i < row_.fields()[one.field].values.size(); ++i) places.push_back({one.field, i});
    if (places.empty()) return;
    rearrange(
        row_, one.field, places, one.items,
        [&](std::size_t i) { return edited_value(places[one.items[i]], *one.entries[i]); },
        [&](std::size_t i) { return printed_value(*one.entries[i]); });
  }

  std::string edited_value(value_place place, const entry& after) {
    const entry& old = before_.entries[first_entries_[place.field] + place.item];
    const source_value& value = row_.value(place);
    if (old == after) return std::string(value.text);
    const placement at = row_.placement_of(place);
    if (old.kind != value_kind::message || after.kind != value_kind::message)
      return style_.laid_out_like(printed_value(after), value, at);
    return document_editor(value, item_row::kind::message, at, style_, old.message).edited(after.message);
  }

  message_row row_;
  const text_style& style_;
  const document& before_;
  std::vector<value_place> places_;                                       ///< Of each old entry.
  std::vector<std::size_t> first_entries_;                                ///< Of each field.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> unclaimed_;  ///< By line and column.
  std::vector<bool> used_;  ///< Whether each field keeps an entry.
};

}  // namespace tenon::detail::pbtxt
