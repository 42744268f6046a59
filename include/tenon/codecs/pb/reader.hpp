#pragma once

#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/codecs/pb/format.hpp>
#include <tenon/codecs/pb/numbers.hpp>
#include <tenon/codecs/pb/places.hpp>
#include <tenon/error.hpp>
#include <tenon/io/foreign_file.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::wire {

/// Fills objects from the wire format.
///
/// A message field that occurs twice is one message in two parts. So such a field is put off until the end of
/// its parent, and then read from all its parts at once: defaults, array lengths and required fields need no
/// second set of rules for merging.
class reader {
 public:
  reader(std::string_view bytes, const read_options& options) : whole_(bytes), options_(options) {}

  void read(const schema& type, void* object) {
    report(0);
    read_message(whole_, type, object);
    report(whole_.size());
  }

 private:
  static constexpr std::size_t progress_step = std::size_t{1} << 18U;

  struct part {
    const field_schema* field;
    std::string_view bytes;
  };

  /// Positions in `parts_`.
  struct part_range {
    std::size_t first;
    std::size_t last;
  };

  struct tally {
    const field_schema* field;
    std::size_t count;
  };

  /// A message that is being read.
  struct frame {
    const message_layout& layout;
    void* object;
    integer_encoding outer;  ///< A map's encoding holds for the fields of its entries.
    std::size_t tallies;     ///< Where its own start in `tallies_`.
    std::size_t parts;       ///< Where those that it has put off start in `parts_`.
    bool in_last_part;

    [[nodiscard]] integer_encoding encoding_of(const field_schema& field) const {
      return std::max(outer, field.encoding);
    }
  };

  void report(std::size_t done) {
    options_.progress({"parse", done, whole_.size()});
    next_report_ = done + progress_step;
  }

  /// The position in `tallies_` of how many values of `field` have been read. Only fields that occur have
  /// one.
  std::size_t tally_of(const frame& message, const field_schema& field) {
    for (std::size_t i = tallies_.size(); i-- > message.tallies;) {
      if (tallies_[i].field == &field) return i;
    }
    tallies_.emplace_back().field = &field;
    return tallies_.size() - 1;
  }

  std::size_t& count_of(const frame& message, const field_schema& field) {
    return tallies_[tally_of(message, field)].count;
  }

  /// From `bytes`, and then from the parts in `more`.
  void read_message(std::string_view bytes, const schema& type, void* object, part_range more = {0, 0},
                    integer_encoding outer = integer_encoding::varint) {
    if (type.kind == schema_kind::built) return read_built(bytes, type.as<built_schema>(), object, more);
    if (depth_++ > options_.limits.depth) refuse_depth(bytes);
    frame message{type.as<message_schema>().layout(), object, outer, tallies_.size(), parts_.size(), false};
    for (std::string_view next = bytes;; next = parts_[more.first++].bytes) {
      message.in_last_part = more.first == more.last;
      for (cursor from(next, whole_); !from.done();) read_record(from, message);
      if (message.in_last_part) break;
    }
    if (parts_.size() > message.parts) read_put_off(message);
    if (message.layout.counts_matter) check_whole(message, bytes);
    tallies_.resize(message.tallies);
    --depth_;
  }

  void read_built(std::string_view bytes, const built_schema& type, void* object, part_range more) {
    const erased_object settings = type.make_settings();
    read_message(bytes, *type.settings, settings.get(), more);
    type.build(object, settings.get());
  }

  [[nodiscard]] std::string offset_of(std::string_view bytes) const {
    return std::to_string(bytes.data() - whole_.data());
  }

  [[noreturn]] void refuse_depth(std::string_view bytes) const {
    throw past_limit("nesting at byte " + offset_of(bytes), "depth", options_.limits.depth);
  }

  void read_record(cursor& from, const frame& message) {
    const tag next = from.next_tag();
    const field_schema* field = find_field(message.layout, next.number);
    if (field == nullptr) return read_unknown(from, next, message);
    try {
      if (field->oneof != 0) clear_rivals(message, *field);
      read_field(from, next, message, *field);
    } catch (const error& failure) {
      throw relocated(failure, {.path = field->name});
    }
  }

  void read_unknown(cursor& from, const tag& next, const frame& message) {
    from.skip(next, options_.limits.depth - (depth_ - 1));
    if (unknown_fields* kept = message.layout.unknown_in(message.object)) {
      unknown_store::writable(*kept, format_name).append(next.start, from.position());
    } else if (options_.unknown == unknown::error) {
      from.fail(errc::unknown_name, next.start, "unknown field number " + std::to_string(next.number));
    }
  }

  /// The last member of a oneof wins.
  void clear_rivals(const frame& message, const field_schema& winner) {
    clear_preset_rivals(message.layout, winner, message.object);
    for (tally& seen : std::span(tallies_).subspan(message.tallies)) {
      if (seen.field->oneof != winner.oneof || seen.field == &winner) continue;
      seen.field->type->as<optional_schema>().reset(seen.field->in(message.object));
      seen.count = 0;
    }
  }

  void read_field(cursor& from, const tag& next, const frame& message, const field_schema& field) {
    const schema& type = without_optional(*field.type);
    const integer_encoding encoding = message.encoding_of(field);
    if (type.kind == schema_kind::sequence) return read_elements(from, next, message, field);
    from.expect(next, wire_type_of(type, encoding));
    void* const member = field.in(message.object);
    if (type.is_scalar()) {
      if (field.oneof != 0 || field.required) ++count_of(message, field);
      return read_value(from, *field.type, member, encoding);
    }
    const bool first = count_of(message, field)++ == 0;
    const std::string_view bytes = from.delimited();
    if (type.kind == schema_kind::map) {
      void* map = kept_content(field.type, member);
      if (first) type.as<map_schema>().clear(map);
      read_entry(bytes, type.as<map_schema>(), map, encoding);
    } else if (first && from.done() && message.in_last_part && parts_.size() == message.parts) {
      read_message(bytes, type, fresh_content(field.type, member));  // No further part can follow.
    } else {
      parts_.push_back({&field, bytes});
    }
  }

