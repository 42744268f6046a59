#pragma once

// The members that `params::bind` points into a file.

#include <tenon/base/compiler.hpp>
#include <tenon/params/load/alternatives.hpp>
#include <tenon/params/load/plan.hpp>
#include <tenon/params/load/slots.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A view of any of the three kinds.
struct erased_view {
  void* member;
  void (*point)(void* member, const stored_view& elements, const std::shared_ptr<const void>& owner);
  std::optional<dtype> type{};  ///< A `stored_view` has none, and takes any layout.
  std::size_t alignment = 1;
  memory_order order = memory_order::row_major;
};

template <element T>
erased_view erase_view(tensor_view<const T>& view) {
  const auto point = [](void* member, const stored_view& to, const std::shared_ptr<const void>& /*owner*/) {
    auto& self = *static_cast<tensor_view<const T>*>(member);
    self = {reinterpret_cast<const T*>(to.bytes.data()), to.shape, self.order()};
  };
  return {&view, point, dtype_of<T>, alignof(T), view.order()};
}

template <element T>
erased_view erase_view(std::span<const T>& view) {
  const auto point = [](void* member, const stored_view& to, const std::shared_ptr<const void>& /*owner*/) {
    *static_cast<std::span<const T>*>(member) = {reinterpret_cast<const T*>(to.bytes.data()),
                                                 element_count(to.shape)};
  };
  return {&view, point, dtype_of<T>, alignof(T)};
}

inline erased_view erase_view(stored_view& view) {
  return {&view, [](void* member, const stored_view& to, const std::shared_ptr<const void>& owner) {
            (*static_cast<stored_view*>(member) = to).owner = owner;
          }};
}

class pending_view;
struct bound_memory;

/// Bytes of the file that a view points to, with the position of an entry among them.
struct viewed_bytes {
  std::size_t position;
  std::span<const std::byte> bytes;
  std::size_t role = 0;  ///< For a quantized weight, the part that they belong to.
};

TENON_DECL void prefetch_views(const bound_memory& memory);

/// The views are set only after everything has been read, so that an error leaves none of them dangling.
class view_list {
 public:
  TENON_DECL view_list();
  view_list(const view_list&) = delete;
  view_list& operator=(const view_list&) = delete;
  TENON_DECL ~view_list();

  std::optional<weight_file> file;  ///< The one that the slots were matched with.

  /// Adds the slot by which `view` is matched. The list must outlive it.
  TENON_DECL weight_slot& add(slot_collector& slots, const std::string& name, const erased_view& view);

  /// Sets the views, and lists in `copied` those that needed a copy. Returns the owner of all that they point
  /// to.
  [[nodiscard]] TENON_DECL std::shared_ptr<const bound_memory> point(std::vector<std::string>& copied);

 private:
  std::vector<std::unique_ptr<pending_view>> views_;
};

/// The visitor of `bind`. It treats views itself, and everything else as `load` does.
struct view_collector : load_visitor {
  view_list& views;

  template <class T>
  void tensor(const std::string& name, T& value) {
    if constexpr (requires { detail::erase_view(value); }) {
      weight_slot& slot = views.add(slots, name, detail::erase_view(value));
      if (slots.keep_shapes) detail::expect_shape_of(value, slot);
    } else {
      slots.tensor(name, value);
    }
  }
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/views.ipp>
#endif
