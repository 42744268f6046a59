#pragma once

// The part of `config_reader` that fills a struct from an object.

#include <tenon/codecs/config/keys.hpp>
#include <tenon/codecs/config/reader.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/presence.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

TENON_COLD inline error given_again(const field_schema& field, std::string_view key) {
  return {errc::duplicate, text_from({"the field ", quote(field.name), " is given again as ", quote(key)})};
}

TENON_DECL void config_reader::message(const message_layout& layout, void* object, const config& item) {
  if (!item.is_object()) throw unexpected_value("an object", item);
  const bool is_class_body = policy_ != nullptr && tagged_ != nullptr && &item == &body_of(*tagged_);
  if (is_class_body) policy_->check(*tagged_, layout);
  const open_object open{layout, object, given_.size()};
  const std::size_t first_reached = reached_.size();
  for (const nested_value& nested : nested_values(layout, item)) {
    member(open, *nested.field, nested.keys, *nested.content);
    reached_.push_back({nested.content, nested.keys.size(), layout.unknown_offset.has_value()});
  }
  // A model's weights are not in its config, whose settings may have their names.
  if (!layout.weights.empty() && policy_ == nullptr) weights(open, item);
  std::size_t levels = 0;
  for (const reached_value& reached : reached_) levels = std::max(levels, reached.levels - 1);
  member_list kept;
  for (const auto& [key, content] : members_of(item)) {
    if (const field_schema* field = field_for_key(layout, key)) {
      member(open, *field, std::array<std::string_view, 1>{key}, content);
    } else if (layout.unknown_offset) {
      keep(key, content, kept, levels);
    } else if (options_.unknown == unknown::error) {
      check_unnamed(layout, key, key, content, item);
    }
  }
  reached_.resize(first_reached);
  if (is_class_body) give_class_defaults(open);
  finish(open, kept);
}

TENON_DECL void config_reader::member(const open_object& open, const field_schema& field,
                                      std::span<const std::string_view> keys, const config& content) {
  if (content.is_null() && null_is_absent(options_, field)) return;
  mark_given({&field, content.is_null()}, keys.back(), open.first_given);
  if (!content.is_null() && field.oneof != 0) clear_preset_rivals(open.layout, field, open.target);
  if (open.layout.unknown_offset) note_spelling(open, field, open.layout.index_of(field), keys);
  for (const std::string_view key : keys) enter(key);
  if (content.is_null() && !takes_null(*field.type))
    throw error(errc::type_mismatch, "found null, which only an optional member can hold");
  read(*field.type, field.in(open.target), content);
  for (std::size_t i = 0; i < keys.size(); ++i) path.leave();
}

TENON_DECL void config_reader::weights(const open_object& open, const config& item) {
  const message_layout& layout = open.layout;
  for (const nested_value& found : weight_values(layout, item, options_)) {
    const field_schema& weight = *found.field;
    reached_.push_back({found.content, found.keys.size(), layout.unknown_offset.has_value()});
    if (found.content->is_null() && null_is_absent(options_, weight)) continue;
    given_.push_back({&weight, found.content->is_null()});
    if (layout.unknown_offset) {
      unknown_store::given(*layout.unknown_in(open.target)).set(layout.index_of_weight(weight), true);
      note_spelling(open, weight, layout.index_of_weight(weight), found.keys);
    }
    for (const std::string_view key : found.keys) enter(key);
    open_weight = weight.words;
    read(*weight.type, weight.in(open.target), *found.content);
    open_weight = {};
    for (std::size_t i = 0; i < found.keys.size(); ++i) path.leave();
  }
  for (const field_schema& weight : layout.weights) {
    if (weight.required && !is_given(open, weight))
      throw error(errc::missing, {"missing field ", quote(weight.name)});
  }
}

TENON_DECL void config_reader::mark_given(given_key next, std::string_view key, std::size_t first_given) {
  for (std::size_t i = first_given; i < given_.size(); ++i) {
    const field_schema& earlier = *given_[i].field;
    // A null does not choose a member of a oneof, so it clashes with nothing.
    if (earlier.oneof != 0 && (next.is_null || given_[i].is_null)) continue;
    if (&earlier == next.field) throw given_again(earlier, key);
    if (earlier.oneof != 0 && earlier.oneof == next.field->oneof)
      throw error(errc::duplicate, rivals_text(key, earlier.name));
  }
  given_.push_back(next);
}

