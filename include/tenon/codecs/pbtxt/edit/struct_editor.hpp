#pragma once

#include <tenon/base/utf8.hpp>
#include <tenon/codecs/pbtxt/alternatives.hpp>
#include <tenon/codecs/pbtxt/edit/change.hpp>
#include <tenon/codecs/pbtxt/edit/message_row.hpp>
#include <tenon/codecs/pbtxt/edit/pairing.hpp>
#include <tenon/codecs/pbtxt/edit/rearrange.hpp>
#include <tenon/codecs/pbtxt/print/printer.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/presence.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <limits>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

/// Walks a text's tree beside the two objects, and edits the text where they differ.
class struct_editor {
 public:
  /// Limits are for the caller to check, on the whole result.
  struct_editor(const text_style& style, unknown policy) : style_(style), options_{.unknown = policy} {
    options_.limits.depth = std::numeric_limits<std::size_t>::max();
  }

  std::string edited_file(const source_value& file, const change& whole) {
    if (message_row row(file, item_row::kind::file, {}, style_); edit_body(row, whole)) return row.text();
    message_row row(file, item_row::kind::file, {}, style_);
    for (std::size_t i = 0; i < file.fields.size(); ++i) row.remove_field(i);
    const std::string printed = printer(false).print(*whole.after.type, whole.after.object);
    if (!printed.empty()) row.insert_fields(0, side::after, printed);
    return row.text();
  }

 private:
  using positions = std::vector<std::size_t>;

  static std::string printed_value(typed_object value, const void* preset = nullptr) {
    return value_alone(printer(false).print_value("v", *value.type, value.object, preset));
  }

  static bool has_classes(typed_object value) {
    return value.is(schema_kind::variant) && value.type->as<variant_schema>().has_classes();
  }

  /// Gives false if the value must be printed anew, and `row` is then of no use.
  bool edit_body(message_row& row, const change& whole) {
    if (has_classes(whole.before) || has_classes(whole.after)) return edit_class(row, whole);
    const change held = whole.held();
    erased_object old_settings;
    erased_object new_settings;
    change one = held.part(held.before.settings(old_settings), held.after.settings(new_settings));
    if (!one.before.is(schema_kind::message) || !one.after.is(schema_kind::message)) return false;
    const bool has_preset = held.preset != nullptr && new_settings == nullptr;
    one.preset = has_preset ? held.preset : one.after.type->as<message_schema>().defaults();
    const std::vector<positions> found = find_fields(row, one.after.layout());
    edit_struct(row, found, one);
    return !whole.after.is(schema_kind::variant) || make_recognizable(row, found, one, whole.after);
  }

  /// The one field of `row` is named after the class.
  bool edit_class(message_row& row, const change& one) {
    if (!has_classes(one.before) || !has_classes(one.after)) return false;
    const alternative_schema& held = one.after.type->as<variant_schema>().held(one.after.object);
    if (held.names.empty() || !is_identifier(held.names[0])) return false;
    row.set({}, edited_value(row, {}, one.held()));
    if (!held.answers_to(row.fields()[0].name)) row.rename_field(0, held.names[0]);
    return true;
  }

