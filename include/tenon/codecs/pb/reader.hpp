#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/codecs/pb/failures.hpp>
#include <tenon/codecs/pb/format.hpp>
#include <tenon/codecs/pb/numbers.hpp>
#include <tenon/codecs/pb/open_message.hpp>
#include <tenon/codecs/pb/places.hpp>
#include <tenon/codecs/pb/shortcuts.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect/presence.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::wire {

/// Fills objects from the wire format.
///
/// A message field that occurs twice is one message in two parts, and an array's values may lie in several
/// records. Both are put off until the end of their parent, and then read from all their records at once.
/// That way defaults, lengths and required fields need no separate rules for merging.
///
/// Errors are built outside the functions that recurse, which keeps their frames small enough for
/// `limits.depth` levels on a thread's stack, even unoptimized.
class reader {
 public:
  reader(std::string_view bytes, const read_options& options) : whole_(bytes), options_(options) {}

  void read(const schema& type, void* object) {
    report(0);
    read_message(whole_, type, object);
    report(whole_.size());
  }

 private:
  void report(std::size_t done) {
    constexpr std::size_t step = std::size_t{1} << 18U;
    options_.progress({"parse", done, whole_.size()});
    next_report_ = done + step;
  }

  /// A message that has no other part. Shortcuts read it up to the first record that has none.
  void read_message(std::string_view bytes, const schema& type, void* object) {
    if (type.kind == schema_kind::built) return read_parts(bytes, type, object, {});
    const message_layout& layout = type.as<message_schema>().layout();
    if (depth_++ > options_.limits.depth) refuse_depth(offset_of(bytes), options_.limits.depth);
    cursor from(bytes, whole_);
    std::uint64_t met = 0;
    while (!from.done() && layout.shortcuts != nullptr) {
      const shortcut& step = layout.shortcuts->by_number[from.peek() >> 3U & 15U];
      if (step.tag != from.peek() || (met & step.blockers) != 0) break;
      try {
        if (!take_shortcut(from, step, object)) break;
      } catch (const error& failure) {
        fail_in(failure, *step.field);
      }
      met |= step.bit;
    }
    if (!from.done() || layout.needs_finishing) read_rest(bytes, from.rest(), layout, object, {}, {}, met);
    --depth_;
  }

  /// Gives false, and does nothing, if the record needs the general rules after all.
  TENON_HOT_INLINE bool take_shortcut(cursor& from, const shortcut& step, void* object) {
    cursor value = from;
    value.skip_byte();
    if (step.action == shortcut::form::text) {
      const std::string_view text = value.delimited();
      store_string(step.place_in(object), text);
    } else if (step.action == shortcut::form::number) {
      const std::uint64_t bits = value.varint();
      if (bits > step.largest) return false;
      store_integer(*step.type, step.place_in(object), bits);
    } else if (step.action == shortcut::form::message) {
      const std::string_view bytes = value.delimited();
      if (!value.done()) return false;  // It may have another part.
      read_message(bytes, *step.type, step.place_in(object));
    } else if (step.action == shortcut::form::list) {
      value.skip_to(read_delimited_list(value.rest(), step, step.place_in(object)));
    } else {
      void* const map = step.place_in(object);
      step.type->as<map_schema>().clear(map);
      value.skip_to(
          read_entries(value.rest(), *step.field, step.type->as<map_schema>(), map, step.field->encoding));
    }
    from = value;
    return true;
  }

  /// From `bytes`, and then from the put-off records in `more`.
  void read_parts(std::string_view bytes, const schema& type, void* object, record_range more,
                  integer_encoding outer = integer_encoding::varint) {
    if (type.kind == schema_kind::built) return read_built(bytes, type.as<built_schema>(), object, more);
    if (depth_++ > options_.limits.depth) refuse_depth(offset_of(bytes), options_.limits.depth);
    read_rest(bytes, bytes, type.as<message_schema>().layout(), object, more, outer, 0);
    --depth_;
  }

  /// `rest` is the part of `bytes` that is not yet read, and `met` has a bit for each field before it.
  TENON_NOINLINE void read_rest(std::string_view bytes, std::string_view rest, const message_layout& layout,
                                void* object, record_range more, integer_encoding outer, std::uint64_t met) {
    open_message message(layout, object, outer, put_off_, met);
    for (cursor from(rest, whole_);; from = {put_off_[more.first++].bytes, whole_}) {
      while (!from.done()) read_record(from, message, more.first == more.last);
      if (more.first == more.last) break;
    }
    if (message.has_put_off()) read_put_off(message, bytes);
    if (layout.needs_finishing) finish(message, bytes);
  }

