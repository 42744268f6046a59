#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/alternatives.hpp>
#include <tenon/codecs/pbtxt/bind_scalar.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/field_rules.hpp>
#include <tenon/codecs/pbtxt/frames.hpp>
#include <tenon/codecs/pbtxt/print/text_writer.hpp>
#include <tenon/reflect/presence.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

/// The sink that fills a struct as the events come, with no tree between.
class binder final : public sink {
 public:
  binder(const schema& type, void* object, std::string_view text, const read_options& options)
      : policy_(options.unknown), chooser_(text, options) {
    enter({&type, object}, without_bom(text).data());
  }

  void name(std::string_view name, const char* at) override {
    frame& top = frames_.top();
    const field_schema* const field = top.layout->find(name);
    if (field == nullptr) return start_other(top, name, at);
    if (top.layout->notes_given_in_protobuf && name != field->name) note_alias(top, *field, name);
    start_known(top, *field, name, at);
  }

  /// Fields mostly come in order, so this tries the last one given and those after it.
  const char* expected_name(const char* at, const char* end) override {
    const std::string_view text = between(at, end);
    if (text.size() <= name_prefix::longest) return nullptr;
    frame& top = frames_.top();
    const field_schema* const last = top.layout->fields.data() + top.layout->fields.size();
    for (const auto* field = top.field != nullptr ? top.field : top.layout->fields.data(); field != last;
         ++field) {
      if (!starts_with_name(text, *field)) continue;
      const std::string_view name(at, field->name.size());
      if (!start_simple_field(top, *field)) return start_known(top, *field, name, at);
      top.name = name;
      top.place = {field->type, field->in(top.object)};
      return at + name.size();
    }
    return nullptr;
  }

  void scalar(const token& value) override {
    frame& top = frames_.top();
    if (top.place.type == nullptr) return keep(top, value);
    if (top.place.type->kind == schema_kind::sequence) return append_scalar(top, value);
    bind_scalar(*top.place.type, top.place.object, value);
  }

  void open(const char* at) override {
    frame& top = frames_.top();
    const slot place = top.place;
    if (place.type == nullptr) {
      enter_unknown(at);
    } else if (place.type->kind == schema_kind::message) {
      frames_.push_struct(place.type->as<message_schema>(), top.struct_place(), at);
    } else if (place.type->kind == schema_kind::map) {
      top.count_value();
      frames_.push_entry(place.type->as<map_schema>(), place.object, at);
    } else if (place.type->kind == schema_kind::sequence) {
      const auto& list = place.type->as<sequence_schema>();
      list.append(place.object, next_index(top, at),
                  [&](void* element) { enter({list.element, element}, at); });
    } else {
      enter(place, at);
    }
  }

  void close() override {
    const frame& top = frames_.top();
    if (top.type == nullptr || top.layout->needs_finishing || top.give != nullptr) finish(top);
    frames_.pop();
  }

  void open_list(const char* at, bool empty) override {
    frame& top = frames_.top();
    if (top.place.type == nullptr) {
      if (top.keeps && empty) kept_.line(top.name, "[]");
    } else if (!top.place.type->is_repeated()) {
      top.place = list_alternative(top.place, at);
    }
  }

  void end_field() override {
    frame& top = frames_.top();
    top.name = {};
    if (top.keeps && top.type != nullptr) store_kept(top);
  }

  [[nodiscard]] std::string path() const override { return frames_.path(); }

 private:
  void enter(slot place, const char* at) {
    switch (place.type->kind) {
      case schema_kind::message:
        return frames_.push_struct(place.type->as<message_schema>(), place.object, at);
      case schema_kind::optional: {
        const auto& type = place.type->as<optional_schema>();
        return enter({type.content, type.emplace(place.object)}, at);
      }
      case schema_kind::built:
        return frames_.push_settings(place.type->as<built_schema>(), place.object, at);
      case schema_kind::variant:
        return enter_variant(place.type->as<variant_schema>(), place.object, at);
      default:
        fail_mismatch(*place.type, "a message", at);
    }
  }

  TENON_NOINLINE void enter_unknown(const char* at) {
    const bool keeps = frames_.top().keeps;
    if (keeps) kept_.open(frames_.top().name);
    frames_.push_fieldless(nullptr, at).keeps = keeps;
  }

