#pragma once

#include <tenon/codecs/config/config.hpp>
#include <tenon/reflect/categories.hpp>

#include <vector>

namespace tenon::detail {

// A hook with the wrong signature still counts, so that it gives a compile error instead of being ignored.
template <class T>
concept has_from_config =
    requires { &T::from_config; } || requires(const config& item) { T::from_config(item); };

template <class T>
concept has_get_config = requires(T& object) { object.get_config(); };

template <class T>
concept has_hooks = has_from_config<T> || has_get_config<T> || built_from_settings<T>;

template <class T>
concept starts_blank = requires { T(); };

/// An optional or vector whose elements have no default constructor. The tables cannot fill it, because they
/// add a blank element first.
template <class T>
concept holds_unblank = (optional_type<T> || is_instance<T, std::vector>) && !starts_blank<content_t<T>>;

}  // namespace tenon::detail
