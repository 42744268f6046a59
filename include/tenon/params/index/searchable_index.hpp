#pragma once

#include <tenon/base/name_table.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/names.hpp>

#include <algorithm>
#include <cstddef>
#include <mutex>
#include <numeric>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// An index whose entries are found by name, and by prefix.
class searchable_index : public weight_index {
 public:
  /// Refuses a repeated name.
  explicit searchable_index(weight_index&& index)
      : weight_index(std::move(index)),
        names_(entries.size(), name_getter(entries), [&](std::size_t position) {
          return refusal(position, errc::duplicate, {"two tensors have this name"});
        }) {
    plain = nullptr;  // That of an index which this one was copied from.
    has_scaled_entries = std::any_of(entries.begin(), entries.end(),
                                     [](const weight_entry& entry) { return entry.quantization != nullptr; });
  }

  [[nodiscard]] const weight_entry* find(std::string_view name) const {
    const std::size_t position = names_.find(name, name_getter(entries));
    return position == name_table::absent ? nullptr : &entries[position];
  }

  /// In the order of the file.
  [[nodiscard]] std::vector<std::size_t> positions_under(std::string_view prefix) const {
    if (prefix.empty()) return all_positions();
    const std::vector<std::size_t>& sorted = alphabetical();
    const auto name_at = name_getter(entries);
    std::vector<std::size_t> found;
    auto next = std::partition_point(sorted.begin(), sorted.end(),
                                     [&](std::size_t i) { return name_at(i) < prefix; });
    for (; next != sorted.end() && name_at(*next).starts_with(prefix); ++next) {
      if (under_prefix(name_at(*next), prefix)) {
        found.push_back(*next);
      } else if (static_cast<unsigned char>(name_at(*next)[prefix.size()]) > '/') {
        break;  // `layer1.` and `layer1/` sort before `layer10`.
      }
    }
    std::sort(found.begin(), found.end());
    return found;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> all_positions() const {
    std::vector<std::size_t> positions(entries.size());
    std::iota(positions.begin(), positions.end(), std::size_t{0});
    return positions;
  }

  /// Sorts on first use, since few files are searched by prefix.
  [[nodiscard]] const std::vector<std::size_t>& alphabetical() const {
    const std::lock_guard lock(sorting_);
    if (alphabetical_.empty()) {
      alphabetical_ = all_positions();
      std::sort(alphabetical_.begin(), alphabetical_.end(),
                [&](std::size_t a, std::size_t b) { return entries[a].name < entries[b].name; });
    }
    return alphabetical_;
  }

  name_table names_;
  mutable std::mutex sorting_;
  mutable std::vector<std::size_t> alphabetical_;
};

}  // namespace tenon::detail
