#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/load/load.hpp>
#include <tenon/params/load/views.hpp>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace tenon::detail {

template <class T>
load_report bind_object(const weight_file& file, T& object, const load_options& options, view_list& views,
                        std::vector<plan_item>* items) {
  const auto walk = [&](slot_collector& slots) {
    view_collector collector{{slots}, views};
    walk_weights<true>(object, "", collector);
  };
  return detail::load_object(file, object, options, walk, items, &views.file);
}

}  // namespace tenon::detail

namespace tenon::params {

class binding;

/// Like `load`, but members that are views are pointed into the file instead of being filled.
template <class T>
[[nodiscard]] binding bind(const weight_file& file, T&& object, const load_options& options = {});

/// Keeps alive what `bind` pointed views at: the file, and any converted copies. Copying it shares them, and
/// so does each `stored_view`.
class [[nodiscard]] binding {
 public:
  load_report report;
  /// The field paths of the views that point to a copy, because they could not point into the file.
  std::vector<std::string> copied;

  /// Brings the pages that the views point to into memory, in the order of the file, and waits for them.
  void prefetch() const {
    if (kept_) detail::prefetch_views(*kept_);
  }

 private:
  template <class T>
  friend binding bind(const weight_file& file, T&& object, const load_options& options);

  std::shared_ptr<const detail::bound_memory> kept_;
};

template <class T>
binding bind(const weight_file& file, T&& object, const load_options& options) {
  binding result;
  if constexpr (detail::require_weights<T>()) {
    detail::view_list views;
    result.report = detail::bind_object(file, object, options, views, nullptr);
    result.kept_ = views.point(result.copied);
  }
  return result;
}

using tenon::plan_item;

/// An item for each tensor that a load would fill, in the order of the members.
struct load_plan : std::vector<plan_item> {
  load_report report;
};

/// Checks all that `load` or `bind` would, and says what they would do. It reads no weight, and leaves
/// `object` as it was.
template <class T>
[[nodiscard]] load_plan plan(const weight_file& file, T&& object, const load_options& options = {}) {
  load_plan result;
  if constexpr (std::is_const_v<std::remove_reference_t<T>>) {
    result =
        params::plan(file, std::remove_cvref_t<T>(object), options);  // Its containers must grow for a while.
  } else if constexpr (detail::require_weights<T>()) {
    detail::view_list views;
    result.report = detail::bind_object(file, object, options, views, &result);
  }
  return result;
}

}  // namespace tenon::params
