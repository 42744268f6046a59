#pragma once

#if !__has_include(<nlohmann/json.hpp>)
#error "tenon: configs and JSON need nlohmann/json 3.11 or later (Debian: nlohmann-json3-dev)"
#endif

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>

#include <nlohmann/json.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {

/// A JSON value whose objects keep their keys in order.
using config = nlohmann::ordered_json;

namespace detail {

inline const std::string& text_of(const config& string) { return string.get_ref<const std::string&>(); }
inline const config::object_t& members_of(const config& object) {
  return object.get_ref<const config::object_t&>();
}

/// Null unless `object` is an object that has `key`.
inline const config* find_key(const config& object, std::string_view key) {
  if (!object.is_object()) return nullptr;
  for (const auto& [name, content] : members_of(object)) {
    if (name == key) return &content;
  }
  return nullptr;
}

/// Empty unless `object` has a string under `key`.
inline std::string_view find_text(const config& object, std::string_view key) {
  const config* found = find_key(object, key);
  return found != nullptr && found->is_string() ? text_of(*found) : std::string_view();
}

using member_list = std::vector<std::pair<std::string, config>>;

/// Moves members, whose keys must differ, into a new object. Adding them one by one would search for each
/// key, and copy every value whenever the object grew.
inline config object_of(member_list::iterator first, member_list::iterator last) {
  config object(config::value_t::object);
  auto& members = object.get_ref<config::object_t&>();
  members.reserve(static_cast<std::size_t>(last - first));
  for (; first != last; ++first) members.emplace_back(std::move(first->first), std::move(first->second));
  return object;
}

inline config object_of(member_list members) { return object_of(members.begin(), members.end()); }

/// Frees a tree faster than its destructor, which avoids recursion by moving every value to a stack
/// on the heap. Only for trees that passed a limit on their depth.
inline void discard(config& tree) {
  if (auto* members = tree.get_ptr<config::object_t*>()) {
    for (auto& member : *members) discard(member.second);
    members->clear();
  } else if (auto* items = tree.get_ptr<config::array_t*>()) {
    for (config& item : *items) discard(item);
    items->clear();
  }
}

/// Where a walk over a config is. Steps are not undone when an error passes, so that it can be located.
class config_path {
 public:
  /// `key` must outlive this path.
  void enter(std::string_view key) { steps_.push_back({.path = key}); }
  void enter(std::size_t index) { steps_.push_back({.index = index}); }
  void leave() { steps_.pop_back(); }
  [[nodiscard]] std::size_t depth() const { return steps_.size(); }

  /// For a `catch` block: throws the current error again with this path, and nlohmann's as tenon's.
  [[noreturn]] void rethrow_located() const {
    try {
      throw;
    } catch (const error& failure) {
      throw placed(failure);
    } catch (const config::out_of_range& failure) {
      throw placed({errc::missing, without_id(failure)});
    } catch (const config::exception& failure) {
      throw placed({errc::type_mismatch, without_id(failure)});
    }
  }

 private:
  struct step {
    std::string_view key;
    std::size_t index;
  };

  /// Each message starts like "[json.exception.type_error.302] ".
  static std::string without_id(const config::exception& failure) {
    const std::string_view message = failure.what();
    return std::string(message.substr(message.find(' ') + 1));
  }

  [[nodiscard]] error placed(error failure) const {
    for (std::size_t i = steps_.size(); i-- > 0;) failure = relocated(failure, steps_[i]);
    return failure;
  }

  std::vector<error_place> steps_;
};

}  // namespace detail
}  // namespace tenon
