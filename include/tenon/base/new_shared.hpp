#pragma once

#include <tenon/base/compiler.hpp>

#include <memory>
#include <utility>

namespace tenon::detail {

/// Calls `destroy` when the last copy goes, or at once if it throws.
TENON_NOINLINE inline std::shared_ptr<const void> owner_of(const void* object, void (*destroy)(const void*)) {
  return {object, destroy};
}

/// `std::make_shared` for what is made about once for a file. It allocates twice, but all types use one kind
/// of control block, where `make_shared` compiles fifty functions for each.
template <class T, class... Arguments>
std::shared_ptr<T> new_shared(Arguments&&... arguments) {
  T* const made = new T(std::forward<Arguments>(arguments)...);
  return {owner_of(made, [](const void* object) { delete static_cast<const T*>(object); }), made};
}

}  // namespace tenon::detail
