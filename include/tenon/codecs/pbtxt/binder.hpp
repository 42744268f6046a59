#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/bind_scalar.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/field_rules.hpp>
#include <tenon/codecs/pbtxt/text_writer.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// The sink that fills a struct as the events come, with no tree between.
class binder final : public sink {
 public:
  binder(const schema& type, void* object, const char* start, unknown policy) : policy_(policy) {
    enter({&type, object}, start);
  }

  void name(std::string_view name, const char* at) override {
    frame& top = *top_;
    const field_schema* const field = top.layout->find(name);
    if (field == nullptr) return start_other(top, name, at);
    start_known(top, *field, name, at);
  }

  /// Fields mostly come in order, so this tries the last one given and those after it.
  const char* expected_name(const char* at, const char* end) override {
    frame& top = *top_;
    const field_schema* const last = top.layout->fields.data() + top.layout->fields.size();
    for (const auto* field = top.field != nullptr ? top.field : top.layout->fields.data(); field != last;
         ++field) {
      if (!starts_with_name(between(at, end), field->name)) continue;
      const std::string_view name(at, field->name.size());
      if (!start_simple_field(top, *field)) return start_known(top, *field, name, at);
      top.name = name;
      top.place = {field->type, field->in(top.object)};
      return at + name.size();
    }
    return nullptr;
  }

  void scalar(const token& value) override {
    frame& top = *top_;
    if (top.place.type == nullptr) return keep(top, value);
    if (top.place.type->kind == schema_kind::sequence) return append_scalar(top, value);
    bind_scalar(*top.place.type, top.place.object, value);
  }

  void open(const char* at) override {
    frame& top = *top_;
    const slot place = top.place;
    if (place.type == nullptr) {
      enter_unknown(at);
    } else if (place.type->kind == schema_kind::message) {
      enter_struct(place.type->as<message_schema>(), top.map != nullptr ? value_place(top) : place.object,
                   at);
    } else if (place.type->kind == schema_kind::map) {
      top.index = count(top);
      enter_entry(place.type->as<map_schema>(), place.object, at);
    } else if (place.type->kind == schema_kind::sequence) {
      const auto& list = place.type->as<sequence_schema>();
      list.append(place.object, next_index(top, at),
                  [&](void* element) { enter({list.element, element}, at); });
    } else {
      enter(place, at);
    }
  }

  void close() override {
    if (top_->type == nullptr || top_->layout->counts_matter || top_->give != nullptr) finish(*top_);
    --top_;
    top_->index = no_index;
  }

  void open_list(const char* at, bool empty) override {
    frame& top = *top_;
    if (top.place.type == nullptr) {
      if (top.keeps && empty) kept_.line(top.name, "[]");
    } else if (!top.place.type->is_repeated()) {
      top.place = list_alternative(top.place, at);
    }
  }

  void end_field() override {
    frame& top = *top_;
    top.name = {};
    if (top.keeps && top.type != nullptr) store_kept(top);
  }

  [[nodiscard]] std::string path() const override {
    std::string joined;
    for (const frame* level = frames_.data(); level <= top_; ++level) {
      if (!joined.empty() && !level->name.empty()) joined += '.';
      joined += excerpt(level->name);
      if (level->index != no_index) joined += text_from({"[", level->index, "]"});
    }
    return joined;
  }

 private:
  static constexpr std::ptrdiff_t no_index = -1;

  /// An open message. It is a struct if it has a `type`, and the choice of a class if it has a `choice`. With
  /// neither, it is the value of an unknown field.
  struct frame : message_state {
    const char* start = nullptr;
    const variant_schema* choice = nullptr;
    bool keeps = false;  ///< Whether the unknown field being read goes to `kept_`.

    // The field being read. An unknown one has no `place`.
    std::string_view name{};
    slot place{};
    std::ptrdiff_t index = no_index;

    // A map entry or a class's settings are read aside, and given to their owner when complete.
    erased_object staged = no_object();
    void (*give)(void* owner, void* staged) = nullptr;
    void* owner = nullptr;
    const map_schema* map = nullptr;  ///< Set in an entry whose key is a string and whose value is a struct.
    const map_schema* spare_for = nullptr;  ///< Set if `staged` is an entry of this map that can serve again.
  };

  TENON_ALWAYS_INLINE frame& push(const message_layout& layout, void* object, const char* at) {
    if (top_ == &frames_.back() || top_[1].tallies.size() < layout.fields.size()) make_room(layout);
    frame& top = *++top_;
    ++top.serial;
    top.type = nullptr;
    top.layout = &layout;
    top.object = object;
    top.field = nullptr;
    top.start = at;
    top.choice = nullptr;
    top.keeps = false;
    top.place = {};
    top.give = nullptr;
    top.map = nullptr;
    return top;
  }

