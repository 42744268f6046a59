#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/print/print_real.hpp>
#include <tenon/codecs/pbtxt/print/text_writer.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/presence.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// Prints an object by its schema. In every function here, `preset` is the value that a reader starts from. A
/// null preset stands for a value-initialized object.
class printer {
 public:
  explicit printer(bool defaults) : prints_defaults_(defaults) {}

  std::string print(const schema& type, const void* object) {
    body(type, object, nullptr);
    return out_.take();
  }

  /// One value, as a field of this name.
  std::string print_value(std::string_view name, const schema& type, const void* object,
                          const void* preset = nullptr) {
    single(name, type, object, preset);
    return out_.take();
  }

  /// All that a field holds, even a zero. It is empty only if a reader needs no text to get that value.
  std::string print_field(std::string_view name, const field_schema& field, const void* object,
                          const void* preset) {
    const schema& type = *field.type;
    if (type.kind == schema_kind::optional) {
      optional_member(name, field, object, preset);
    } else if (field.required || !is_nothing(type, object) || !is_nothing(type, preset)) {
      values(name, type, object, preset);
    }
    return out_.take();
  }

 private:
  [[noreturn]] TENON_COLD static void refuse(std::string_view what) {
    throw error(errc::unsupported, {"protobuf text cannot express ", what});
  }

  static std::string_view checked_identifier(std::string_view name) {
    if (!is_identifier(name)) refuse("the name " + in_quotes(name));
    return name;
  }

  /// The fields of a message. `names_all` asks for its zeros too, unless it remembers its file's fields.
  void body(const schema& type, const void* object, const void* preset, bool names_all = false) {
    if (type.kind == schema_kind::built) {
      const auto& built = type.as<built_schema>();
      return body(*built.settings, built.settings_of(object).get(), nullptr, names_all);
    }
    if (type.kind == schema_kind::variant) return class_body(type.as<variant_schema>(), object);
    const message_layout& layout = type.as<message_schema>().layout();
    if (preset == nullptr) preset = type.as<message_schema>().defaults();
    const protobuf_omissions omissions(layout, object);
    const bool defaults = prints_defaults_ || (names_all && !omissions.follows_file());
    bool in_oneof = false;
    for (const field_schema& field : layout.fields) {
      try {
        const bool is_set = member(field, field.in(object), field.in(preset), omissions, defaults);
        if (is_set && field.oneof != 0 && std::exchange(in_oneof, true))
          check_alone_in_oneof(layout, field, object);
      } catch (const error& failure) {
        throw relocated(failure, {.path = field.name});
      }
    }
    if (const unknown_fields* kept = layout.unknown_in(object))
      out_.put_lines(unknown_store::readable(*kept, format_name));
  }

  void class_body(const variant_schema& type, const void* object) {
    const alternative_schema& held = type.held(object);
    if (!held.names.empty())
      return single(checked_identifier(held.names[0]), *held.type, held.get(object), nullptr);
    if (type.has_classes()) refuse("a struct with no class_name among classes that have one");
    // A reader tells structs apart by their fields, and takes the first if it cannot.
    const bool has_earlier_struct =
        std::any_of(type.alternatives.data(), &held,
                    [](const alternative_schema& one) { return one.type->is_message(); });
    body(*held.type, held.get(object), nullptr, has_earlier_struct);
  }

  /// Gives whether the field is an optional that is set.
  TENON_ALWAYS_INLINE bool member(const field_schema& field, const void* object, const void* preset,
                                  const protobuf_omissions& omissions, bool defaults) {
    const schema& type = *field.type;
    if (!omissions.by_value()) [[unlikely]]
      return unusual_member(field, object, preset, omissions, defaults);
    if (type.kind == schema_kind::optional) return optional_member(field.name, field, object, preset);
    if (field.required || !is_implied(type, object, preset) || (defaults && !is_nothing(type, object)))
      values(field.name, type, object, preset);
    return false;
  }

  /// The same for a struct that remembers its file's fields, or whose absent fields mean zero.
  TENON_NOINLINE bool unusual_member(const field_schema& field, const void* object, const void* preset,
                                     const protobuf_omissions& omissions, bool defaults) {
    const schema& type = *field.type;
    const bool optional = type.kind == schema_kind::optional;
    if (omissions.leaves_out(field, object, preset) && (!defaults || is_nothing(type, object)))
      return optional && !is_all_zero(type, object);
    const given_fields::key_path* alias = omissions.spelling_of(field, format_name);
    const std::string_view name = alias != nullptr ? alias->front() : field.name;
    if (optional) return optional_member(name, field, object, preset);
    // Text has no null, which a JSON file may have given to a variant.
    const bool is_null = !type.is_repeated() && is_nothing(type, object) && is_implied(type, object, preset);
    if (!is_null || field.required) values(name, type, object, preset);
    return false;
  }

  TENON_ALWAYS_INLINE bool optional_member(std::string_view name, const field_schema& field,
                                           const void* object, const void* preset) {
    const auto& holder = field.type->as<optional_schema>();
    if (const void* content = holder.get(object)) {
      values(name, *holder.content, content, nullptr);
      return true;
    }
    if (field.required) throw error(errc::missing, "this required field is not set");
    if (field.oneof == 0 && holder.get(preset) != nullptr) refuse("an absent value whose default is present");
    return false;
  }

  static bool is_nothing(const schema& type, const void* object) {
    if (type.kind == schema_kind::sequence) return type.as<sequence_schema>().length(object) == 0;
    if (type.kind == schema_kind::map) return type.as<map_schema>().length(object) == 0;
    if (type.kind != schema_kind::variant) return type.kind == schema_kind::null;
    return type.as<variant_schema>().held(object).type->kind == schema_kind::null;
  }

