#pragma once
#include <tenon/base/light_vector.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Detects repeated names. It keeps hashes and positions in one flat array; the caller keeps the names.
class repeat_finder {
 public:
  /// Whether `name` was added before. If not, it gets the next position, counting from 0. `name_at` gives the
  /// name at an earlier position.
  template <std::invocable<std::size_t> NameAt>
  bool is_repeat(std::string_view name, const NameAt& name_at) {
    if (2 * std::size_t{count_} >= slots_.size()) grow();
    const auto hash = static_cast<std::uint32_t>(std::hash<std::string_view>()(name));
    std::size_t i = hash;
    for (; slot_at(i).number != 0; ++i) {
      if (slot_at(i).hash == hash && name_at(slot_at(i).number - 1) == name) return true;
    }
    slot_at(i) = {hash, ++count_};
    return false;
  }

 private:
  struct slot {
    std::uint32_t hash = 0;
    std::uint32_t number = 0;  ///< The position plus 1; 0 in a vacant slot.
  };

  slot& slot_at(std::size_t i) { return slots_[i & (slots_.size() - 1)]; }

  void grow() {
    for (const slot& old :
         std::exchange(slots_, light_vector<slot>(slots_.empty() ? 128 : 4 * slots_.size()))) {
      if (old.number == 0) continue;
      std::size_t i = old.hash;
      while (slot_at(i).number != 0) ++i;
      slot_at(i) = old;
    }
  }

  light_vector<slot> slots_;
  std::uint32_t count_ = 0;
};

}  // namespace tenon::detail
