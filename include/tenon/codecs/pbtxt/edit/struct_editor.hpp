#pragma once

#include <tenon/base/utf8.hpp>
#include <tenon/codecs/pbtxt/edit/message_row.hpp>
#include <tenon/codecs/pbtxt/edit/pairing.hpp>
#include <tenon/codecs/pbtxt/edit/rearrange.hpp>
#include <tenon/codecs/pbtxt/print/printer.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>
#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

/// An object as its text gives it, and as it should be.
struct change {
  const schema* type;
  const void* before;
  const void* after;
  const void* preset = nullptr;  ///< What a reader starts from. Null stands for a value-initialized object.

  [[nodiscard]] bool is_none() const { return equal(*type, before, after, compared::values); }

  /// The change to the content, for as long as an optional is set both before and after.
  [[nodiscard]] change unwrapped() const {
    if (type->kind != schema_kind::optional) return *this;
    const auto& holder = type->as<optional_schema>();
    const change content{holder.content, holder.get(before), holder.get(after)};
    return content.before != nullptr && content.after != nullptr ? content.unwrapped() : *this;
  }
};

/// Walks a text's tree beside the two objects, and edits the text where they differ.
class struct_editor {
 public:
  /// The fields of a variant's struct decide which struct a reader takes, so an edit among them may not read
  /// back. `reprints_variants` avoids that, at the cost of their comments.
  struct_editor(const text_style& style, bool reprints_variants)
      : style_(style), reprints_variants_(reprints_variants) {}

  std::string edited_file(const source_value& file, const change& whole) {
    message_row row(file, item_row::kind::file, {}, style_);
    if (!edit_body(row, whole)) {
      for (std::size_t i = 0; i < file.fields.size(); ++i) row.remove_field(i);
      const std::string printed = printer(false).print(*whole.type, whole.after);
      if (!printed.empty()) row.insert_fields(0, side::after, printed);
    }
    return row.text();
  }

 private:
  using positions = std::vector<std::size_t>;

  static std::string printed_value(const schema& type, const void* object, const void* preset = nullptr) {
    return value_alone(printer(false).print_value("v", type, object, preset));
  }

  /// The alternative that a variant holds both before and after, if it may be edited.
  [[nodiscard]] const alternative_schema* kept_alternative(const change& one) const {
    if (one.type->kind != schema_kind::variant) return nullptr;
    const alternative_schema& held = one.type->as<variant_schema>().held(one.after);
    const bool is_kept = &held == &one.type->as<variant_schema>().held(one.before);
    return is_kept && (!reprints_variants_ || !held.names.empty()) ? &held : nullptr;
  }

  /// Gives false, and does nothing, if the value must be printed anew.
  bool edit_body(message_row& row, const change& one) {
    if (one.type->kind == schema_kind::built) {
      const auto& built = one.type->as<built_schema>();
      return edit_body(
          row, {built.settings, built.settings_of(one.before).get(), built.settings_of(one.after).get()});
    }
    if (const alternative_schema* held = kept_alternative(one)) {
      const change inner{held->type, held->get(one.before), held->get(one.after)};
      if (held->names.empty()) return edit_body(row, inner);
      row.set({}, edited_value(row, {}, inner));
      return true;
    }
    if (one.type->kind != schema_kind::message) return false;
    const auto& type = one.type->as<message_schema>();
    edit_struct(row, type.layout(),
                {&type, one.before, one.after, one.preset ? one.preset : type.defaults()});
    return true;
  }

  /// For each field of the struct, and then for the unknown ones together, where the text has it.
  static std::vector<positions> find_fields(const message_row& row, const message_layout& layout) {
    std::vector<positions> found(layout.fields.size() + 1);
    for (std::size_t i = 0; i < row.fields().size(); ++i) {
      const field_schema* field = layout.find(row.fields()[i].name);
      found[field != nullptr ? layout.index_of(*field) : layout.fields.size()].push_back(i);
    }
    return found;
  }

  /// A new field follows the member of its oneof that it replaces, or else the nearest earlier member.
  static std::size_t anchor_for(const message_row& row, const message_layout& layout,
                                const std::vector<positions>& found, const field_schema& field) {
    std::size_t anchor = row.last_field();
    for (const field_schema& other : layout.fields) {
      const positions& given = found[layout.index_of(other)];
      if (given.empty()) continue;
      if (field.oneof != 0 && other.oneof == field.oneof) return given.back();
      if (&other < &field) anchor = given.back();
    }
    return anchor;
  }

