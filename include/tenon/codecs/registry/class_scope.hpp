#pragma once

// The domain and opsets in which a class's name applies. Two classes may share a name if their scopes do not
// overlap.

#include <cstddef>
#include <limits>
#include <string_view>
#include <type_traits>

namespace tenon::detail {

/// The default domain has two spellings; this gives the empty one.
constexpr std::string_view plain_domain(std::string_view domain) {
  return domain == "ai.onnx" ? std::string_view() : domain;
}

struct class_scope {
  std::string_view domain{};
  int first = 1;  ///< Of the versions, with both ends included.
  int last = std::numeric_limits<int>::max();
  bool states_versions = false;

  [[nodiscard]] constexpr bool meets(const class_scope& other) const {
    return domain == other.domain && first <= other.last && other.first <= last;
  }
};

/// A plain member that is named `domain` or `opsets` is a field like any other.
template <class T>
concept states_domain = !std::is_member_pointer_v<decltype(&T::domain)> && requires {
  typename std::integral_constant<std::size_t, std::string_view{T::domain}.size()>;
};

template <class T>
concept states_opsets = !std::is_member_pointer_v<decltype(&T::opsets)> &&
                        requires { typename std::integral_constant<int, T::opsets.last>; };

template <class T>
consteval class_scope scope_of() {
  class_scope scope;
  if constexpr (states_domain<T>) scope.domain = plain_domain(T::domain);
  if constexpr (states_opsets<T>) scope = {scope.domain, T::opsets.first, T::opsets.last, true};
  return scope;
}

}  // namespace tenon::detail
