#pragma once

#include <tenon/codecs/config/key_case.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/load/slots.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Lists the weights of one layer at a time.
class layer_slots : public slot_collector {
 public:
  layer_slots(offered_weights& offered, const limits& bounds)
      : slot_collector(offered, bounds), wanted_(offered) {}

  /// What `weight_shapes()` lists: for each field path, its position in `stated_shapes`.
  name_numbers stated;
  std::vector<std::vector<std::int64_t>> stated_shapes;
  /// Called for each struct before its members, with its `class_name` and `variable_order` if it has them.
  std::function<void(const std::string& object, std::string_view class_name,
                     std::span<const std::string_view> order)>
      on_struct;

  /// The field paths of the present layer's weights.
  [[nodiscard]] const offered_weights& offered() const { return wanted_; }

  /// A weight that `weight_shapes()` lists is required, even if its member is an optional.
  template <class T>
  void object([[maybe_unused]] const std::string& name, [[maybe_unused]] T& layer) {
    if constexpr (requires { T::variable_order; }) {
      const std::vector<std::string_view> order(std::begin(T::variable_order), std::end(T::variable_order));
      if (on_struct) on_struct(name, {}, order);
    } else if constexpr (requires { std::string_view{T::class_name}; }) {
      if (on_struct) on_struct(name, T::class_name, {});
    }
    if constexpr (requires { layer.weight_shapes(); }) {
      for (keras::weight_shape listed : layer.weight_shapes()) {
        const std::string path = child_name(name, python_name(listed.name, key_case::snake));
        wanted_.emplace(path, not_stored);
        stated[path] = stated_shapes.size();
        stated_shapes.push_back(std::move(listed.shape));
      }
    }
  }

  /// Removes `path` from `stated`. Null if it was not there.
  const std::vector<std::int64_t>* take_stated_shape(std::string_view path) {
    const auto found = stated.find(path);
    if (found == stated.end()) return nullptr;
    const std::size_t position = found->second;
    stated.erase(found);
    return &stated_shapes[position];
  }

  [[nodiscard]] std::string field_name(std::string_view parent, field_info field) const {
    const std::string name = python_name(field.name, key_case::snake);
    field.name = name;
    return slot_collector::field_name(parent, field);
  }

 private:
  offered_weights& wanted_;
};

/// Shows a visitor the weights of a model's layer, by its index.
using layer_walker = std::function<void(std::size_t layer, layer_slots&)>;

}  // namespace tenon::detail
