#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/pytorch/writing/new_objects.hpp>
#include <tenon/formats/pytorch/writing/original.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/values/setting.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail::checkpoint {

/// Whether `params::values` would read `given` from `old`. Then `old` stays, with its type and all its
/// digits.
inline bool reads_as(const scalar& old, const setting& given) {
  const bool is_negative = old.kind == kind::integer && old.bits >> 63U != 0;
  const bool is_integer = old.kind == kind::integer || old.kind == kind::large_integer;
  const bool same_integer = is_integer && old.bits == given.bits && is_negative == given.is_negative;
  switch (given.kind) {
    case setting_kind::boolean:
      return old.kind == kind::boolean && old.bits == given.bits;
    case setting_kind::integer:
      return same_integer;
    case setting_kind::real: {
      double number = old.kind == kind::real ? std::bit_cast<double>(old.bits)
                                             : static_cast<double>(static_cast<std::int64_t>(old.bits));
      if (given.type == dtype::float32) number = static_cast<float>(number);
      return (old.kind == kind::real || old.kind == kind::integer) &&
             std::bit_cast<std::uint64_t>(number) == given.bits;
    }
    case setting_kind::text:
    case setting_kind::word:
      return old.kind == kind::text ? old.text == given.text
                                    : given.kind == setting_kind::word && same_integer;
    default:
      return given.kind == setting_kind::null && old.kind == kind::none;
  }
}

/// Puts settings among the objects of a checkpoint. It changes copies, since an object may occur under
/// several keys, as an optimizer's `betas` do.
class value_editor {
 public:
  /// `old_keys` are those of the checkpoint's values.
  value_editor(const original_checkpoint& original, name_numbers old_keys, new_objects& made)
      : original_(original), old_keys_(std::move(old_keys)), made_(made) {}

  const object* merged(const object& old, const setting& given, const std::string& path) {
    const bool is_list = given.kind == setting_kind::array || given.kind == setting_kind::list;
    if ((is_list || given.has_keyed_items()) && holder_in(old) != holder::none) {
      changes wanted{.length = is_list ? std::optional(given.items.size()) : std::nullopt};
      for (const setting& item : given.items)
        wanted.items.push_back({is_list ? std::to_string(wanted.items.size()) : item.key, &item});
      return edited(old, wanted, path);
    }
    if (reads_as(scalar_of(old), given)) return &old;
    refuse_tensors(old, path);
    if (given.has_keyed_items() && !is_list && old.kind == kind::call) {
      throw error_at({.path = path}, errc::unsupported,
                     {"tenon cannot change values within a ", qualified_name(*old.head)});
    }
    const bool is_numbered_enum = given.kind == setting_kind::word && old.kind == kind::integer;
    return is_numbered_enum ? made_.integer(given.bits, given.is_negative) : made_.of(given);
  }

 private:
  struct changes {
    std::vector<flat_setting> items{};    ///< Their keys are relative to the container.
    std::optional<std::size_t> length{};  ///< Numbered items from here on are removed.
  };

  /// Where an object has the parts that its keys name.
  enum class holder { none, items, first_argument, arguments, state };

  static holder holder_in(const object& value) {
    if (value.kind != kind::call)
      return value.kind == kind::dict || value.is_sequence() ? holder::items : holder::none;
    if (is_tensor(value) || value.head->module_name().starts_with("numpy")) return holder::none;
    if (value.state != nullptr && value.state->at("_modules") != nullptr) return holder::none;
    if (!value.items.empty() || value.is_call_of("collections", "defaultdict")) return holder::items;
    if (value.is_call_of("collections", "OrderedDict"))
      return value.argument(0) == nullptr ? holder::items : holder::none;
    if (const object& inner = without_type_mark(value); &inner != &value)
      return inner.kind == kind::dict || inner.is_sequence() ? holder::first_argument : holder::none;
    if (value.state != nullptr) return value.state->kind == kind::dict ? holder::state : holder::none;
    return value.constructed && value.argument(0) != nullptr ? holder::arguments : holder::none;
  }