  /// A reader tells the structs of a variant apart by their fields. Where it would take another one, this
  /// names the fields that went without saying, and then takes out those that the struct ignores.
  bool make_recognizable(message_row& row, const std::vector<positions>& found, const change& one,
                         typed_object variant) const {
    const auto is_recognized = [&] {
      const auto& type = variant.type->as<variant_schema>();
      const std::string text = row.text_of_fields();
      return alternative_chooser(text, options_).choose(type, outline::shape::message, text.data()) ==
             &type.held(variant.object);
    };
    if (is_recognized()) return true;
    const message_layout& layout = one.after.layout();
    for (const field_schema& field : layout.fields) {
      if (found[layout.index_of(field)].empty() && !must_add(field, one)) add_field(row, found, field, one);
    }
    if (is_recognized()) return true;
    if (layout.unknown_offset) return false;
    for (const std::size_t i : found.back()) row.remove_field(i);
    return is_recognized();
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

  /// Whether a field that the text lacks needs to be written.
  static bool must_add(const field_schema& field, const change& whole) {
    if (!whole.is_retyped)
      return !whole.part(whole.before.member(field), whole.after.member(field)).is_none();
    return !protobuf_omissions(whole.after.layout(), whole.after.object)
                .leaves_out(field, field.in(whole.after.object), field.in(whole.preset));
  }

  static void add_field(message_row& row, const std::vector<positions>& found, const field_schema& field,
                        const change& whole) {
    print_field(row, field, {}, anchor_for(row, whole.after.layout(), found, field),
                field.in(whole.after.object), field.in(whole.preset));
  }

  void edit_struct(message_row& row, const std::vector<positions>& found, const change& whole) {
    const message_layout& layout = whole.after.layout();
    // New fields come second, so that they do not split a list that grows.
    for (const bool is_new : {false, true}) {
      for (const field_schema& field : layout.fields) {
        const positions& given = found[layout.index_of(field)];
        if (given.empty() != is_new) continue;
        located_in({.path = field.name}, [&] {
          if (field.oneof != 0) check_alone_in_oneof(layout, field, whole.after.object);
          if (!is_new) return edit_member(row, field, given, whole);
          if (must_add(field, whole)) add_field(row, found, field, whole);
        });
      }
    }
    edit_unknown(row, found.back(), whole);
  }

  /// If the struct is now another one, the text of a field stays with the member of the same name.
  void edit_member(message_row& row, const field_schema& field, const positions& given, const change& whole) {
    const typed_object now = whole.after.member(field);
    if (const field_schema* old = whole.before.layout().find(row.fields()[given[0]].name)) {
      const change one = whole.part(whole.before.member(*old), now, field.in(whole.preset));
      if (one.is_none() || edit_values(row, given, one.unwrapped())) return;
    }
    print_field(row, field, given, 0, now.object, field.in(whole.preset));
  }

  /// `given` are the fields of the text that the struct does not name.
  static void edit_unknown(message_row& row, const positions& given, const change& whole) {
    const unknown_fields* old = whole.before.layout().unknown_in(whole.before.object);
    const unknown_fields* kept = whole.after.layout().unknown_in(whole.after.object);
    const bool are_same = old != nullptr && kept != nullptr ? *old == *kept : old == kept;
    for (const std::size_t i : given) {
      if (!are_same || whole.before.layout().find(row.fields()[i].name) != nullptr) row.remove_field(i);
    }
    if (!are_same && kept != nullptr && !kept->empty())
      row.insert_fields(row.last_field(), side::after, unknown_store::readable(*kept, format_name));
  }

  /// Prints a field in place of the `given` ones, or else after `anchor`.
  static void print_field(message_row& row, const field_schema& field, const positions& given,
                          std::size_t anchor, const void* value, const void* preset) {
    const std::string_view name = given.empty() ? field.name : row.fields()[given[0]].name;
    const std::string printed = printer(false).print_field(name, field, value, preset);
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
    const change held = one.held();
    const schema& type = *held.after.type;
    const bool is_bracketed = given.size() == 1 && row.fields()[given[0]].is_list;
    if (type.is_repeated() || held.before.type->is_repeated()) {
      if (!held.before.is(type.kind) || (one.after.is(schema_kind::variant) && !is_bracketed)) return false;
      return type.kind == schema_kind::map ? edit_map(row, given.back(), places, held)
                                           : edit_list(row, given.back(), places, held);
    }
    if ((!type.is_scalar() && !type.is_message()) || (one.is_retyped && given.size() > 1)) return false;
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
    const bool keeps_utf8 = one.after.is(schema_kind::string) && !is_ascii(old.text);
    return style_.laid_out_like(
        keeps_utf8 ? quoted_utf8(string_at(one.after.object)) : printed_value(one.after, one.preset), old,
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

  static std::vector<std::string> printed_items(typed_object list) {
    std::vector<std::string> items(list.length());
    for (std::size_t i = 0; i < items.size(); ++i) items[i] = printed_value(list.item(i));
    return items;
  }

  /// An array's items are known by their positions. So are the numbers of a list, such as a shape, unless the
  /// list has another length or has only been reordered.
  static origins pair_items(const change& one) {
    const sequence_schema& list = one.after.list();
    origins in_place(one.after.length());
    std::iota(in_place.begin(), in_place.end(), std::size_t{0});
    if (list.fixed_length >= 0 && one.before.length() == in_place.size()) return in_place;
    const std::vector<std::string> before = printed_items(one.before);
    const std::vector<std::string> after = printed_items(one.after);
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
    if (one.after.length() == 0 || one.before.length() != places.size()) return false;
    const origins from = pair_items(one);
    const auto preset = [&](std::size_t i) { return one.after.list().preset_at(one.preset, i); };
    const auto edited = [&](std::size_t i) {
      const change item = one.part(one.before.item(from[i]), one.after.item(i), preset(i));
      return located_in({.index = i}, [&] { return edited_value(row, places[from[i]], item); });
    };
    rearrange(row, field, places, from, edited,
              [&](std::size_t i) { return printed_value(one.after.item(i), preset(i)); });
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
    return printed_value({map.key, map.entry->layout().fields[0].in(parsed.get())});
  }

  static std::map<std::string, const void*> values_by_key(const map_schema& map, const void* object) {
    std::map<std::string, const void*> values;
    for (const map_item& item : map.items(object)) values[printed_value({map.key, item.key})] = item.value;
    return values;
  }

  /// Entries keep their order, and new ones follow them.
  bool edit_map(message_row& row, std::size_t field, const std::vector<value_place>& places,
                const change& one) {
    const auto& old_map = one.before.type->as<map_schema>();
    const auto& map = one.after.type->as<map_schema>();
    if (map.length(one.after.object) == 0 || old_map.key != map.key) return false;
    const auto before = values_by_key(old_map, one.before.object);
    const auto after = values_by_key(map, one.after.object);
    std::map<std::string, value_place> entries;  // Of two with one key, the last counts.
    for (const value_place place : places) {
      const std::string key = key_of(map, row.value(place));
      if (after.contains(key) && before.contains(key)) {
        // An earlier entry is not edited, so its value may not suit another type.
        if (one.is_retyped && entries.contains(key)) row.remove(entries[key]);
        entries[key] = place;
      } else {
        row.remove(place);
      }
    }
    for (const map_item& item : map.items(one.after.object)) {
      const std::string key = printed_value({map.key, item.key});
      if (const auto entry = entries.find(key); entry != entries.end()) {
        edit_entry(row, entry->second, *map.entry,
                   one.part({old_map.value, before.at(key)}, {map.value, item.value}));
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
    const positions given = find_fields(inner, entry.layout())[1];
    if (given.empty() || !edit_values(inner, given, value.unwrapped()))
      print_field(inner, field, given, inner.last_field(), value.after.object, value.preset);
    row.set(place, inner.text());
  }

  const text_style& style_;
  read_options options_;
};

}  // namespace tenon::detail::pbtxt