  TENON_NOINLINE void read_built(std::string_view bytes, const built_schema& type, void* object,
                                 record_range more) {
    const erased_object settings = type.make_settings();
    read_parts(bytes, *type.settings, settings.get(), more);
    type.build(object, settings.get());
  }

  TENON_HOT_INLINE void read_record(cursor& from, open_message& message, bool in_last_part) {
    const tag next = from.next_tag();
    const field_schema* field = find_field(message.layout, next.number);
    if (field == nullptr) return read_unknown(from, next, message);
    try {
      const bool first = message.meet(*field, next.start);
      const schema& type = without_optional(*field->type);
      if (type.is_scalar()) {
        from.expect(next, wire_type_of(type, message.encoding_of(*field)));
        read_scalar(from, type, fresh_content(field->type, field->in(message.object)),
                    message.encoding_of(*field));
      } else if (type.is_vector()) {
        read_list(from, next, type.as<sequence_schema>(),
                  kept_content(field->type, field->in(message.object)), message.encoding_of(*field), first);
      } else if (type.kind == schema_kind::sequence) {
        const schema& element = without_optional(*type.as<sequence_schema>().element);
        message.put_off(*field, from.numbers(next, wire_type_of(element, message.encoding_of(*field))));
      } else if (type.kind == schema_kind::map) {
        from.expect(next, wire_type::delimited);
        void* const map = kept_content(field->type, field->in(message.object));
        if (first) type.as<map_schema>().clear(map);
        from.skip_to(
            read_entries(from.rest(), *field, type.as<map_schema>(), map, message.encoding_of(*field)));
      } else if (const std::string_view bytes = from.delimited(next);
                 from.done() && in_last_part && !message.has_put_off()) {
        read_message(bytes, type,
                     fresh_content(field->type, field->in(message.object)));  // It has no other part.
      } else {
        message.put_off(*field, bytes);
      }
    } catch (const error& failure) {
      fail_in(failure, *field);
    }
  }

  TENON_NOINLINE void read_unknown(cursor& from, const tag& next, const open_message& message) const {
    from.skip(next, options_.limits.depth - (depth_ - 1));
    if (unknown_fields* kept = message.layout.unknown_in(message.object)) {
      unknown_store::writable(*kept, format_name).append(next.start, from.position());
    } else if (options_.unknown == unknown::error) {
      from.fail(errc::unknown_name, next.start, text_from({"unknown field number ", next.number}));
    }
  }

  static void read_scalar(cursor& from, const schema& type, void* object, integer_encoding encoding) {
    if (type.size != 0) return read_number(from, type, object, encoding);
    store_string(object, from.delimited());
  }

  /// Reads the element at `index`, which for a vector is the next one whatever `index` says.
  TENON_HOT_INLINE void read_element(cursor& from, const sequence_schema& type, void* list, std::size_t index,
                                     integer_encoding encoding) {
    const schema& element = without_optional(*type.element);
    bool bit = false;
    void* object = type.slot != nullptr ? fresh_content(type.element, type.slot(list, index)) : &bit;
    if (element.is_scalar()) {
      read_scalar(from, element, object, encoding);
      if (type.slot == nullptr) type.push_bit(list, bit);
    } else {
      const std::string_view bytes = from.delimited();
      if (offset_of(bytes) >= next_report_) report(offset_of(bytes));
      read_message(bytes, element, object);
    }
  }

  /// `rest` follows the tag of the list's first record. Gives the end of the list.
  TENON_NOINLINE const char* read_delimited_list(std::string_view rest, const shortcut& step, void* list) {
    cursor from(rest, whole_);
    read_list(from, {step.field->number, wire_type::delimited, rest.data() - 1},
              step.type->as<sequence_schema>(), list, step.field->encoding, true);
    return from.position();
  }