  void refuse_tensors(const object& old, const std::string& path) const {
    if (old.kind < kind::tuple || original_.tensors_in(old).empty()) return;
    throw error_at({.path = path}, errc::unsupported,
                   {"the checkpoint has tensors under this key, which the values would replace"});
  }

  const object* edited(const object& old, const changes& wanted, const std::string& path) {
    object copy = old;
    const holder where = holder_in(old);
    if (where == holder::items) {
      edit_items(copy, wanted, path);
    } else if (where == holder::state) {
      copy.state = edited(*old.state, wanted, path);
    } else if (where == holder::arguments) {
      copy.arguments = edited(*old.arguments, wanted, path);
      if (copy.arguments->items.size() != old.arguments->items.size())
        throw error_at({.path = path}, errc::unsupported, {"a named tuple cannot change its length"});
    } else if (const object* inner = edited(*old.argument(0), wanted, path); inner != old.argument(0)) {
      object& arguments = made_.copy_of(*old.arguments);
      arguments.items[0] = inner;
      copy.arguments = &arguments;
    }
    const bool is_same =
        copy.items == old.items && copy.state == old.state && copy.arguments == old.arguments;
    return is_same ? &old : &made_.copy_of(copy);
  }

  void edit_items(object& container, const changes& wanted, const std::string& path) {
    if (container.kind == kind::call && container.items.empty()) container.keyed = true;
    const std::vector<const object*> old_items = std::exchange(container.items, {});
    name_numbers places;
    for (std::size_t i = 0; i < old_items.size(); ++i) {
      const object* const key = container.keyed ? old_items[i++] : nullptr;
      const std::string name = key != nullptr ? python_text(*key).value_or("") : std::to_string(i);
      if (const auto index = integer_key<std::size_t>(name);
          index && wanted.length && *index >= *wanted.length) {
        refuse_tensors(*old_items[i], child_name(path, name));
        continue;
      }
      if (key != nullptr) container.items.push_back(key);
      places.emplace(name, container.items.size());
      container.items.push_back(old_items[i]);
    }
    for (const flat_setting& item : wanted.items) put(container, places, item, path);
  }

  /// A dot may stand between two keys, or within one. So it does in the names of fields.
  void put(object& container, const name_numbers& places, const flat_setting& given,
           const std::string& path) {
    const std::string& key = given.key;
    if (const auto place = places.find(key); place != places.end()) {
      const object*& item = container.items[place->second];
      item = merged(*item, *given.value, child_name(path, key));
      return;
    }
    for (std::size_t dot = key.find('.'); dot != std::string::npos; dot = key.find('.', dot + 1)) {
      const auto place = places.find(key.substr(0, dot));
      if (place == places.end()) continue;
      const object*& item = container.items[place->second];
      if (!is_open_to(*item, child_name(path, key))) continue;
      item = edited(*item, {.items = {{key.substr(dot + 1), given.value}}}, child_name(path, place->first));
      return;
    }
    if (!given.value->has_keyed_items() || !is_offered(places, key)) return append(container, given, path);
    for (const setting& item : given.value->items)
      put(container, places, {child_name(key, item.key), &item}, path);
  }

  /// A new key with a dot stays out of a state dict, where `load_state_dict` would refuse it.
  [[nodiscard]] bool is_open_to(const object& container, const std::string& whole_key) const {
    return holder_in(container) != holder::none &&
           (is_offered(old_keys_, whole_key) || original_.tensors_in(container).empty());
  }

  void append(object& container, const flat_setting& given, const std::string& path) {
    const setting& value = *given.value;
    if (value.kind == setting_kind::null && !value.needs_key) return;
    if (container.keyed) {
      container.items.push_back(
          made_.key(given.key, value.has_integer_key && integer_key<std::int64_t>(given.key)));
    } else if (given.key != std::to_string(container.items.size())) {
      throw error_at({.path = child_name(path, given.key)}, errc::type_mismatch,
                     {"the checkpoint has a list here, which cannot take this key"});
    }
    container.items.push_back(made_.of(value));
  }

  const original_checkpoint& original_;
  name_numbers old_keys_;
  new_objects& made_;
};

}  // namespace tenon::detail::checkpoint
