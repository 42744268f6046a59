#pragma once

#include <tenon/codecs/pbtxt/edit/item_row.hpp>
#include <tenon/codecs/pbtxt/edit/source_tree.hpp>
#include <tenon/codecs/pbtxt/edit/style.hpp>

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// A value of a message: the position of its field in the text, and its own in that field's list.
struct value_place {
  std::size_t field = 0;
  std::size_t item = 0;
};

/// The text of one message under edit. Its values are handled alike, whether or not they stand in lists.
class message_row {
 public:
  message_row(const source_value& message, item_row::kind what, const placement& at, const text_style& style)
      : message_(message),
        is_file_(what == item_row::kind::file),
        style_(style),
        fields_(is_file_ ? message.text : without_brackets(message.text), texts_of(message.fields), what, at,
                style) {}

  [[nodiscard]] const std::vector<source_field>& fields() const { return message_.fields; }
  [[nodiscard]] const source_value& value(value_place place) const {
    return fields()[place.field].values[place.item];
  }

  [[nodiscard]] placement placement_of(value_place place) {
    return row_of(place).placement_of(index_of(place));
  }

  /// `text` is laid out already.
  void set(value_place place, const std::string& text) {
    if (text != value(place).text) row_of(place).item(index_of(place)).core = core_of(place.field, text);
  }

  /// A list that loses all its values goes too.
  void remove(value_place place) { row_of(place).remove(index_of(place)); }

  /// Puts the printer's value beside `anchor`, in the same field. An empty list has the one place 0.
  void insert(value_place anchor, side where, std::string_view printed) {
    const placement at = row_of(anchor).placement_beside(index_of(anchor));
    const std::string text = fields()[anchor.field].values.empty()
                                 ? style_.laid_out(printed, at)
                                 : style_.laid_out_like(printed, value(anchor), at);
    row_of(anchor).insert(index_of(anchor), where, {core_of(anchor.field, text, true)});
  }

  /// Puts `text` beside `anchor`, with the comments of the value at `from`.
  void move(value_place from, value_place anchor, side where, const std::string& text) {
    item_text moved = row_of(from).item(index_of(from));
    const bool keeps_head = !fields()[from.field].is_list && !fields()[anchor.field].is_list;
    moved.core = core_of(keeps_head ? from.field : anchor.field, text, !keeps_head);
    remove(from);
    row_of(anchor).insert(index_of(anchor), where, std::move(moved));
  }

  void remove_field(std::size_t field) { fields_.remove(field); }

  /// Keeps the field's place and comments.
  void replace_field(std::size_t field, std::string_view printed) {
    fields_.item(field).core = style_.laid_out(printed, fields_.placement_of(field));
  }

  /// The field's value must have had its edits.
  void rename_field(std::size_t field, std::string_view name) {
    fields_.item(field).core.replace(0, fields()[field].name_size, name);
  }

  /// In an empty message, `anchor` is 0.
  void insert_fields(std::size_t anchor, side where, std::string_view printed) {
    fields_.insert(anchor, where, {style_.laid_out(printed, fields_.placement_beside(anchor))});
  }

  /// The field's values must have had their edits.
  void move_field(std::size_t from, std::size_t anchor, side where) {
    close_list(from);
    fields_.insert(anchor, where, fields_.item(from));
    fields_.remove(from);
  }

  [[nodiscard]] std::size_t last_field() const { return fields().empty() ? 0 : fields().size() - 1; }

  /// With the message's brackets.
  [[nodiscard]] std::string text() {
    while (!lists_.empty()) close_list(lists_.begin()->first);
    if (fields().empty() && !fields_.has_items()) return std::string(message_.text);
    return is_file_ ? fields_.text() : message_.text.front() + fields_.text() + message_.text.back();
  }

  [[nodiscard]] std::string text_of_fields() {
    return is_file_ ? text() : std::string(without_brackets(text()));
  }

 private:
  template <class Part>
  static std::vector<std::string_view> texts_of(const std::vector<Part>& parts) {
    std::vector<std::string_view> texts;
    texts.reserve(parts.size());
    for (const Part& part : parts) texts.push_back(part.text);
    return texts;
  }

  [[nodiscard]] std::size_t index_of(value_place place) const {
    return fields()[place.field].is_list ? place.item : place.field;
  }

  item_row& row_of(value_place place) {
    const source_field& field = fields()[place.field];
    if (!field.is_list) return fields_;
    if (const auto found = lists_.find(place.field); found != lists_.end()) return found->second;
    item_row list(without_brackets(field.text.substr(field.head.size())), texts_of(field.values),
                  item_row::kind::list, fields_.placement_of(place.field), style_);
    return lists_.emplace(place.field, std::move(list)).first->second;
  }

  /// The field's name and what follows it. A copy leaves out any comment there.
  [[nodiscard]] std::string head_of(std::size_t index, bool needs_colon, bool is_copy) const {
    const source_field& field = fields()[index];
    std::string head(field.head);
    if (is_copy && has_char(head, '#')) return field.name + ": ";
    if (needs_colon && !field.has_colon) head.insert(field.name_size, ":");
    return head;
  }

  std::string core_of(std::size_t field, const std::string& text, bool is_copy = false) {
    if (!fields()[field].is_list) return head_of(field, !spells_message(text), is_copy) + text;
    if (!spells_message(text)) lists_of_scalars_.insert(field);
    return text;
  }

  void close_list(std::size_t field) {
    const auto list = lists_.extract(field);
    if (list.empty()) return;
    if (!list.mapped().has_items()) return fields_.remove(field);
    fields_.item(field).core =
        head_of(field, lists_of_scalars_.contains(field), false) + '[' + list.mapped().text() + ']';
  }

  const source_value& message_;
  bool is_file_;
  const text_style& style_;
  item_row fields_;
  std::map<std::size_t, item_row> lists_;  ///< Those that were touched, by their fields' positions.
  std::set<std::size_t> lists_of_scalars_;
};

}  // namespace tenon::detail::pbtxt