  /// Either form is read, packed or not, whichever the field would be written in.
  TENON_HOT_INLINE void read_list(cursor& from, tag next, const sequence_schema& type, void* list,
                                  integer_encoding encoding, bool first) {
    const wire_type plain = wire_type_of(without_optional(*type.element), encoding);
    const bool packed = next.is_packed(plain);
    if (!packed) from.expect(next, plain);
    if (first) {
      type.clear(list);
      type.reserve(list, from.count_ahead(next, plain));
    }
    cursor run(packed ? from.delimited() : std::string_view(), whole_);
    try {
      if (type.push_text != nullptr) {
        do type.push_text(list, from.delimited());
        while (from.accept_again(next));
      } else if (packed) {
        while (!run.done()) read_element(run, type, list, 0, encoding);
      } else {
        do read_element(from, type, list, 0, encoding);
        while (from.accept_again(next));
      }
    } catch (const error& failure) {
      // The element that failed is in the list already, unless it is a bit or a string.
      fail_at(failure, type.length(list) - (type.slot != nullptr && type.push_text == nullptr ? 1 : 0));
    }
  }

  /// `rest` follows the tag of an entry. Gives the end of the entries that follow it at once.
  const char* read_entries(std::string_view rest, const field_schema& field, const map_schema& type,
                           void* map, integer_encoding encoding) {
    const tag next{field.number, wire_type::delimited, nullptr};
    cursor from(rest, whole_);
    do {
      if (const std::string_view bytes = from.delimited(); !read_in_place(bytes, type, map)) {
        const erased_object entry = type.make_entry();
        read_parts(bytes, *type.entry, entry.get(), {}, encoding);
        type.insert(map, entry.get());
      }
    } while (from.accept_again(next));
    return from.position();
  }

  /// A fast path for the usual map entry, a string key followed by one message, which it reads straight into
  /// the map.
  TENON_HOT_INLINE bool read_in_place(std::string_view bytes, const map_schema& type, void* map) {
    cursor from(bytes, whole_);
    if (type.key->size != 0 || type.value->kind != schema_kind::message || !from.accept_delimited(1))
      return false;
    const std::string_view key = from.delimited();
    if (!from.accept_delimited(2)) return false;
    const std::string_view value = from.delimited();
    if (!from.done()) return false;
    try {
      ++depth_;
      read_message(value, *type.value, type.slot(map, key));
      --depth_;
    } catch (const error& failure) {
      fail_under(failure, key);
    }
    return true;
  }

  /// `bytes` is the message, for errors.
  TENON_NOINLINE void read_put_off(open_message& message, std::string_view bytes) {
    const record_range all = message.sort_put_off();
    for (record_range own{all.first, all.first}; own.last < all.last; own.first = own.last) {
      const field_schema& field = *put_off_[own.first].field;
      while (own.last < all.last && put_off_[own.last].field == &field) {
        if (put_off_[own.last++].cancels) own.first = own.last;
      }
      if (own.first == own.last) continue;
      try {
        if (const schema& type = without_optional(*field.type); type.kind == schema_kind::sequence) {
          read_array(message, field, own, bytes);
        } else {
          read_parts(put_off_[own.first].bytes, type, fresh_content(field.type, field.in(message.object)),
                     {own.first + 1, own.last});
        }
      } catch (const error& failure) {
        fail_in(failure, field);
      }
    }
    put_off_.resize(all.first);
  }

  void read_array(const open_message& message, const field_schema& field, record_range records,
                  std::string_view bytes) {
    const auto& type = without_optional(*field.type).as<sequence_schema>();
    const auto length = static_cast<std::size_t>(type.fixed_length);
    void* array = kept_content(field.type, field.in(message.object));
    std::size_t count = 0;
    for (std::size_t i = records.first; i < records.last; ++i) {
      for (cursor run(put_off_[i].bytes, whole_); !run.done(); ++count) {
        if (count == length) refuse_another(run, length);
        try {
          read_element(run, type, array, count, message.encoding_of(field));
        } catch (const error& failure) {
          fail_at(failure, count);
        }
      }
    }
    if (count < length) refuse_too_few(offset_of(bytes), length, count);
  }

  TENON_NOINLINE void finish(const open_message& message, std::string_view bytes) const {
    for (const field_schema& field : message.layout.fields) {
      if (field.required && !message.has_met(field)) refuse_missing(offset_of(bytes), field);
    }
    finish_protobuf_message(message.layout, message.object,
                            [&](const field_schema& field) { return message.has_met(field); });
  }

  [[nodiscard]] std::size_t offset_of(std::string_view bytes) const {
    return static_cast<std::size_t>(bytes.data() - whole_.data());
  }

  std::string_view whole_;
  const read_options& options_;
  std::vector<put_off_record> put_off_;
  std::size_t depth_ = 0;
  std::size_t next_report_ = 0;
};

}  // namespace tenon::detail::wire
