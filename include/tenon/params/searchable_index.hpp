#pragma once

#include <tenon/base/sorting.hpp>
#include <tenon/error.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/indexing.hpp>
#include <tenon/params/names.hpp>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>
#include <numeric>
#include <span>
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
        refuse(by_hash_[i].position, errc::duplicate, {"two tensors have this name"});
    }
  }
  searchable_index(const searchable_index&) = delete;
  searchable_index& operator=(const searchable_index&) = delete;
  ~searchable_index() { delete alphabetical_.load(); }

  [[nodiscard]] const weight_entry* find(std::string_view name) const {
    const key* const found = first_from(by_hash_, {hash_of(name), name});
    return found != by_hash_.data() + by_hash_.size() && found->name == name ? &entries[found->position]
                                                                             : nullptr;
  }

  /// In the order of the file.
  [[nodiscard]] std::vector<std::size_t> positions_under(std::string_view prefix) const {
    std::vector<std::size_t> found(prefix.empty() ? entries.size() : 0);
    std::iota(found.begin(), found.end(), std::size_t{0});
    if (prefix.empty()) return found;
    const std::vector<key>& keys = alphabetical();
    for (const key* next = first_from(keys, {0, prefix});
         next != keys.data() + keys.size() && next->name.starts_with(prefix); ++next) {
      if (under_prefix(next->name, prefix)) {
        add_position(found, next->position);
      } else if (static_cast<unsigned char>(next->name[prefix.size()]) > '/') {
        break;  // `layer1.` and `layer1/` sort before `layer10`.
      }
    }
    sort_plainly<std::size_t>(found);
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

  TENON_NOINLINE static const key* first_from(const std::vector<key>& keys, const key& least) {
    return std::lower_bound(keys.data(), keys.data() + keys.size(), least);
  }

  /// Deals the keys into buckets by the high bits of their hashes, which leaves few in each to sort.
  [[nodiscard]] TENON_NOINLINE std::vector<key> sorted(bool hashed) const {
    const std::size_t count = entries.size();
    const std::size_t width = ~std::size_t{0} / (count + 1) + 1;  // Of a bucket, in hashes.
    std::vector<std::size_t> hashes(count);
    std::vector<std::size_t> starts(count + 2);
    for (std::size_t i = 0; i < count; ++i) {
      if (hashed) hashes[i] = hash_of(entries[i].name);
      ++starts[hashes[i] / width];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<key> keys(count);
    for (std::size_t i = count; i-- > 0;) keys[--starts[hashes[i] / width]] = {hashes[i], entries[i].name, i};
    for (std::size_t bucket = 0; bucket <= count; ++bucket)
      sort_plainly<key>({keys.data() + starts[bucket], keys.data() + starts[bucket + 1]});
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
