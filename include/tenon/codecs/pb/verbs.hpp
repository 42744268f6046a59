#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/codecs/pb/format.hpp>
#include <tenon/io.hpp>
#include <tenon/reflect.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::detail::wire {

TENON_DECL void add_shortcuts(message_layout& layout);

struct format : basic_format {
  static constexpr bool wraps_nested_lists = true;
  static constexpr bool skips_empty_members = true;

  static void complete(message_layout& layout) { add_shortcuts(layout); }

  template <class T>
  static constexpr bool has_own_schema = variant_type<T> || std::same_as<T, std::monostate>;

  template <class T>
  static constexpr const schema* own_schema() {
    static_assert(!has_own_schema<T>,
                  "tenon: the wire format has no std::variant; use optional members in a tenon::one_of");
    return nullptr;
  }

  template <class T>
  static void check_struct() {
    [[maybe_unused]] const auto check = [](T& object) {
      detail::for_each_member(object, []<class Member>(auto index, Member&) {
        constexpr field_info info = fields_of<T>[decltype(index)::value];
        static_assert(
            info.number != 0 || std::same_as<Member, unknown_fields> || is_weight<Member, info.role>(),
            "tenon: the wire format needs a .number() for each field in tenon::describe<T>");
      });
    };
  }
};

TENON_DECL void parse(std::string_view bytes, const schema& type, void* object, const read_options& options);

TENON_DECL std::string bytes_of(const schema& type, const void* object, bool defaults);

}  // namespace tenon::detail::wire

namespace tenon::pb {

using tenon::read_options;

struct write_options {
  /// Also writes the plain fields that would be left out, for a reader that has different defaults.
  bool defaults = false;
};

template <reflected T>
[[nodiscard]] T parse(std::string_view bytes, const read_options& options = {}) {
  T value{};
  detail::wire::parse(bytes, *detail::schema_of<detail::wire::format, T>(), &value, options);
  return value;
}

template <reflected T>
[[nodiscard]] T read(const std::filesystem::path& path, const read_options& options = {}) {
  const detail::mapped_file file(path);
  return detail::located_in({.file = detail::path_text(path)},
                            [&] { return pb::parse<T>(file.bytes(), options); });
}

/// The bytes are deterministic: fields are in the order of their numbers, and maps in that of their keys.
template <reflected T>
[[nodiscard]] std::string to_string(const T& value, const write_options& options = {}) {
  return detail::wire::bytes_of(*detail::schema_of<detail::wire::format, T>(), &value, options.defaults);
}

template <reflected T>
void write(const std::filesystem::path& path, const T& value, const write_options& options = {}) {
  detail::located_in({.file = detail::path_text(path)},
                     [&] { detail::replace_file(path, pb::to_string(value, options)); });
}

}  // namespace tenon::pb

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/pb/verbs.ipp>
#endif
