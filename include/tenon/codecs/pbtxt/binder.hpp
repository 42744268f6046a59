#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/bind_scalar.hpp>
#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/field_rules.hpp>
#include <tenon/codecs/pbtxt/text_writer.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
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
    frame& top = frames_.back();
    if (top.choice != nullptr) return choose_class(top, name, at);
    const field_schema* const field = top.layout->find(name, top.field);
    if (field == nullptr) return start_unknown(top, name, at);
    top.name = name;
    top.counter = top.first_counter + static_cast<std::size_t>(field - top.layout->fields.data());
    top.place = start_field(state_of(top), *field, at);
    top.field = field;
  }

  void scalar(const token& value) override {
    frame& top = frames_.back();
    if (top.place.type == nullptr) return keep(top, value);
    if (top.place.type->kind != schema_kind::sequence)
      return bind_scalar(*top.place.type, top.place.object, value);
    const auto& list = top.place.type->as<sequence_schema>();
    list.append(top.place.object, next_index(top, value.at),
                [&](void* element) { bind_scalar(*list.element, element, value); });
    top.index = no_index;
  }

  void open(const char* at) override {
    frame& top = frames_.back();
    const slot place = top.place;
    if (place.type == nullptr) {
      if (top.keeps) kept_.open(top.name);
      const bool keeps = top.keeps;
      push(no_fields_, nullptr, at).keeps = keeps;
    } else if (place.type->kind == schema_kind::sequence) {
      const auto& list = place.type->as<sequence_schema>();
      list.append(place.object, next_index(top, at),
                  [&](void* element) { enter({list.element, element}, at); });
    } else if (place.type->kind == schema_kind::map) {
      const auto& map = place.type->as<map_schema>();
      top.index = counts_[top.counter]++;
      enter_staged(*map.entry, map.make_entry(), map.insert, place.object, at);
    } else {
      enter(place, at);
    }
  }

  void close() override {
    frame& top = frames_.back();
    if (top.type != nullptr) {
      if (top.layout->counts_matter) check_complete(state_of(top), top.start);
      if (top.staged) commit(top);
    } else if (top.choice == nullptr) {
      if (top.keeps) kept_.close();
    } else if (top.place.type == nullptr) {
      fail(top.start, "expected a message named after a class inside this one", errc::missing);
    }
    counters_in_use_ = top.first_counter;
    frames_.pop_back();
    if (!frames_.empty()) frames_.back().index = no_index;
  }

  void open_list(const char* at, bool empty) override {
    frame& top = frames_.back();
    if (top.place.type == nullptr) {
      if (top.keeps && empty) kept_.line(top.name, "[]");
    } else if (!top.place.type->is_repeated()) {
      top.place = list_alternative(top.place, at);
    }
  }

  void end_field() override {
    frame& top = frames_.back();
    top.name = {};
    if (top.keeps && top.type != nullptr) {
      unknown_store::writable(*top.layout->unknown_in(top.object), format_name) += kept_.take();
      top.keeps = false;
    }
  }

  [[nodiscard]] std::string path() const override {
    std::string joined;
    for (const frame& level : frames_) {
      if (!joined.empty() && !level.name.empty()) joined += '.';
      joined += excerpt(level.name);
      if (level.index != no_index) joined += text_from({"[", level.index, "]"});
    }
    return joined;
  }

 private:
  static constexpr std::ptrdiff_t no_index = -1;

  /// An open message: a struct if it has a `type`, the choice of a class if it has a `choice`, else unknown.
  struct frame {
    frame(const message_layout* fields, void* target, const char* at, std::size_t counters)
        : layout(fields), object(target), start(at), first_counter(counters) {}

    const message_layout* layout;
    void* object;
    const char* start;
    std::size_t first_counter;
    const message_schema* type = nullptr;
    const variant_schema* choice = nullptr;
    bool keeps = false;  ///< Whether the unknown field being read goes to `kept_`.

    // The field being read. An unknown one has no `place`.
    const field_schema* field = nullptr;
    std::string_view name{};
    slot place{};
    std::size_t counter = 0;
    std::ptrdiff_t index = no_index;

    // A map entry or a class's settings are read aside, and given to their owner when complete.
    erased_object staged = no_object();
    void (*give)(void* owner, void* staged) = nullptr;
    void* owner = nullptr;
  };

  message_state state_of(const frame& level) {
    return {*level.type, *level.layout, level.object, counts_.data() + level.first_counter,
            level.field != nullptr};
  }

  frame& push(const message_layout& layout, void* object, const char* at) {
    const std::size_t first = std::exchange(counters_in_use_, counters_in_use_ + layout.fields.size());
    if (counts_.size() < counters_in_use_) counts_.resize(counters_in_use_);
    std::fill_n(counts_.data() + first, layout.fields.size(), unseen);
    return frames_.emplace_back(&layout, object, at, first);
  }

  void enter(slot place, const char* at) {
    switch (place.type->kind) {
      case schema_kind::message: {
        const auto& type = place.type->as<message_schema>();
        push(type.layout(), place.object, at).type = &type;
        return;
      }
      case schema_kind::optional: {
        const auto& type = place.type->as<optional_schema>();
        return enter({type.content, type.emplace(place.object)}, at);
      }
      case schema_kind::built: {
        const auto& type = place.type->as<built_schema>();
        return enter_staged(*type.settings, type.make_settings(), type.build, place.object, at);
      }
      case schema_kind::variant:
        return enter_variant(place.type->as<variant_schema>(), place.object, at);
      default:
        fail_mismatch(*place.type, "a message", at);
    }
  }

  void enter_staged(const message_schema& type, erased_object staged, void (*give)(void*, void*), void* owner,
                    const char* at) {
    enter({&type, staged.get()}, at);
    frame& top = frames_.back();
    top.staged = std::move(staged);
    top.give = give;
    top.owner = owner;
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
      push(no_fields_, object, at).choice = &type;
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

  void start_unknown(frame& top, std::string_view name, const char* at) const {
    if (top.type != nullptr) {
      top.keeps = top.layout->unknown_offset.has_value();
      if (!top.keeps && policy_ == unknown::error) fail_unknown("field", name, top.layout->names(), at);
    }
    top.name = name;
    top.place = {};
  }

  void keep(const frame& top, const token& value) {
    if (!top.keeps) return;
    kept_.start_value(top.name);
    if (value.kind == token_kind::string) {
      kept_.put_quoted(value.text);
    } else {
      kept_.put(value.signed_text());
    }
    kept_.end_line();
  }

  std::size_t next_index(frame& top, const char* at) {
    top.index = counts_[top.counter]++;
    if (const std::ptrdiff_t length = top.place.type->as<sequence_schema>().fixed_length;
        top.index == length) {
      fail(at, text_from({"expected ", length, " values, found more"}), errc::shape_mismatch);
    }
    return static_cast<std::size_t>(top.index);
  }

  unknown policy_;
  const message_layout no_fields_;
  std::vector<frame> frames_;
  std::vector<std::ptrdiff_t> counts_;  ///< For each field of each frame: its values so far, or `unseen`.
  std::size_t counters_in_use_ = 0;
  text_writer kept_;
};

}  // namespace tenon::detail::pbtxt
