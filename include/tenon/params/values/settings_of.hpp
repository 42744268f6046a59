#pragma once

// The reverse of `params::values`: lists an object's settings under their field paths.

#include <tenon/params/load/has_weights.hpp>
#include <tenon/params/values/setting.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/reflect/unknown_fields.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

namespace tenon::detail {

/// A save cannot know at compile time whether it will be asked for its object's own settings. So only `given`
/// may refuse to compile.
enum class settings_role {
  given,
  own,
  among_weights,  ///< As `own`, where a container of floats is a tensor.
};

template <class T>
concept number_setting = (std::integral<T> && element<T>) || any_of_types<T, bool, float, double>;

template <class T>
concept text_setting = std::convertible_to<const T&, std::string_view> && !std::is_null_pointer_v<T>;

/// A number or a text, or arrays that end in these.
template <class T>
consteval bool is_plain_setting() {
  if constexpr (sequence_type<T> && !text_setting<T>) {
    return is_plain_setting<std::remove_cv_t<content_t<T>>>();
  } else {
    return number_setting<T> || text_setting<T>;
  }
}

template <class T>
consteval dtype innermost_dtype() {
  if constexpr (sequence_type<T> && !text_setting<T>) {
    return innermost_dtype<std::remove_cv_t<content_t<T>>>();
  } else if constexpr (number_setting<T>) {
    return dtype_of<T>;
  } else {
    return dtype::string;
  }
}

template <class T>
concept optional_setting = optional_type<T> && requires(const T& holder) { sizeof(*holder); };

template <class T>
concept map_setting =
    map_type<T> && (std::integral<typename T::key_type> || text_setting<typename T::key_type>);

template <class T>
concept struct_setting =
    reflected<T> && (lists_members<T> || (member_count<T> > 0 && member_count<T> <= most_members &&
                                          takes_braces<T, member_count<T>>));

template <settings_role Role, class T>
void fill_setting(setting& to, const T& object);

template <number_setting T>
void fill_number(setting& to, T number) {
  to.type = dtype_of<T>;
  if constexpr (std::floating_point<T>) {
    to.kind = setting_kind::real;
    to.bits = std::bit_cast<std::uint64_t>(static_cast<double>(number));
  } else if constexpr (std::is_signed_v<T>) {
    to.kind = setting_kind::integer;
    to.bits = static_cast<std::uint64_t>(std::int64_t{number});
    to.is_negative = number < 0;
  } else {
    to.kind = std::same_as<T, bool> ? setting_kind::boolean : setting_kind::integer;
    to.bits = std::uint64_t{number};
  }
}

template <text_setting T>
void fill_text(setting& to, const T& text) {
  to.kind = setting_kind::null;
  if constexpr (std::is_pointer_v<T>) {
    if (text == nullptr) return;
  }
  to.kind = setting_kind::text;
  to.text = std::string_view(text);
}

template <described_enum Enum>
void fill_word(setting& to, Enum choice) {
  detail::fill_number(to, static_cast<std::int64_t>(choice));
  to.type = dtype::string;
  to.text = tenon::name_of(choice);
  to.kind = to.text.empty() ? setting_kind::unnamed_word : setting_kind::word;
}

template <settings_role Role, optional_setting T>
void fill_optional(setting& to, const T& holder) {
  using content = std::remove_cv_t<content_t<T>>;
  if (holder) {
    to.needs_key = true;
    detail::fill_setting<Role, content>(to, *holder);
  } else {
    to.kind = setting_kind::null;
    to.hides_keys = !number_setting<content> && !text_setting<content> && !std::is_enum_v<content>;
  }
}

template <settings_role Role, sequence_type T>
void fill_items(setting& to, const T& items) {
  using item_type = std::remove_cv_t<content_t<T>>;
  to.kind = is_plain_setting<T>() || described_enum<item_type> ? setting_kind::array : setting_kind::list;
  if (to.among_weights) to.kind = setting_kind::list;
  to.type = innermost_dtype<T>();
  to.holds_arrays = sequence_type<item_type> && !text_setting<item_type>;
  for (const auto& item : items) detail::fill_setting<Role, item_type>(to.add_item(), item);
}

template <settings_role Role, map_setting T>
void fill_map(setting& to, const T& map) {
  to.kind = setting_kind::map;
  for (const auto& item : map) {
    if constexpr (std::integral<typename T::key_type>) {
      detail::fill_setting<Role>(to.add_item(std::to_string(item.first), true), item.second);
    } else {
      detail::fill_setting<Role>(to.add_item(item.first, false), item.second);
    }
  }
}

template <settings_role Role, class T, std::size_t Index, class Member>
consteval settings_role role_of_field() {
  if constexpr (Role == settings_role::among_weights) {
    return field_has_weights<T, Index, const Member>() ? Role : settings_role::own;
  } else {
    return Role;
  }
}

template <settings_role Role, struct_setting T>
void fill_fields(setting& to, const T& object) {
  detail::for_each_member(
      object, [&]<class Index, class Member>(Index, [[maybe_unused]] const Member& member) {
        if constexpr (!is_weight<Member, fields_of<T>[Index::value].role>()) {
          constexpr settings_role inner = role_of_field<Role, T, Index::value, Member>();
          detail::fill_setting<inner, Member>(
              to.add_field(fields_of<T>[Index::value], inner == settings_role::among_weights), member);
        }
      });
}

template <settings_role Role, struct_setting T>
void fill_struct(setting& to, const T& object) {
  constexpr std::size_t fits_the_stack = std::size_t{1} << 16U;
  detail::fill_fields<Role>(to, object);
  if constexpr (std::is_aggregate_v<T> && std::is_default_constructible_v<T> && sizeof(T) <= fits_the_stack) {
    if (!to.has_empty_field()) return;
    setting fresh;
    detail::fill_fields<Role>(fresh, T());
    to.compare_with_defaults(fresh);
  }
}

template <settings_role Role, class T>
void fill_setting([[maybe_unused]] setting& to, [[maybe_unused]] const T& object) {
  if constexpr (Role == settings_role::among_weights && single_weight<T, false>) {
    return;
  } else if constexpr (number_setting<T>) {
    detail::fill_number(to, object);
  } else if constexpr (text_setting<T>) {
    detail::fill_text(to, object);
  } else if constexpr (described_enum<T>) {
    detail::fill_word(to, object);
  } else if constexpr (optional_setting<T>) {
    detail::fill_optional<Role>(to, object);
  } else if constexpr (variant_type<T>) {
    std::visit([&](const auto& held) { detail::fill_setting<Role>(to, held); }, object);
  } else if constexpr (sequence_type<T>) {
    detail::fill_items<Role>(to, object);
  } else if constexpr (map_setting<T>) {
    detail::fill_map<Role>(to, object);
  } else if constexpr (built_from_settings<T>) {
    constexpr settings_role inner = Role == settings_role::given ? Role : settings_role::own;
    detail::fill_setting<inner, typename T::settings>(to, object.get_settings());
  } else if constexpr (std::same_as<T, std::monostate>) {
    to.kind = setting_kind::null;
  } else if constexpr (struct_setting<T>) {
    detail::fill_struct<Role>(to, object);
  } else if constexpr (!std::is_empty_v<T> && !std::same_as<T, unknown_fields>) {
    static_assert(Role != settings_role::given,
                  "tenon: no file holds a value of this member's type; .skip() it in tenon::describe<T>, or "
                  "list its values there if it is an enum");
    to.kind = setting_kind::unknown_type;
  }
}

}  // namespace tenon::detail
