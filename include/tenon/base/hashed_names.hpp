#pragma once

#include <tenon/base/compiler.hpp>

#include <cstddef>
#include <string_view>
#include <unordered_map>

namespace tenon::detail {

/// Numbers names from 0 in the order of their first mention. It only refers to them. The readers share this
/// hash map, because each further one is compiled anew.
class hashed_names {
 public:
  static constexpr std::size_t absent = ~std::size_t{0};

  void reserve(std::size_t count) { numbers_.reserve(count); }

  /// The number of `name`. If it is new, that is the count of those before it.
  TENON_NOINLINE std::size_t add(std::string_view name) {
    return numbers_.try_emplace(name, numbers_.size()).first->second;
  }

  /// The number of `name`, or `absent`.
  [[nodiscard]] TENON_NOINLINE std::size_t find(std::string_view name) const {
    const auto found = numbers_.find(name);
    return found == numbers_.end() ? absent : found->second;
  }

 private:
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

}  // namespace tenon::detail
