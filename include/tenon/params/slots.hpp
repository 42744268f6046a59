#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/params/has_weights.hpp>
#include <tenon/params/matching.hpp>
#include <tenon/params/walk.hpp>

#include <charconv>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tenon::detail {

/// The integer that `key_text` spells as `text`.
template <std::integral Integer>
std::optional<Integer> integer_key(std::string_view text) {
  Integer value{};
  std::from_chars(text.data(), text.data() + text.size(), value);
  return std::to_string(value) == text ? std::optional(value) : std::nullopt;
}

/// The visitor that lists weights to fill. An empty optional, vector or map first takes what is on offer;
/// that is undone on destruction, unless `keep()` was called.
class slot_collector {
 public:
  /// `offered` must outlive the collector.
  explicit slot_collector(const offered_weights& offered, const limits& bounds = {})
      : offered_(offered), depth_(bounds.depth) {}
  slot_collector(const slot_collector&) = delete;
  slot_collector& operator=(const slot_collector&) = delete;
  TENON_DECL ~slot_collector();

  /// Valid while the collector lives.
  std::vector<weight_slot> slots;
  bool keep_shapes = false;

  void keep() { undo_.clear(); }

  void tensor(const std::string& name, auto& value) {
    slots.push_back(keep_shapes ? slot_of_same_shape(name, value)
                                : weight_slot{name, tensor_destination(value)});
  }

  template <class T>
  void scalar(const std::string& name, T& value) {
    const auto view = std::make_shared<tensor_view<T>>(&value, extents{});
    scalar_views_.push_back(view);
    tensor(name, *view);
  }

  template <bool Marked, class T>
  void enter(const std::string& name, T& container) {
    if constexpr (!std::is_const_v<T> && fixed_length<T> < 0 &&
                  std::is_default_constructible_v<content_t<T>>) {
      if constexpr (optional_type<T>) {
        if (container || !offers(name)) return;
        record_growth(name, [&container] { container.reset(); });
        detail::emplace_content(container);
      } else if (container.empty() && offers(name)) {
        record_growth(name, [&container] { container.clear(); });
        grow<Marked>(name, container);
      }
    }
  }

  /// By the first of the field's names that is on offer.
  [[nodiscard]] TENON_DECL std::string field_name(std::string_view parent, const field_info& field) const;

 private:
  template <class T, bool Marked>
  static constexpr bool is_one_tensor() {
    if constexpr (optional_type<T>) {
      return is_one_tensor<content_t<T>, Marked>();
    } else {
      return single_weight<T, Marked>;
    }
  }

  template <bool Marked, class T>
  void grow(const std::string& name, T& container) const {
    if constexpr (map_type<T>) {
      using key_type = typename T::key_type;
      for (const std::string_view key : children(name, is_one_tensor<content_t<T>, Marked>())) {
        if constexpr (std::integral<key_type>) {
          if (const auto number = integer_key<key_type>(key)) container[*number];
        } else if constexpr (!std::is_trivially_copyable_v<key_type>) {  // A view would outlive its text.
          container[key_type(key)];
        }
      }
    } else {
      container.resize(length_of(name));
    }
  }

  /// Whether `name`, or a name below it, is on offer.
  [[nodiscard]] TENON_DECL bool offers(const std::string& name) const;

  /// What follows `name` and a dot in the names on offer: all of it if `whole`, else up to the next dot.
  [[nodiscard]] TENON_DECL std::set<std::string_view> children(const std::string& name, bool whole) const;

  /// Layers without weights leave gaps in the indices. One far past the rest is left unused, so that a name
  /// cannot make a vector of any length.
  [[nodiscard]] TENON_DECL std::size_t length_of(const std::string& name) const;

  TENON_DECL void record_growth(const std::string& name, std::function<void()> undo);

  const offered_weights& offered_;
  std::size_t depth_;
  std::vector<std::shared_ptr<void>> scalar_views_;
  std::vector<std::function<void()>> undo_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/slots.ipp>
#endif
