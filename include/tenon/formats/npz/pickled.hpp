#pragma once

// The members of an archive that are pickles, as `savez` makes of a dict or a list of arrays.

#include <tenon/error.hpp>
#include <tenon/formats/pickle/read.hpp>
#include <tenon/formats/renamed_file.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/values/value_store.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

struct pickled_member {
  std::size_t position;  ///< Of its entry, which is unreadable.
  const zip_member* member;
  std::size_t offset;  ///< Of the pickle, in the member.
  std::optional<weight_file> contents{};
};

/// The values of several files. Of two with one key, the first counts.
class joined_values final : public value_store {
 public:
  void add(const std::shared_ptr<const value_store>& values) {
    for (std::size_t i = 0; i < values->size(); ++i) {
      if (keys_.emplace(values->key(i)).second) items_.emplace_back(values, i);
    }
  }

  [[nodiscard]] std::size_t size() const override { return items_.size(); }
  [[nodiscard]] std::string_view key(std::size_t index) const override {
    return items_[index].first->key(items_[index].second);
  }
  void read(std::size_t index, value_sink& to) const override {
    items_[index].first->read(items_[index].second, to);
  }

 private:
  std::vector<std::pair<std::shared_ptr<const value_store>, std::size_t>> items_;
  string_set keys_;
};

/// A member that cannot be unpickled stays an unreadable entry, so that the other members can still be read.
inline void open_pickled_members(const stored_file& file, const zip_archive& archive, const limits& given,
                                 std::vector<weight_entry>& entries, std::vector<pickled_member>& members) {
  const limits whole = limits_for_pickle(given, file.bytes().size());
  std::uint64_t total = 0;
  for (const pickled_member& each : members) total += each.member->size;
  for (pickled_member& each : members) {
    // The members share the limits: each has an equal part, or one that fits its size.
    limits share = whole;
    share.constant_bytes /= members.size();
    const double part = static_cast<double>(each.member->size) / static_cast<double>(total);
    const std::uint64_t half =
        whole.header_bytes / 2;  // The whole may not survive the trip through a double.
    share.header_bytes =
        std::max<std::uint64_t>(whole.header_bytes / members.size(),
                                2 * static_cast<std::uint64_t>(static_cast<double>(half) * part));
    weight_entry& entry = entries[each.position];
    try {
      if (each.member->size > share.header_bytes)
        throw past_limit("the pickle's size", "header_bytes", share.header_bytes);
      const auto inflated = std::make_shared<std::string>();
      const std::string_view bytes = zip_contents(archive, *each.member, *inflated);
      const stored_file holder =
          each.member->is_stored() ? file : stored_file::in_memory(bytes, file.name(), inflated);
      each.contents = open_pickled_arrays(holder, bytes.substr(each.offset), entry.name, share);
    } catch (const error& failure) {
      append_pieces(entry.unreadable, {", and ", failure.message()});
    }
  }
}

/// `plain`, with the arrays of each pickled member in place of that member's entry.
inline weight_file with_pickled_arrays(const weight_file& plain, const std::vector<pickled_member>& members) {
  const auto values = std::make_shared<joined_values>();
  renamed_file joined(index_of(plain).file);
  joined.set_values(values);
  joined.take_from(plain);
  auto next = members.begin();
  for (std::size_t position = 0; position < plain.entries().size(); ++position) {
    const weight_file* inner = nullptr;
    if (next != members.end() && next->position == position) {
      if (const std::optional<weight_file>& contents = (next++)->contents) inner = &*contents;
    }
    if (inner != nullptr) values->add(index_of(*inner).values);
    if (inner == nullptr || inner->entries().empty()) {
      joined.add(position, plain.entries()[position].name);
    } else {
      joined.add_all(*inner);
      joined.take_from(plain);
    }
  }
  return joined.finish();
}

}  // namespace tenon::detail