  void read_value(cursor& from, const schema& declared, void* holder, integer_encoding encoding) {
    const schema& type = without_optional(declared);
    void* object = fresh_content(&declared, holder);
    if (type.size != 0) return read_number(from, type, object, encoding);
    const std::string_view bytes = from.delimited();
    if (type.is_scalar()) {
      string_at(object).assign(bytes);
      return;
    }
    const auto offset = static_cast<std::size_t>(bytes.data() - whole_.data());
    if (offset >= next_report_) report(offset);
    read_message(bytes, type, object);
  }

  void read_entry(std::string_view bytes, const map_schema& type, void* map, integer_encoding encoding) {
    if (type.key->size == 0 && type.value->kind == schema_kind::message && read_in_place(bytes, type, map))
      return;
    const erased_object entry = type.make_entry();
    read_message(bytes, *type.entry, entry.get(), {0, 0}, encoding);
    type.insert(map, entry.get());
  }

  /// For an entry as writers make it, a string key and then one message: reads that straight into the map.
  bool read_in_place(std::string_view bytes, const map_schema& type, void* map) {
    cursor from(bytes, whole_);
    if (!from.accept_delimited(1)) return false;
    const std::string_view key = from.delimited();
    if (!from.accept_delimited(2)) return false;
    const std::string_view value = from.delimited();
    if (!from.done()) return false;
    try {
      ++depth_;
      read_message(value, *type.value, type.slot(map, key));
      --depth_;
    } catch (const error& failure) {
      throw relocated(failure, {.path = '[' + in_quotes(key) + ']'});
    }
    return true;
  }

  /// Either form is read, packed or not, whichever the field would be written in.
  void read_elements(cursor& from, const tag& next, const frame& message, const field_schema& field) {
    const auto& type = without_optional(*field.type).as<sequence_schema>();
    const integer_encoding encoding = message.encoding_of(field);
    void* list = kept_content(field.type, field.in(message.object));
    // The count is one more than the length, so that an empty packed run counts as an occurrence.
    const std::size_t seen = tally_of(message, field);
    const wire_type plain = wire_type_of(without_optional(*type.element), encoding);
    const bool packed = next.type == wire_type::delimited && plain != wire_type::delimited;
    if (!packed) from.expect(next, plain);
    if (tallies_[seen].count == 0) {
      type.clear(list);
      type.reserve(list, packed ? cursor(from).packed_count(plain) : cursor(from).run_length(next));
      tallies_[seen].count = 1;
    }
    const auto append = [&](cursor& source) {
      const std::size_t index = tallies_[seen].count++ - 1;
      if (std::cmp_equal(index, type.fixed_length)) {
        source.fail(errc::shape_mismatch, source.position(),
                    "expected " + std::to_string(index) + " values, found another");
      }
      try {
        type.append(list, index,
                    [&](void* element) { read_value(source, *type.element, element, encoding); });
      } catch (const error& failure) {
        throw relocated(failure, {.index = index});
      }
    };
    if (!packed) return append(from);
    for (cursor run(from.delimited(), whole_); !run.done();) append(run);
  }

  void read_put_off(const frame& message) {
    const std::size_t end = parts_.size();
    const auto own = std::span(parts_).subspan(message.parts);
    if (!std::ranges::is_sorted(own, {}, &part::field)) {
      std::ranges::sort(own, {}, [](const part& one) { return std::pair(one.field, one.bytes.data()); });
    }
    for (std::size_t first = message.parts, last = first; first < end; first = last) {
      const field_schema& field = *parts_[first].field;
      while (last < end && parts_[last].field == &field) ++last;
      // Earlier parts than those counted were cleared by another member of their oneof.
      const std::size_t count = count_of(message, field);
      if (count == 0) continue;
      try {
        read_message(parts_[last - count].bytes, without_optional(*field.type),
                     fresh_content(field.type, field.in(message.object)), {last - count + 1, last});
      } catch (const error& failure) {
        throw relocated(failure, {.path = field.name});
      }
    }
    parts_.resize(message.parts);
  }

  [[nodiscard]] std::string in_message(std::string_view bytes) const {
    return " in the message at byte " + offset_of(bytes);
  }

  /// Checks what only the whole message shows.
  void check_whole(const frame& message, std::string_view bytes) {
    for (const auto& [field, count] : std::span(tallies_).subspan(message.tallies)) {
      const schema& type = without_optional(*field->type);
      if (type.kind != schema_kind::sequence || count == 0) continue;
      if (const std::ptrdiff_t length = type.as<sequence_schema>().fixed_length;
          std::cmp_less(count - 1, length)) {
        throw error(errc::shape_mismatch,
                    "expected " + std::to_string(length) + " values, found " + std::to_string(count - 1) +
                        in_message(bytes),
                    {.path = std::string(field->name)});
      }
    }
    for (const field_schema& field : message.layout.fields) {
      if (field.required && count_of(message, field) == 0)
        throw error(errc::missing, "missing field " + in_quotes(field.name) + in_message(bytes));
    }
  }

  std::string_view whole_;
  const read_options& options_;
  // Two stacks, shared by all levels so that a message allocates nothing.
  std::vector<part> parts_;
  std::vector<tally> tallies_;
  std::size_t depth_ = 0;
  std::size_t next_report_ = 0;
};

}  // namespace tenon::detail::wire