TENON_DECL bool config_reader::is_given(const open_object& open, const field_schema& field) const {
  return std::any_of(given_.begin() + static_cast<std::ptrdiff_t>(open.first_given), given_.end(),
                     [&](const given_key& given) { return given.field == &field; });
}

TENON_DECL void config_reader::give_class_defaults(const open_object& open) {
  for (const field_schema& field : open.layout.fields) {
    if (takes_null(*field.type) || field.required || is_given(open, field)) continue;
    const config fallback = policy_->default_for(*tagged_, field);
    if (fallback.is_null()) continue;
    enter(field.name);
    read(*field.type, field.in(open.target), fallback);
    path.leave();
  }
}

TENON_DECL void config_reader::finish(const open_object& open, member_list& kept) {
  const message_layout& layout = open.layout;
  const auto was_given = [&](const field_schema& field) { return is_given(open, field); };
  for (const field_schema& field : layout.fields) {
    if (field.required && !was_given(field))
      throw error(errc::missing, {"missing field ", quote(field.name)});
  }
  if (options_.dialect == json::dialect::protobuf) {
    finish_protobuf_message(layout, open.target, was_given);
  } else if (layout.unknown_offset) {
    note_given_fields(layout, open.target, was_given);
  }
  given_.resize(open.first_given);
  if (!kept.empty())
    unknown_store::writable(*layout.unknown_in(open.target), "json") =
        print_json(object_of(std::move(kept)), 0);
}

TENON_DECL void config_reader::note_spelling(const open_object& open, const field_schema& field,
                                             std::size_t index,
                                             std::span<const std::string_view> keys) const {
  // Protobuf's dialect has one right case, so only an alias is worth remembering there.
  const bool is_usual =
      keys[0] == field.name || (options_.dialect == json::dialect::protobuf && !field.answers_to(keys[0]));
  if (keys.size() == 1 && is_usual) return;
  unknown_store::given(*open.layout.unknown_in(open.target))
      .respell(index, dialect_name(options_.dialect), given_fields::key_path(keys.begin(), keys.end()));
}

TENON_DECL void config_reader::keep(const std::string& key, const config& content, member_list& kept,
                                    std::size_t levels) const {
  for (const reached_value& reached : reached_) {
    if (reached.content == &content && reached.is_written_back) return;
  }
  if (levels == 0 || !content.is_object() || content.empty()) {
    kept.emplace_back(key, content);
    return;
  }
  member_list rest;
  for (const auto& [inner_key, inner] : members_of(content)) keep(inner_key, inner, rest, levels - 1);
  if (!rest.empty()) kept.emplace_back(key, object_of(std::move(rest)));
}

TENON_DECL void config_reader::check_unnamed(const message_layout& layout, const std::string& name,
                                             const std::string& key, const config& content,
                                             const config& object) {
  for (const reached_value& reached : reached_) {
    if (reached.content == &content) return;
  }
  if (content.is_null() && leads_into(layout, name)) return;
  if (content.is_object() && leads_into(layout, name)) {
    enter(key);
    for (const auto& [inner_key, inner] : members_of(content))
      check_unnamed(layout, text_from({name, ".", inner_key}), inner_key, inner, content);
    return path.leave();
  }
  if (const field_schema* field = layout.find(name)) throw given_again(*field, name);
  if (policy_ != nullptr && tagged_ != nullptr && policy_->may_go_unnamed(*tagged_, key, content, object))
    return;
  std::string hint = suggestion(key, layout.names());
  if (hint.empty() && policy_ != nullptr) {
    hint = text_from({"; its value ", excerpt(print_json(content, 0)),
                      " may change the result, so the struct needs a member for it"});
  }
  throw error(errc::unknown_name, {"unknown field ", quote(key), hint});
}

}  // namespace tenon::detail