  void edit_struct(message_row& row, const message_layout& layout, const change& whole) {
    const std::vector<positions> found = find_fields(row, layout);
    // New fields come second, so that they do not split a list that grows.
    for (const bool is_new : {false, true}) {
      for (const field_schema& field : layout.fields) {
        const positions& given = found[layout.index_of(field)];
        const change one{field.type, field.in(whole.before), field.in(whole.after), field.in(whole.preset)};
        if (given.empty() != is_new) continue;
        located_in({.path = field.name}, [&] {
          if (field.oneof != 0) check_alone_in_oneof(layout, field, whole.after);
          if (one.is_none()) return;
          edit_field(row, field, given, is_new ? anchor_for(row, layout, found, field) : 0, one);
        });
      }
    }
    const unknown_fields* kept = layout.unknown_in(whole.after);
    if (kept == nullptr || *kept == *layout.unknown_in(whole.before)) return;
    for (const std::size_t i : found.back()) row.remove_field(i);
    if (!kept->empty())
      row.insert_fields(row.last_field(), side::after, unknown_store::readable(*kept, format_name));
  }

  /// `anchor` is for a field that is not `given`.
  void edit_field(message_row& row, const field_schema& field, const positions& given, std::size_t anchor,
                  const change& one) {
    if (!given.empty() && edit_values(row, given, one.unwrapped())) return;
    const std::string_view name = given.empty() ? field.name : row.fields()[given[0]].name;
    const std::string printed = printer(false).print_field(name, field, one.after, one.preset);
    if (given.empty()) {
      if (!printed.empty()) row.insert_fields(anchor, side::after, printed);
      return;
    }
    for (std::size_t i = printed.empty() ? 0 : 1; i < given.size(); ++i) row.remove_field(given[i]);
    if (!printed.empty()) row.replace_field(given[0], printed);
  }

  /// Gives false, and does nothing, if the field must be printed anew.
  bool edit_values(message_row& row, const positions& given, const change& one) {
    std::vector<value_place> places;
    for (const std::size_t field : given) {
      for (std::size_t i = 0; i < row.fields()[field].values.size(); ++i) places.push_back({field, i});
    }
    const schema* type = one.type;
    if (type->kind == schema_kind::sequence) return edit_list(row, given.back(), places, one);
    if (type->kind == schema_kind::map) return edit_map(row, given.back(), places, one);
    if (const alternative_schema* held = kept_alternative(one); held && held->type->is_repeated())
      return edit_values(row, given, {held->type, held->get(one.before), held->get(one.after)});
    if (type->kind == schema_kind::variant) type = type->as<variant_schema>().held(one.after).type;
    if ((!type->is_scalar() && !type->is_message()) || row.fields()[given.back()].is_list) return false;
    row.set(places.back(), edited_value(row, places.back(), one));
    return true;
  }

  std::string edited_value(message_row& row, value_place place, const change& whole) {
    const source_value& old = row.value(place);
    if (whole.is_none()) return std::string(old.text);
    const change one = whole.unwrapped();
    const placement at = row.placement_of(place);
    if (spells_message(old.text)) {
      message_row inner(old, item_row::kind::message, at, style_);
      if (edit_body(inner, one)) return inner.text();
    }
    const bool keeps_utf8 = one.type->kind == schema_kind::string && !is_ascii(old.text);
    return style_.laid_out_like(
        keeps_utf8 ? quoted_utf8(string_at(one.after)) : printed_value(*one.type, one.after, one.preset), old,
        at);
  }

