#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/params/load/context.hpp>
#include <tenon/params/load/has_weights.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/walk.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon::detail {

/// The alternative for each variant, by a tag for its type and its field path.
using choice_table = std::map<std::pair<const void*, std::string>, std::size_t>;

template <reflected T, std::size_t... Index>
constexpr std::array<weight_member, sizeof...(Index)> weight_members(std::index_sequence<Index...>) {
  return {weight_member{
      field_has_weights<T, Index, std::tuple_element_t<Index, member_types<T>>>() ? &fields_of<T>[Index]
                                                                                  : nullptr,
      is_one_tensor<std::remove_cv_t<std::tuple_element_t<Index, member_types<T>>>, false>()}...};
}

template <class T>
consteval auto identity_without_optional() {
  if constexpr (optional_type<T>) {
    return identity_without_optional<std::remove_cv_t<content_t<T>>>();
  } else {
    return std::type_identity<T>{};
  }
}

template <class T>
using without_optional = typename decltype(identity_without_optional<T>())::type;

/// The visitor that lists the weights to fill. It first grows each empty optional, vector or map to take what
/// the file offers. The destructor undoes that, unless `keep()` was called.
class slot_collector {
 public:
  /// `offered` must outlive the collector.
  TENON_DECL explicit slot_collector(const offered_weights& offered, const limits& bounds = {});
  /// For an object that is only tried. It shares `known_choices`, so `parent` must outlive it too.
  TENON_DECL slot_collector(const slot_collector& parent, const offered_weights& offered);
  slot_collector(const slot_collector&) = delete;
  slot_collector& operator=(const slot_collector&) = delete;
  TENON_DECL ~slot_collector();

  /// Valid while the collector lives.
  std::vector<weight_slot> slots;
  bool keep_shapes = true;
  /// Those of the file, if `offered` has their positions.
  std::span<const weight_entry> entries;
  /// Needed for choosing the alternative of a variant.
  const weight_file* file = nullptr;
  const load_options* options = nullptr;

  TENON_DECL void keep();

  /// Adds a slot for the present field.
  TENON_DECL weight_slot& add(const std::string& name, const tensor_destination& destination);

  field_context& context() { return context_; }

  template <class T>
  void tensor(const std::string& name, T& value) {
    static_assert(is_writable<T>(),
                  "tenon: this tensor is read-only; pass one that is not const, or point a "
                  "stored_view, tensor_view<const T> or std::span<const T> into the file with params::bind");
    if constexpr (is_writable<T>()) {
      weight_slot& slot = add(name, tensor_destination(value));
      if (keep_shapes && resizable<T>) detail::expect_shape_of(value, slot);
    }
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
        if (container || !context_.offers(name)) return;
        record_growth(name, [&container] { container.reset(); });
        detail::emplace_content(container);
      } else if (container.empty() && context_.offers(name)) {
        record_growth(name, [&container] { container.clear(); });
        grow<Marked>(name, container);
        if constexpr (map_type<T> && is_one_tensor<without_optional<content_t<T>>, Marked>())
          new_items_ = container.size();
      }
    }
  }

  [[nodiscard]] std::string field_name(std::string_view parent, const field_info& field) const {
    return context_.field_name(parent, field);
  }

  /// Notes a change to the object at `name`, which `undo` reverses.
  TENON_DECL void record_growth(const std::string& name, std::function<void()> undo);

  /// Whether the object at `name`, which is being walked, was made by this collector and not by the program.
  [[nodiscard]] TENON_DECL bool has_grown(const std::string& name) const;

  [[nodiscard]] choice_table& known_choices() const { return *choices_; }

  template <class T>
  static constexpr bool is_writable() {
    if constexpr (tensor_storage<T>) {
      return !std::is_const_v<stored_t<T>>;
    } else {
      return false;
    }
  }

 private:
  template <class T>
  static constexpr bool holds_floats() {
    return requires { requires tensor_storage<T> && inexact_element<element_t<T>>; };
  }

  /// As the shapes and axes among a graph's constants are.
  [[nodiscard]] TENON_DECL bool is_incidental_without_floats(const std::string& name) const;

  [[nodiscard]] TENON_DECL std::vector<std::string_view> keys_before(std::span<const weight_member> members,
                                                                     const std::string& name) const;

  template <bool Marked, map_type T>
  [[nodiscard]] std::vector<std::string_view> keys_of(const std::string& name) const {
    using value = without_optional<content_t<T>>;
    constexpr bool is_tensor = is_one_tensor<value, Marked>();
    if constexpr (!is_tensor && !container_type<value> && !std::integral<typename T::key_type>) {
      if constexpr (reflected<value>) return keys_before(weight_members<value>(field_indices<value>{}), name);
    }
    return children_of(offered_, name, is_tensor);
  }

  template <bool Marked, class T>
  void grow(const std::string& name, T& container) const {
    if constexpr (map_type<T>) {
      using key_type = typename T::key_type;
      for (const std::string_view key : keys_of<Marked, T>(name)) {
        if (holds_floats<content_t<T>>() && is_incidental_without_floats(child_name(name, key))) continue;
        if constexpr (std::integral<key_type>) {
          if (const auto number = integer_key<key_type>(key)) container[*number];
        } else if constexpr (!std::is_trivially_copyable_v<key_type>) {  // A view as key would dangle.
          container[key_type(key)];
        }
      }
    } else {
      container.resize(length_for(children_of(offered_, name, false)));
    }
  }

  const offered_weights& offered_;
  std::size_t depth_;
  field_context context_{offered_};
  std::vector<std::shared_ptr<void>> scalar_views_;
  std::vector<std::function<void()>> undo_;
  std::optional<std::string> grown_;  // The outermost object that grew last.
  std::size_t new_items_ = 0;  // How many of the next slots are the items of a map that has just grown.
  choice_table own_choices_;
  choice_table* choices_ = &own_choices_;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/slots.ipp>
#endif