  TENON_NOINLINE void make_room(const message_layout& layout) {
    if (top_ == &frames_.back()) top_ = &frames_.emplace_back() - 1;
    if (top_[1].tallies.size() < layout.fields.size())
      top_[1].tallies = std::vector<tally>(layout.fields.size());
  }

  TENON_NOINLINE frame& enter_struct(const message_schema& type, void* object, const char* at) {
    frame& top = push(type.layout(), object, at);
    top.type = &type;
    return top;
  }

  /// For a message that is no struct.
  TENON_NOINLINE frame& enter_fieldless(void* object, const char* at) { return push(no_fields_, object, at); }

  TENON_NOINLINE void enter_unknown(const char* at) {
    const bool keeps = top_->keeps;
    if (keeps) kept_.open(top_->name);
    enter_fieldless(nullptr, at).keeps = keeps;
  }

  void enter(slot place, const char* at) {
    switch (place.type->kind) {
      case schema_kind::message:
        enter_struct(place.type->as<message_schema>(), place.object, at);
        return;
      case schema_kind::optional: {
        const auto& type = place.type->as<optional_schema>();
        return enter({type.content, type.emplace(place.object)}, at);
      }
      case schema_kind::built: {
        const auto& type = place.type->as<built_schema>();
        stage(enter_struct(*type.settings, nullptr, at), type.make_settings, type.build, place.object);
        return;
      }
      case schema_kind::variant:
        return enter_variant(place.type->as<variant_schema>(), place.object, at);
      default:
        fail_mismatch(*place.type, "a message", at);
    }
  }

  static void stage(frame& top, erased_object (*make)(), void (*give)(void*, void*), void* owner) {
    if (make != nullptr) top.staged = make();
    top.spare_for = nullptr;
    top.object = top.staged.get();
    top.give = give;
    top.owner = owner;
  }

  void enter_entry(const map_schema& map, void* owner, const char* at) {
    frame& top = enter_struct(*map.entry, nullptr, at);
    const bool has_spare = top.spare_for == &map;
    stage(top, has_spare ? nullptr : map.make_entry, map.insert, owner);
    if (has_spare) key_of(top).clear();
    if (map.key->kind == schema_kind::string && map.value->kind == schema_kind::message) top.map = &map;
  }

  static std::string& key_of(const frame& entry) {
    return string_at(entry.layout->fields[0].in(entry.object));
  }

  /// Once an entry's key is final, its value is read straight into the map, and the staged entry stays as it
  /// was. An empty key is not final, since it may be given again.
  static void* value_place(frame& entry) {
    if (key_of(entry).empty()) return entry.place.object;
    entry.give = nullptr;
    entry.spare_for = entry.map;
    return entry.map->slot(entry.owner, key_of(entry));
  }

  /// What `close` must do for any message but a plain struct.
  TENON_NOINLINE void finish(frame& top) {
    if (top.type != nullptr) {
      if (top.layout->counts_matter) check_complete(top, top.start);
      if (top.give != nullptr) commit(top);
    } else if (top.choice == nullptr) {
      if (top.keeps) kept_.close();
    } else if (top.place.type == nullptr) {
      fail(top.start, "expected a message named after a class inside this one", errc::missing);
    }
  }

  /// A class's constructor may refuse its settings.
  static void commit(const frame& top) {
    try {
      top.give(top.owner, top.staged.get());
    } catch (const error& refusal) {
      fail(top.start, refusal.what(), refusal.code());
    }
  }

  void enter_variant(const variant_schema& type, void* object, const char* at) {
    if (type.has_classes()) {
      enter_fieldless(object, at).choice = &type;
      return;
    }
    for (const alternative_schema& alternative : type.alternatives) {
      if (alternative.type->is_message()) return enter({alternative.type, alternative.emplace(object)}, at);
    }
    fail_mismatch(type, "a message", at);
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
    list.append(top.place.object, next_index(top, value.at),
                [&](void* element) { bind_scalar(*list.element, element, value); });
    top.index = no_index;
  }

  /// Counts a value of the field being read, and gives its index.
  static std::ptrdiff_t count(frame& top) { return top.tallies[top.index_of(*top.field)].count++; }

  static std::size_t next_index(frame& top, const char* at) {
    top.index = count(top);
    if (const std::ptrdiff_t length = top.place.type->as<sequence_schema>().fixed_length;
        top.index == length) {
      fail(at, text_from({"expected ", length, " values, found more"}), errc::shape_mismatch);
    }
    return static_cast<std::size_t>(top.index);
  }

  unknown policy_;
  const message_layout no_fields_;
  /// One for each depth, kept for the next message that is as deep. The first lies outside the text.
  std::vector<frame> frames_ = std::vector<frame>(1);
  frame* top_ = frames_.data();
  text_writer kept_;
};

}  // namespace tenon::detail::pbtxt
