#pragma once

#include <tenon/error.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/names.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// An index whose entries are found by name, and by prefix.
class searchable_index : public weight_index {
 public:
  /// Refuses a repeated name.
  explicit searchable_index(weight_index&& index) : weight_index(std::move(index)), by_hash_(sorted(true)) {
    for (std::size_t i = 1; i < by_hash_.size(); ++i) {
      if (by_hash_[i - 1].hash == by_hash_[i].hash && by_hash_[i - 1].name == by_hash_[i].name)
        throw_error(errc::duplicate, "two tensors have this name", where(by_hash_[i].position));
    }
  }
  searchable_index(const searchable_index&) = delete;
  searchable_index& operator=(const searchable_index&) = delete;
  ~searchable_index() { delete alphabetical_.load(); }

  [[nodiscard]] const weight_entry* find(std::string_view name) const {
    const auto found = std::lower_bound(by_hash_.begin(), by_hash_.end(), key{hash_of(name), name});
    return found != by_hash_.end() && found->name == name ? &entries[found->position] : nullptr;
  }

  /// In the order of the file.
  [[nodiscard]] std::vector<std::size_t> positions_under(std::string_view prefix) const {
    std::vector<std::size_t> found;
    if (prefix.empty()) {
      for (std::size_t position = 0; position < entries.size(); ++position) found.push_back(position);
      return found;
    }
    const std::vector<key>& keys = alphabetical();
    for (auto next = std::lower_bound(keys.begin(), keys.end(), key{0, prefix});
         next != keys.end() && next->name.starts_with(prefix); ++next) {
      if (under_prefix(next->name, prefix)) {
        found.push_back(next->position);
      } else if (static_cast<unsigned char>(next->name[prefix.size()]) > '/') {
        break;  // `layer1.` and `layer1/` sort before `layer10`.
      }
    }
    std::sort(found.begin(), found.end());
    return found;
  }

 private:
  /// Compared by hash first, because names share long prefixes and are slow to compare.
  struct key {
    std::size_t hash = 0;
    std::string_view name{};
    std::size_t position = 0;

    bool operator<(const key& other) const {
      return hash != other.hash ? hash < other.hash : name.compare(other.name) < 0;
    }
  };

  static std::size_t hash_of(std::string_view name) { return std::hash<std::string_view>()(name); }

  [[nodiscard]] std::vector<key> sorted(bool hashed) const {
    std::vector<key> keys(entries.size());
    for (std::size_t i = 0; i < keys.size(); ++i)
      keys[i] = {hashed ? hash_of(entries[i].name) : 0, entries[i].name, i};
    std::sort(keys.begin(), keys.end());
    return keys;
  }

  /// Sorts on first use, since few files are searched by prefix. If two threads sort at once, one result is
  /// kept.
  [[nodiscard]] const std::vector<key>& alphabetical() const {
    const std::vector<key>* kept = alphabetical_;
    if (kept != nullptr) return *kept;
    const auto* const made = new std::vector<key>(sorted(false));
    if (alphabetical_.compare_exchange_strong(kept, made)) return *made;
    delete made;
    return *kept;
  }

  std::vector<key> by_hash_;
  mutable std::atomic<const std::vector<key>*> alphabetical_ = nullptr;
};

}  // namespace tenon::detail
