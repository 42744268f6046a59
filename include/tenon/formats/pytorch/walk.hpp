#pragma once

// Names the tensors and values of a checkpoint by the paths that lead to them.

#include <tenon/base/limits.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/formats/pytorch/parts.hpp>
#include <tenon/formats/pytorch/scalars.hpp>
#include <tenon/formats/pytorch/tensor_record.hpp>

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

/// Goes depth first, in the order of the pickle. It does not recurse, so raising `limits.depth` cannot
/// overflow the stack.
class walk {
 public:
  /// Every name starts with `prefix`. If that ends with a dot, the rest of it names the root.
  walk(const object& root, std::string_view prefix, std::size_t object_count, const script_classes& classes,
       const limits& bounds, checkpoint_values& values)
      : most_depth_(bounds.depth),
        work_(bounds),
        finder_(classes, work_),
        values_(values),
        visits_(object_count, never),
        is_root_named_(prefix.ends_with('.')),
        name_(prefix.substr(0, prefix.size() - (is_root_named_ ? 1 : 0))) {
    pending_.push_back({{&root, nullptr, 0, true}, 0, name_.size(), false});
  }

  /// Looks into NumPy's arrays of objects too. Otherwise each is one value, as is each array of numbers.
  void open_object_arrays() { opens_object_arrays_ = true; }

  /// Returns the next tensor or NumPy array, or null at the end. It records the values that it passes on the
  /// way.
  const object* next_tensor() {
    while (!pending_.empty()) {
      const step now = pending_.back();
      pending_.pop_back();
      arrive_at(now);
      const object& value = without_type_mark(unboxed(*now.at.value));
      const bool tensor = is_tensor(value);
      const bool array = pickle::numpy_array_in(value).has_value();
      work_.spend(name_.size() + (tensor || array || now.repeated ? bytes_for_an_entry : 0));
      const bool is_only_an_entry = tensor || (array && opens_object_arrays_);
      if (!is_only_an_entry && visits_[value.number] != on_the_path) enter(value, now);
      if (tensor || array) return &value;
    }
    return nullptr;
  }

  /// The name of the tensor last returned; empty for the root.
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  /// What each tensor counts against the limit. So does each name inside a container that is reached again.
  static constexpr std::size_t bytes_for_an_entry = 256;

  static constexpr char never = 0;
  static constexpr char on_the_path = 1;  // Entering it again would follow a cycle.
  static constexpr char before = 2;

  struct step {
    part at;
    std::size_t depth;
    std::size_t outer_name_size;
    bool repeated;
  };

  [[nodiscard]] std::optional<pickle::object_array> objects_in(const object& value) const {
    return opens_object_arrays_ ? pickle::object_array_in(value) : std::nullopt;
  }

  /// `numpy.save` puts a dict into an array without axes, which adds nothing to a name.
  [[nodiscard]] const object& unboxed(const object& value) const {
    const auto array = objects_in(value);
    return array && array->shape->items.empty() ? *array->items[0] : value;
  }

  /// "1.2", for an item of an array with two axes.
  static std::string index_text(const object& shape, std::size_t position) {
    std::string text;
    for (std::size_t axis = shape.items.size(); axis-- > 1; position /= shape.items[axis]->bits)
      text.insert(0, text_from({".", position % shape.items[axis]->bits}));
    return text_from({position, text});
  }

  void arrive_at(const step& now) {
    for (; path_.size() > now.depth; path_.pop_back()) visits_[path_.back()->number] = before;
    name_.resize(now.outer_name_size);
    if (now.depth == 0) return;
    if (now.depth > 1 || is_root_named_) name_ += '.';
    if (now.at.shape != nullptr) {
      name_ += index_text(*now.at.shape, now.at.position);
    } else if (now.at.key == nullptr) {
      append_pieces(name_, {now.at.position});
    } else if (now.at.key->kind == kind::text) {
      name_ += now.at.key->text;
    } else {
      name_ += key_text(*now.at.key, now.at.position);
    }
  }

  /// As Python's `str` spells it. A key that has no spelling, such as a tensor, is named by its position.
  std::string key_text(const object& key, std::size_t position) {
    if (key.kind != kind::tuple) return python_text(key).value_or(text_from({"#", position}));
    std::string text = "(";
    for (const object* item : key.items) {
      work_.spend(item->text.size() + 1);
      const auto spelled = python_text(*item);
      if (!spelled) return text_from({"#", position});
      const char* const quote = item->kind == kind::text ? "'" : "";
      text.append(text.size() > 1 ? ", " : "").append(quote).append(*spelled).append(quote);
    }
    return text.append(key.items.size() == 1 ? ",)" : ")");
  }

  void enter(const object& value, const step& now) {
    const auto array = objects_in(value);
    if (!(array ? finder_.find(*array) : finder_.find(value)) && now.at.gives_values) {
      work_.spend(value.text.size());
      values_.add(now.depth == 0 && !is_root_named_ ? std::string("value") : name_, scalar_of(value));
    }
    const std::vector<part>& parts = finder_.parts();
    if (parts.empty()) return;
    if (now.depth >= most_depth_)
      throw past_limit("the nesting", "depth", most_depth_, {.path = excerpt(name_)});
    const bool repeated = std::exchange(visits_[value.number], on_the_path) == before || now.repeated;
    path_.push_back(&value);
    for (std::size_t i = parts.size(); i-- > 0;) {
      pending_.push_back({parts[i], now.depth + 1, name_.size(), repeated});
      if (!now.at.gives_values) pending_.back().at.gives_values = false;
    }
  }

  std::size_t most_depth_;
  allowance work_;
  part_finder finder_;
  checkpoint_values& values_;
  std::string visits_;  // For each object.
  std::vector<step> pending_;
  std::vector<const object*> path_;
  bool opens_object_arrays_ = false;
  bool is_root_named_;
  std::string name_;
};

}  // namespace tenon::detail::checkpoint
