#pragma once

#include <tenon/error.hpp>
#include <tenon/io/foreign_file.hpp>
#include <tenon/pb/cursor.hpp>
#include <tenon/pb/format.hpp>
#include <tenon/pb/numbers.hpp>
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
    read_whole(whole_, type, object, integer_encoding::varint);
    report(whole_.size());
  }

 private:
  static constexpr std::size_t progress_step = std::size_t{1} << 18U;

  struct part {
    const field_schema* field;
    std::string_view bytes;
  };

  /// A message that is being read.
  struct frame {
    const message_layout& layout;
    void* object;
    integer_encoding outer;  ///< A map's encoding holds for the fields of its entries.
    std::size_t counts;      ///< Where its fields start in `counts_`.
    std::size_t parts;       ///< Where those that it has put off start in `parts_`.

    [[nodiscard]] integer_encoding encoding_of(const field_schema& field) const {
      return std::max(outer, field.encoding);
    }
  };

  void report(std::size_t done) {
    options_.progress({"parse", done, whole_.size()});
    next_report_ = done + progress_step;
  }

  /// How many values of `field` have been read.
  std::size_t& count_of(const frame& message, const field_schema& field) {
    return counts_[message.counts + static_cast<std::size_t>(&field - message.layout.fields.data())];
  }

  static const field_schema* find_field(const message_layout& layout, std::uint32_t number) {
    const auto& fields = layout.fields;
    if (number <= fields.size() && fields[number - 1].number == number) return &fields[number - 1];
    const auto found = std::ranges::lower_bound(fields, number, {}, &field_schema::number);
    return found != fields.end() && found->number == number ? &*found : nullptr;
  }

  static void* fresh_content(const schema* type, void* holder) {
    for (; type->kind == schema_kind::optional; type = type->as<optional_schema>().content) {
      holder = type->as<optional_schema>().emplace(holder);
    }
    return holder;
  }

  static void* content(const schema* type, void* holder) {
    for (; type->kind == schema_kind::optional; type = type->as<optional_schema>().content) {
      holder = type->as<optional_schema>().get_or_emplace(holder);
    }
    return holder;
  }

  void read_whole(std::string_view bytes, const schema& type, void* object, integer_encoding outer) {
    parts_.push_back({nullptr, bytes});
    read_parts(parts_.size() - 1, parts_.size(), type, object, outer);
    parts_.pop_back();
  }

  void read_parts(std::size_t first, std::size_t last, const schema& type, void* object,
                  integer_encoding outer) {
    if (type.kind == schema_kind::built) {
      const auto& built = type.as<built_schema>();
      const erased_object settings = built.make_settings();
      read_parts(first, last, *built.settings, settings.get(), outer);
      return built.build(object, settings.get());
    }
    if (depth_++ > options_.limits.depth) {
      throw past_limit("nesting at byte " + std::to_string(parts_[first].bytes.data() - whole_.data()),
                       "depth", options_.limits.depth);
    }
    const frame message{type.as<message_schema>().layout(), object, outer, counts_used_, parts_.size()};
    counts_used_ += message.layout.fields.size();
    if (counts_.size() < counts_used_) counts_.resize(2 * counts_used_);

    for (std::size_t i = first; i < last; ++i) {
      for (cursor from(parts_[i].bytes, whole_); !from.done();) read_record(from, message);
    }
    if (parts_.size() > message.parts) read_put_off(message);
    finish(message, parts_[first].bytes.data());
    counts_used_ = message.counts;
    --depth_;
  }

  void read_record(cursor& from, const frame& message) {
    const tag next = from.next_tag();
    const field_schema* field = find_field(message.layout, next.number);
    if (field == nullptr) return read_unknown(from, next, message);
    try {
      if (field->oneof != 0 && count_of(message, *field) == 0) clear_rivals(message, *field);
      read_field(from, next, message, *field);
    } catch (const error& failure) {
      throw under(field->name, failure);
    }
  }

  static error under(std::string_view path, const error& failure) {
    return {failure.code(), failure.message(), {.path = join_path(path, failure.where().path)}};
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
    for (const field_schema& rival : message.layout.fields) {
      if (rival.oneof != winner.oneof) continue;
      rival.type->as<optional_schema>().reset(rival.in(message.object));
      count_of(message, rival) = 0;
    }
  }

  static void expect(const cursor& from, const tag& next, wire_type wanted) {
    if (next.type == wanted) return;
    from.fail(errc::type_mismatch, next.start,
              "expected " + std::string(name_of(wanted)) + ", found " + std::string(name_of(next.type)));
  }

  void read_field(cursor& from, const tag& next, const frame& message, const field_schema& field) {
    const schema& type = without_optional(*field.type);
    const integer_encoding encoding = message.encoding_of(field);
    if (type.kind == schema_kind::sequence) return read_elements(from, next, message, field);
    expect(from, next, wire_type_of(type, encoding));
    const bool first = count_of(message, field)++ == 0;
    if (type.is_scalar()) return read_value(from, *field.type, field.in(message.object), encoding);
    if (type.kind != schema_kind::map) return parts_.push_back({&field, from.delimited()});

    void* map = content(field.type, field.in(message.object));
    if (first) type.as<map_schema>().clear(map);
    read_entry(from.delimited(), type.as<map_schema>(), map, encoding);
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
    read_whole(bytes, type, object, integer_encoding::varint);
  }

  void read_entry(std::string_view bytes, const map_schema& type, void* map, integer_encoding encoding) {
    const erased_object entry = type.make_entry();
    read_whole(bytes, *type.entry, entry.get(), encoding);
    type.insert(map, entry.get());
  }

  /// Either form is read, packed or not, whichever the field would be written in.
  void read_elements(cursor& from, const tag& next, const frame& message, const field_schema& field) {
    const auto& type = without_optional(*field.type).as<sequence_schema>();
    const integer_encoding encoding = message.encoding_of(field);
    void* list = content(field.type, field.in(message.object));
    // The count is one more than the length, so that an empty packed run counts as an occurrence.
    if (count_of(message, field) == 0) {
      type.clear(list);
      count_of(message, field) = 1;
    }
    const auto append = [&](cursor& source) {
      const std::size_t index = count_of(message, field)++ - 1;
      if (std::cmp_equal(index, type.fixed_length)) {
        source.fail(errc::shape_mismatch, source.position(),
                    "expected " + std::to_string(index) + " values, found another");
      }
      try {
        type.append(list, index,
                    [&](void* element) { read_value(source, *type.element, element, encoding); });
      } catch (const error& failure) {
        throw under('[' + std::to_string(index) + ']', failure);
      }
    };
    if (next.type == wire_type::delimited && is_packable(*type.element)) {
      for (cursor run(from.delimited(), whole_); !run.done();) append(run);
    } else {
      expect(from, next, wire_type_of(without_optional(*type.element), encoding));
      append(from);
    }
  }

  void read_put_off(const frame& message) {
    const std::size_t end = parts_.size();
    const auto own = std::span(parts_).subspan(message.parts);
    if (!std::ranges::is_sorted(own, {}, &part::field)) std::ranges::stable_sort(own, {}, &part::field);
    for (std::size_t first = message.parts, last = first; first < end; first = last) {
      const field_schema& field = *parts_[first].field;
      while (last < end && parts_[last].field == &field) ++last;
      // Earlier parts than those counted were cleared by another member of their oneof.
      const std::size_t count = count_of(message, field);
      if (count == 0) continue;
      try {
        read_parts(last - count, last, without_optional(*field.type),
                   fresh_content(field.type, field.in(message.object)), integer_encoding::varint);
      } catch (const error& failure) {
        throw under(field.name, failure);
      }
    }
    parts_.resize(message.parts);
  }

  /// Checks what only the whole message shows, and leaves its counts at zero for the next one.
  void finish(const frame& message, const char* start) {
    const auto fail = [&](errc code, const field_schema& field, const std::string& problem) {
      throw error(code, problem + " in the message at byte " + std::to_string(start - whole_.data()),
                  {.path = std::string(field.name)});
    };
    for (const field_schema& field : message.layout.fields) {
      const std::size_t count = std::exchange(count_of(message, field), 0);
      if (count == 0) {
        if (field.required) fail(errc::missing, field, "required field is missing");
      } else if (const schema& type = without_optional(*field.type); type.kind == schema_kind::sequence) {
        const std::ptrdiff_t length = type.as<sequence_schema>().fixed_length;
        if (std::cmp_less(count - 1, length)) {
          fail(errc::shape_mismatch, field,
               "expected " + std::to_string(length) + " values, found " + std::to_string(count - 1));
        }
      }
    }
  }

  std::string_view whole_;
  const read_options& options_;
  std::vector<part> parts_;          // A stack, shared by all levels so that a message allocates nothing.
  std::vector<std::size_t> counts_;  // Likewise, up to counts_used_; zeros after that.
  std::size_t counts_used_ = 0;
  std::size_t depth_ = 0;
  std::size_t next_report_ = 0;
};

inline void parse(std::string_view bytes, const schema& type, void* object, const read_options& options) {
  try {
    reader(bytes, options).read(type, object);
  } catch (const error& failure) {
    if (failure.code() == errc::cancelled) throw error(failure.code(), failure.message());
    reject_foreign_file(bytes);
    throw;
  }
}

}  // namespace tenon::detail::wire