  /// What `close` must do for any message but a plain struct.
  TENON_NOINLINE void finish(const frame& top) {
    if (top.type != nullptr) {
      if (top.layout->needs_finishing) {
        check_complete(top, top.start);
        finish_protobuf_message(*top.layout, top.object,
                                [&](const field_schema& field) { return top.count_of(field) != unseen; });
      }
      if (top.give != nullptr) top.commit();
    } else if (top.choice == nullptr) {
      if (top.keeps) kept_.close();
    } else if (top.place.type == nullptr) {
      fail(top.start, "expected a message named after a class inside this one", errc::missing);
    }
  }

  void enter_variant(const variant_schema& type, void* object, const char* at) {
    if (type.has_classes()) {
      frames_.push_fieldless(object, at).choice = &type;
      return;
    }
    const alternative_schema* chosen = chooser_.choose(type, outline::shape::message, at);
    if (chosen == nullptr) fail_mismatch(type, "a message", at);
    enter({chosen->type, chosen->emplace(object)}, at);
  }

  /// Where a list goes if its field is not repeated. Only a variant can have such a place.
  TENON_NOINLINE slot list_alternative(slot place, const char* at) {
    const alternative_schema* chosen = nullptr;
    if (place.type->kind == schema_kind::variant)
      chosen = chooser_.choose(place.type->as<variant_schema>(), outline::shape::list, at);
    if (chosen == nullptr) fail(at, "expected one value, found a list", errc::type_mismatch);
    return {chosen->type, chosen->emplace(place.object)};
  }

  TENON_NOINLINE static void note_alias(const frame& top, const field_schema& field, std::string_view alias) {
    unknown_store::given(*top.layout->unknown_in(top.object))
        .respell(top.index_of(field), format_name, {std::string(alias)});
  }

  static void choose_class(frame& top, std::string_view name, const char* at) {
    if (top.place.type != nullptr) fail(at, "only one class may stand in this message", errc::duplicate);
    const alternative_schema* const chosen = top.choice->find(name);
    if (chosen == nullptr) fail_unknown("class", name, top.choice->class_names(), at);
    top.name = name;
    top.place = {chosen->type, chosen->emplace(top.object)};
  }

  /// Gives the end of `name`.
  TENON_NOINLINE static const char* start_known(frame& top, const field_schema& field, std::string_view name,
                                                const char* at) {
    top.name = name;
    top.place = start_field(top, field, at);
    return name.data() + name.size();
  }

  /// For a name that is no field of a struct.
  TENON_NOINLINE void start_other(frame& top, std::string_view name, const char* at) const {
    if (top.choice != nullptr) return choose_class(top, name, at);
    if (top.type != nullptr) {
      top.keeps = top.layout->unknown_offset.has_value();
      if (!top.keeps && policy_ == unknown::error) fail_unknown("field", name, top.layout->names(), at);
    }
    top.name = name;
    top.place = {};
  }

  TENON_NOINLINE void store_kept(frame& top) {
    unknown_store::writable(*top.layout->unknown_in(top.object), format_name) += kept_.take();
    top.keeps = false;
  }

  TENON_NOINLINE void keep(const frame& top, const token& value) {
    if (!top.keeps) return;
    kept_.start_value(top.name);
    if (value.kind == token_kind::string) {
      kept_.put_quoted(value.text);
    } else {
      kept_.put(value.signed_text());
    }
    kept_.end_line();
  }

  TENON_NOINLINE static void append_scalar(frame& top, const token& value) {
    const auto& list = top.place.type->as<sequence_schema>();
    const std::size_t index = next_index(top, value.at);
    if (list.push_text != nullptr && value.kind == token_kind::string) {
      list.push_text(top.place.object, value.text);
    } else {
      list.append(top.place.object, index,
                  [&](void* element) { bind_scalar(*list.element, element, value); });
    }
    top.index = no_index;
  }

  static std::size_t next_index(frame& top, const char* at) {
    top.count_value();
    if (const std::ptrdiff_t length = top.place.type->as<sequence_schema>().fixed_length;
        top.index == length) {
      fail(at, text_from({"expected ", length, " values, found more"}), errc::shape_mismatch);
    }
    return static_cast<std::size_t>(top.index);
  }

  unknown policy_;
  frame_stack frames_;
  text_writer kept_;
  alternative_chooser chooser_;
};

}  // namespace tenon::detail::pbtxt