  static bool is_ascii(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](char c) { return static_cast<unsigned char>(c) < 0x80; });
  }

  /// The printer would escape each byte of a character that is not ASCII.
  static std::string quoted_utf8(std::string_view text) {
    std::string out = "\"";
    for (; !text.empty(); text.remove_prefix(character_length(text))) {
      const std::string_view character = text.substr(0, character_length(text));
      std::string escaped(longest_escape * character.size(), ' ');
      const std::string_view spelling = between(escaped.data(), escape_plain(character, escaped.data()));
      out += character.size() > 1 && !is_control_character(character) ? character : spelling;
    }
    return out + '"';
  }

  static std::vector<std::string> printed_items(const sequence_schema& list, const void* object) {
    std::vector<std::string> items(list.length(object));
    for (std::size_t i = 0; i < items.size(); ++i)
      items[i] = printed_value(*list.element, list.at(object, i));
    return items;
  }

  /// An array's items are known by their positions. So are the numbers of a list, such as a shape, unless the
  /// list has another length or has only been reordered.
  static origins pair_items(const sequence_schema& list, const change& one) {
    origins in_place(list.length(one.after));
    std::iota(in_place.begin(), in_place.end(), std::size_t{0});
    if (list.fixed_length >= 0) return in_place;
    const std::vector<std::string> before = printed_items(list, one.before);
    const std::vector<std::string> after = printed_items(list, one.after);
    const auto sorted = [](std::vector<std::string> items) {
      std::sort(items.begin(), items.end());
      return items;
    };
    const bool has_numbers = list.element->is_scalar() && list.element->size != 0;
    if (has_numbers && before.size() == after.size() && sorted(before) != sorted(after)) return in_place;
    return list_pairing(before, after).run();
  }

  bool edit_list(message_row& row, std::size_t field, const std::vector<value_place>& places,
                 const change& one) {
    const auto& list = one.type->as<sequence_schema>();
    if (list.length(one.after) == 0 || list.length(one.before) != places.size()) return false;
    const origins from = pair_items(list, one);
    const auto edited = [&](std::size_t i) {
      const change item{list.element, list.at(one.before, from[i]), list.at(one.after, i),
                        list.preset_at(one.preset, i)};
      return located_in({.index = i}, [&] { return edited_value(row, places[from[i]], item); });
    };
    rearrange(row, field, places, from, edited,
              [&](std::size_t i) { return printed_value(*list.element, list.at(one.after, i)); });
    return true;
  }

  /// As the printer spells it.
  static std::string key_of(const map_schema& map, const source_value& entry) {
    std::string text;
    for (const source_field& field : entry.fields) {
      if (field.name == "key") text = field.text;
    }
    const erased_object parsed = map.make_entry();
    bind_text(text, *map.entry, parsed.get(), {});
    return printed_value(*map.key, map.entry->layout().fields[0].in(parsed.get()));
  }

  static std::map<std::string, const void*> values_by_key(const map_schema& map, const void* object) {
    std::map<std::string, const void*> values;
    for (const map_item& item : map.items(object)) values[printed_value(*map.key, item.key)] = item.value;
    return values;
  }

  /// Entries keep their order, and new ones follow them.
  bool edit_map(message_row& row, std::size_t field, const std::vector<value_place>& places,
                const change& one) {
    const auto& map = one.type->as<map_schema>();
    if (map.length(one.after) == 0) return false;
    const auto before = values_by_key(map, one.before);
    const auto after = values_by_key(map, one.after);
    std::map<std::string, value_place> entries;  // Of two with one key, the last counts.
    for (const value_place place : places) {
      const std::string key = key_of(map, row.value(place));
      if (after.contains(key) && before.contains(key)) {
        entries[key] = place;
      } else {
        row.remove(place);
      }
    }
    for (const map_item& item : map.items(one.after)) {
      const std::string key = printed_value(*map.key, item.key);
      if (const auto entry = entries.find(key); entry != entries.end()) {
        edit_entry(row, entry->second, *map.entry, {map.value, before.at(key), item.value});
      } else {
        row.insert(places.empty() ? value_place{field, 0} : places.back(), side::after,
                   "{\nkey: " + key + printer(false).print_value("value", *map.value, item.value) + "}\n");
      }
    }
    return true;
  }

  void edit_entry(message_row& row, value_place place, const message_schema& entry, change value) {
    if (value.is_none()) return;
    const field_schema& field = entry.layout().fields[1];
    value.preset = field.in(entry.defaults());
    message_row inner(row.value(place), item_row::kind::message, row.placement_of(place), style_);
    edit_field(inner, field, find_fields(inner, entry.layout())[1], inner.last_field(), value);
    row.set(place, inner.text());
  }

  const text_style& style_;
  bool reprints_variants_;
};

}  // namespace tenon::detail::pbtxt
