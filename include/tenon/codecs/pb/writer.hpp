#pragma once

#include <tenon/base/varint.hpp>
#include <tenon/codecs/pb/format.hpp>
#include <tenon/codecs/pb/numbers.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect/equal.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

namespace tenon::detail::wire {

class writer {
 public:
  explicit writer(bool defaults) : writes_defaults_(defaults) {}

  std::string bytes_of(const schema& type, const void* object) && {
    write_fields(type, object, nullptr);
    return std::move(out_);
  }

 private:
  /// An empty list or an absent value is written as nothing, which a reader takes for the default.
  static error cannot_show(const std::string& what) {
    return {errc::unsupported, "the wire format cannot tell " + what + " from this field's default"};
  }

  void write_varint(std::uint64_t value) {
    if (value < 0x80) return out_.push_back(static_cast<char>(value));
    std::array<char, longest_varint> bytes;
    out_.append(bytes.data(), static_cast<std::size_t>(put_varint(bytes.data(), value) - bytes.data()));
  }

  void write_tag(std::uint32_t number, wire_type type) {
    write_varint(std::uint64_t{number} << 3U | static_cast<std::uint64_t>(type));
  }

  /// Most lengths take one byte; the content moves up for the others.
  template <std::invocable Content>
  void write_delimited(std::uint32_t number, const Content& content) {
    write_tag(number, wire_type::delimited);
    const std::size_t start = out_.size();
    out_ += '\0';
    content();
    if (out_.size() - start - 1 < 0x80) {
      out_[start] = static_cast<char>(out_.size() - start - 1);
      return;
    }
    std::array<char, longest_varint> length{};
    const auto size = put_varint(length.data(), out_.size() - start - 1) - length.data();
    out_.replace(start, 1, length.data(), static_cast<std::size_t>(size));
  }

  void write_number(const schema& type, const void* object, integer_encoding encoding) {
    const std::uint64_t bits = wire_bits(type, object, encoding);
    const wire_type encoded = wire_type_of(type, encoding);
    if (encoded == wire_type::varint) return write_varint(bits);
    out_.append(reinterpret_cast<const char*>(&bits), encoded == wire_type::fixed32 ? 4 : 8);
  }

  static const void* present(const schema* type, const void* holder) {
    for (; type->kind == schema_kind::optional; type = type->as<optional_schema>().content) {
      holder = type->as<optional_schema>().get(holder);
      if (holder == nullptr) throw error(errc::unsupported, "the wire format has no null in a list or map");
    }
    return holder;
  }

  /// `usual` is what a reader's object holds before it is filled; null for a fresh one.
  void write_fields(const schema& type, const void* object, const void* usual) {
    if (type.kind == schema_kind::built) {
      const auto& built = type.as<built_schema>();
      return write_fields(*built.settings, built.settings_of(object).get(), nullptr);
    }
    const message_layout& layout = type.as<message_schema>().layout();
    if (usual == nullptr) usual = type.as<message_schema>().defaults();
    std::uint32_t set_oneof = 0;
    for (const field_schema& field : layout.fields) {
      try {
        if (field.oneof != 0) {
          if (field.type->as<optional_schema>().get(field.in(object)) == nullptr) continue;
          if (std::exchange(set_oneof, field.oneof) != 0) check_alone_in_oneof(layout, field, object);
        }
        write_field(field, *field.type, field.in(object), field.in(usual));
      } catch (const error& failure) {
        throw relocated(failure, {.path = field.name});
      }
    }
    if (const unknown_fields* kept = layout.unknown_in(object)) {
      out_ += unknown_store::readable(*kept, format_name);
    }
  }

  void write_field(const field_schema& field, const schema& type, const void* object, const void* usual) {
    if (type.kind == schema_kind::optional) {
      const auto& optional = type.as<optional_schema>();
      if (const void* value = optional.get(object))
        return write_field(field, *optional.content, value, nullptr);
      if (field.required) throw error(errc::missing, "this required field is not set");
      if (usual == nullptr || optional.get(usual) != nullptr) throw cannot_show("no value");
      return;
    }
    const bool implied = usual != nullptr && !field.required && equal(type, object, usual);
    if (implied && !writes_defaults_) return;
    const std::size_t before = out_.size();
    if (type.kind == schema_kind::sequence) {
      write_elements(field, type.as<sequence_schema>(), object, implied);
    } else if (type.kind == schema_kind::map) {
      write_entries(field, type.as<map_schema>(), object);
    } else {
      write_value(field.number, type, object, field.encoding, usual);
    }
    if (out_.size() == before && !implied) throw cannot_show("an empty list or map");
  }

  void write_value(std::uint32_t number, const schema& declared, const void* holder,
                   integer_encoding encoding, const void* usual = nullptr) {
    const schema& type = without_optional(declared);
    const void* object = present(&declared, holder);
    if (!type.is_scalar()) return write_delimited(number, [&] { write_fields(type, object, usual); });
    write_tag(number, wire_type_of(type, encoding));
    if (type.size != 0) return write_number(type, object, encoding);
    write_varint(string_at(object).size());
    out_ += string_at(object);
  }

  void write_elements(const field_schema& field, const sequence_schema& type, const void* list,
                      bool implied) {
    const std::size_t length = type.length(list);
    // An empty packed run is the one way to say "no elements", so an unpacked field uses it too.
    if (!is_packable(*type.element) || (length == 0 ? implied : !field.packed)) {
      for (std::size_t i = 0; i < length; ++i) {
        write_value(field.number, *type.element, type.at(list, i), field.encoding);
      }
      return;
    }
    write_delimited(field.number, [&] {
      const schema& element = without_optional(*type.element);
      for (std::size_t i = 0; i < length; ++i) {
        write_number(element, present(type.element, type.at(list, i)), field.encoding);
      }
    });
  }

  void write_entries(const field_schema& field, const map_schema& type, const void* map) {
    for (const map_item& item : type.items(map)) {
      write_delimited(field.number, [&] {
        write_value(1, *type.key, item.key, field.encoding);
        write_value(2, *type.value, item.value, field.encoding);
      });
    }
  }

  bool writes_defaults_;
  std::string out_;
};

}  // namespace tenon::detail::wire
