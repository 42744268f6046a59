#pragma once

// What each kind of Python object holds, and under which keys.

#include <tenon/base/limits.hpp>
#include <tenon/formats/pytorch/pickle_numpy.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/params/index/names.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

using pickle::kind;
using pickle::object;

/// Limits the work of naming. Many paths may lead to one object, and it gets a name for each.
class allowance {
 public:
  explicit allowance(const limits& bounds) : limit_(bounds.header_bytes), left_(limit_) {}

  void spend(std::uint64_t bytes) {
    if (bytes > left_) throw past_limit("the size of the checkpoint's names", "header_bytes", limit_);
    left_ -= bytes;
  }

 private:
  std::uint64_t limit_;
  std::uint64_t left_;
};

struct part {
  const object* value;
  const object* key;  ///< Null in a sequence, where the position names the part.
  std::size_t position;
  bool gives_values;              ///< Otherwise it is only searched for tensors.
  const object* shape = nullptr;  ///< Of the array of objects that `position` counts in.
};

/// Maps the full name of each TorchScript module class to the names of its parameters and buffers.
using script_classes = std::map<std::string, string_set>;

/// Some calls only mark the type of the container that they are given.
inline const object& without_type_mark(const object& value) {
  const object* const inner = value.argument(0);
  const bool marks = inner != nullptr && value.items.empty() &&
                     (value.is_call_of("torch", "Size") || value.is_call_of("collections", "Counter") ||
                      value.head->module_name() == "torch.jit._pickle");
  return marks ? *inner : value;
}

class part_finder {
 public:
  part_finder(const script_classes& classes, allowance& work) : classes_(classes), work_(work) {}

  /// Finds the parts of `value`. Returns false if they do not describe it fully, so it is a value too.
  bool find(const object& value) {
    parts_.clear();
    if (value.kind == kind::call) return add_of_call(value);
    add_items(value, value.kind != kind::set);
    return value.kind == kind::dict || (value.is_sequence() && !parts_.empty());
  }

  /// The same for an array of objects.
  bool find(const pickle::object_array& array) {
    parts_.clear();
    for (const object* item : array.items) add({item, nullptr, parts_.size(), true, array.shape});
    return !parts_.empty();
  }

  [[nodiscard]] const std::vector<part>& parts() const { return parts_; }

 private:
  static bool is_mapping(const object& value) {
    return value.keyed || value.is_call_of("collections", "OrderedDict");
  }

  void add_items(const object& container, bool give_values) {
    // Python 2 passed an OrderedDict its items as a list of pairs.
    if (container.is_call_of("collections", "OrderedDict") && container.argument(0) != nullptr) {
      const object& given = *container.argument(0);
      if (given.kind == kind::dict) return add_items(given, give_values);
      for (const object* pair : given.items) {
        if (pair->items.size() != 2) throw error(errc::syntax, "an OrderedDict has an item that is no pair");
        add({pair->items[1], pair->items[0], parts_.size(), give_values});
      }
    }
    const std::vector<const object*>& items = container.items;
    for (std::size_t i = 0; i < items.size(); ++i) {
      const object* const key = container.keyed ? items[i++] : nullptr;
      add({items[i], key, parts_.size(), give_values});
    }
  }

  void add(const part& next) {
    constexpr std::size_t bytes_for_a_part = 16;
    work_.spend(bytes_for_a_part);
    parts_.push_back(next);
  }

  bool add_of_call(const object& call) {
    if (call.head->module_name().starts_with("numpy")) return false;
    // A GraphModule of torch.fx is rebuilt by a function, which takes the module's attributes.
    if (call.head->module_name().starts_with("torch.fx.") && call.argument(0) != nullptr &&
        add_of_module(*call.argument(0)))
      return true;
    if (call.state != nullptr &&
        (add_of_module(*call.state) || add_of_script_module(*call.head, *call.state)))
      return true;
    // Ignore a container's attributes: a state dict's is `_metadata`, and others only repeat the items.
    if (is_mapping(call) || !call.items.empty()) {
      add_items(call, true);
      return true;
    }
    add_items(*call.arguments, call.constructed);
    const bool has_fields = call.constructed && !parts_.empty();
    return (call.state != nullptr && add_of_state(*call.state)) || has_fields ||
           call.head->module_name() == "collections";
  }

  bool add_of_state(const object& state) {
    if (is_mapping(state)) {
      add_items(state, true);
      return true;
    }
    // A class with `__slots__` has its dict, or None, and a dict of the slots.
    if (state.kind == kind::tuple && state.items.size() == 2 && state.items[1]->keyed &&
        (state.items[0]->keyed || state.items[0]->kind == kind::none)) {
      add_items(*state.items[0], true);
      add_items(*state.items[1], true);
      return true;
    }
    add({&state, nullptr, parts_.size(), false});
    return false;
  }

  /// What `state_dict()` would give, under the same names.
  bool add_of_module(const object& state) {
    work_.spend(state.items.size());
    const object* const parameters = state.at("_parameters");
    const object* const modules = state.at("_modules");
    if (parameters == nullptr || modules == nullptr) return false;
    if (const object* buffers = state.at("_buffers")) add_items(*buffers, false);
    if (const object* transient = state.at("_non_persistent_buffers_set")) drop_named_in(*transient);
    const std::vector<part> buffers = std::exchange(parts_, {});
    add_items(*parameters, false);
    for (const part& buffer : buffers) add(buffer);
    add_items(*modules, false);
    // A quantized layer keeps its weights in this attribute. List them, even though they are unreadable.
    for (std::size_t i = 0; i < state.items.size(); i += 2) {
      if (state.items[i]->is_text("_packed_params")) add({state.items[i + 1], state.items[i], 0, false});
    }
    return true;
  }

  /// Before protocol 4 a set is a call with a list.
  void drop_named_in(const object& set) {
    const object& names = set.argument(0) != nullptr ? *set.argument(0) : set;
    std::set<std::string_view> dropped;
    for (const object* name : names.items) {
      work_.spend(name->text.size() + 1);
      dropped.insert(name->text);
    }
    keep_if([&](std::string_view key) { return !dropped.contains(key); });
  }

  /// The state also holds plain attributes, some of them tensors, that `state_dict()` leaves out.
  bool add_of_script_module(const object& type, const object& state) {
    if (!is_script_class(type) || !state.keyed) return false;
    work_.spend(type.head->text.size() + type.text.size());
    const auto declared = classes_.find(std::string(type.head->text).append(".").append(type.text));
    if (declared == classes_.end()) return false;
    add_items(state, false);
    keep_if([&](std::string_view key) { return declared->second.contains(key); });
    return true;
  }

  static bool is_script_class(const object& type) { return type.module_name().starts_with("__torch__"); }

  /// Keeps the parts whose keys pass `test`, and the objects of TorchScript, which are submodules.
  void keep_if(const auto& test) {
    std::size_t kept = 0;
    for (const part& each : parts_) {
      if (each.key != nullptr) work_.spend(each.key->text.size());
      const bool submodule = each.value->kind == kind::call && is_script_class(*each.value->head);
      if (submodule || each.key == nullptr || test(each.key->text)) parts_[kept++] = each;
    }
    parts_.resize(kept);
  }

  const script_classes& classes_;
  allowance& work_;
  std::vector<part> parts_;
};

}  // namespace tenon::detail::checkpoint
