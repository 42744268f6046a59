#pragma once

#include <tenon/params/values/settings_of.hpp>

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace tenon::detail {

template <class T>
concept has_settings = reflected<T> || map_type<T> || built_from_settings<T>;

/// The type of `save_options::values`.
class values_to_save {
 public:
  values_to_save() = default;
  values_to_save(std::same_as<bool> auto own) : are_own_(own) {}

  /// It refers to a variable, and keeps a temporary.
  template <class T>
    requires(!std::same_as<std::remove_cvref_t<T>, values_to_save> && has_settings<std::remove_cvref_t<T>>)
  values_to_save(T&& object) : fill_(&fill<settings_role::given, std::remove_cvref_t<T>>) {
    if constexpr (std::is_lvalue_reference_v<T>) {
      object_ = std::addressof(object);
    } else {
      kept_ = std::make_shared<std::remove_cvref_t<T>>(std::forward<T>(object));
      object_ = kept_.get();
    }
  }

  [[nodiscard]] bool are_own() const { return are_own_; }

  /// `saved` is the object whose weights are saved.
  template <class T>
  void offer_own(const T& saved) {
    if (!are_own_) return;
    object_ = std::addressof(saved);
    fill_ = &fill<settings_role::among_weights, T>;
  }

  [[nodiscard]] setting settings() const {
    setting root{.among_weights = are_own_};
    if (fill_ != nullptr) fill_(root, object_);
    return root;
  }

 private:
  template <settings_role Role, class T>
  static void fill(setting& root, const void* object) {
    detail::fill_setting<Role>(root, *static_cast<const T*>(object));
  }

  bool are_own_ = false;
  void (*fill_)(setting& root, const void* object) = nullptr;
  const void* object_ = nullptr;
  std::shared_ptr<const void> kept_;
};

}  // namespace tenon::detail