  /// All that one field holds.
  void values(std::string_view name, const schema& type, const void* object, const void* preset) {
    if (type.is_scalar()) return scalar_line(name, type, object);
    if (type.kind == schema_kind::message) return message(name, type, object, preset);
    other_values(name, type, object, preset);
  }

  TENON_NOINLINE void other_values(std::string_view name, const schema& type, const void* object,
                                   const void* preset) {
    if (type.kind == schema_kind::variant) {
      const alternative_schema& held = type.as<variant_schema>().held(object);
      if (held.type->is_repeated()) return bracketed(name, *held.type, held.get(object));
    }
    if (!type.is_repeated()) return single(name, type, object, preset);
    if (is_nothing(type, object)) return out_.line(name, "[]");
    if (type.kind == schema_kind::map) return entries(name, type.as<map_schema>(), object);
    const auto& list = type.as<sequence_schema>();
    for (std::size_t i = 0, length = list.length(object); i < length; ++i) {
      single(name, *list.element, list.at(object, i), list.preset_at(preset, i));
      if (i == length / 8) out_.expect_growth(length / (i + 1));
    }
  }

  void entries(std::string_view name, const map_schema& type, const void* object) {
    const std::size_t first = items_.size();
    type.append_items(object, items_);
    for (std::size_t i = first, end = items_.size(); i < end; ++i) {
      const map_item item = items_[i];
      out_.open(name);
      single("key", *type.key, item.key, nullptr);
      single("value", *type.value, item.value, nullptr);
      out_.close();
    }
    items_.resize(first);
  }

  /// A variant's list goes in brackets, or a list of one would be read back as a single value.
  void bracketed(std::string_view name, const schema& type, const void* object) {
    if (type.kind != schema_kind::sequence || !type.as<sequence_schema>().element->is_scalar()) {
      refuse("a variant that holds a map or a list of messages");
    }
    const auto& list = type.as<sequence_schema>();
    out_.start_value(name);
    out_.put("[");
    for (std::size_t i = 0; i < list.length(object); ++i) {
      if (i != 0) out_.put(", ");
      scalar(*list.element, list.at(object, i));
    }
    out_.put("]\n");
  }

  void single(std::string_view name, const schema& type, const void* object, const void* preset) {
    if (type.is_scalar()) return scalar_line(name, type, object);
    if (type.is_message()) return message(name, type, object, preset);
    held_value(name, type, object, preset);
  }

  /// The content of an optional or a variant.
  TENON_NOINLINE void held_value(std::string_view name, const schema& type, const void* object,
                                 const void* preset) {
    if (type.kind == schema_kind::optional) {
      const void* content = type.as<optional_schema>().get(object);
      if (content == nullptr) refuse("an absent value in a list or map");
      return single(name, *type.as<optional_schema>().content, content, nullptr);
    }
    if (type.kind != schema_kind::variant) refuse("this value");
    const alternative_schema& held = type.as<variant_schema>().held(object);
    if (held.type->is_scalar()) return chosen_scalar(name, *held.type, held.get(object));
    if (!held.type->is_message()) refuse("this alternative of a variant here");
    message(name, type, object, preset);
  }

  void message(std::string_view name, const schema& type, const void* object, const void* preset) {
    out_.open(name);
    body(type, object, preset);
    out_.close();
  }

  void scalar_line(std::string_view name, const schema& type, const void* object) {
    out_.start_value(name);
    if (type.kind == schema_kind::string || type.kind == schema_kind::bytes) {
      out_.put_quoted(string_at(object));
    } else {
      scalar(type, object);
    }
    out_.end_line();
  }

  /// A whole float gets ".0", or a variant would read it back as an integer.
  void chosen_scalar(std::string_view name, const schema& type, const void* object) {
    printer value(false);
    value.scalar(type, object);
    std::string text = value.out_.take();
    if (type.kind == schema_kind::floating && text.find_first_not_of("-0123456789") == std::string::npos)
      text += ".0";
    out_.line(name, text);
  }

  void scalar(const schema& type, const void* object) {
    switch (type.kind) {
      case schema_kind::boolean:
        return out_.put(load_as<bool>(object) ? "true" : "false");
      case schema_kind::integer:
        return integer(type, object);
      case schema_kind::floating: {
        char* const at = out_.space_for(longest_number);
        return out_.done(type.size == sizeof(float) ? print_float(at, load_as<float>(object))
                                                    : print_real(at, load_as<double>(object)));
      }
      case schema_kind::enumeration: {
        const auto number = static_cast<std::int64_t>(load_integer(type, object));
        if (const enumerator* found = find_enumerator(type.as<enum_schema>().values, number))
          return out_.put(checked_identifier(found->name));
        if (type.as<enum_schema>().open) return integer(type, object);
        throw error(errc::out_of_range, {number, " is not among the described values of its enum"});
      }
      default:
        return out_.put_quoted(string_at(object));
    }
  }

  void integer(const schema& type, const void* object) {
    const std::uint64_t bits = load_integer(type, object);
    char* const at = out_.space_for(longest_number);
    out_.done(type.is_signed ? std::to_chars(at, at + longest_number, static_cast<std::int64_t>(bits)).ptr
                             : std::to_chars(at, at + longest_number, bits).ptr);
  }

  bool prints_defaults_;
  text_writer out_;
  std::vector<map_item> items_;  ///< Those of every map that is being printed, the innermost last.
};

}  // namespace tenon::detail::pbtxt
