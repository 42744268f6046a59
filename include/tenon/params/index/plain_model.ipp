#pragma once

#include <tenon/params/index/file.hpp>
#include <tenon/params/index/plain_model.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace tenon::detail {

class plain_store final : public weight_store {
 public:
  struct place {
    std::size_t position;
    const grouped_weight* weight;  ///< Null for an entry that is as the original has it.
  };

  explicit plain_store(const weight_index& original) : original_(original) {}

  std::vector<place> places;
  /// Absent if the original owns this store.
  std::optional<weight_file> owner;

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    const place& own = places[index];
    if (own.weight != nullptr) return own.weight->values;
    return original_.store->in_place(own.position, original_.entries[own.position]);
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    entry_origin found = original_.store->origin(places[index].position);
    found.grouped = places[index].weight;
    return found;
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    original_.store->fill(places[index].position, original_.entries[places[index].position], to);
  }

 private:
  const weight_index& original_;
};

/// What becomes of an entry in the plain model.
struct entry_fate {
  bool is_kept = false;
  bool is_dropped = false;
  bool is_needless = false;
  const grouped_weight* weight = nullptr;  ///< Takes its place.
};

inline std::vector<entry_fate> fates_of(std::size_t count, const weight_groups& groups,
                                        const std::vector<std::size_t>& kept) {
  std::vector<entry_fate> fates(count);
  for (const std::size_t position : kept) fates[position].is_kept = true;
  const auto drop = [&](const std::vector<std::size_t>& positions) {
    for (const std::size_t position : positions) fates[position].is_dropped = !fates[position].is_kept;
  };
  for (const grouped_weight& weight : groups.weights) {
    if (std::any_of(weight.parts.begin(), weight.parts.end(),
                    [&](std::size_t i) { return fates[i].is_kept; }))
      continue;
    drop(weight.parts);
    drop(weight.companions);
    fates[weight.parts[0]] = {.weight = &weight};
  }
  drop(groups.companions);
  for (const std::size_t position : groups.needless) fates[position].is_needless = true;
  return fates;
}

inline weight_file plain_file(const weight_index& original, const weight_groups& groups,
                              const std::vector<std::size_t>& kept, std::optional<weight_file> owner) {
  const auto store = std::make_shared<plain_store>(original);
  store->owner = std::move(owner);
  weight_index index{original.file, {}, store, original.metadata, original.nameless, original.values};
  index.checkpoint = original.checkpoint;
  const std::vector<entry_fate> fates = fates_of(original.entries.size(), groups, kept);
  for (std::size_t position = 0; position < fates.size(); ++position) {
    const entry_fate& fate = fates[position];
    if (fate.is_dropped) continue;
    store->places.push_back({position, fate.weight});
    if (fate.weight != nullptr) {
      index.entries.push_back({.name = fate.weight->name,
                               .shape = fate.weight->values.shape,
                               .unreadable = fate.weight->refusal});
      continue;
    }
    weight_entry& entry = index.entries.emplace_back(original.entries[position]);
    entry.incidental = entry.incidental || fate.is_needless;
    if (!fate.is_kept) continue;
    entry.dtype = stored_dtype(entry);
    entry.quantization = nullptr;
  }
  return file_of(std::move(index));
}

TENON_DECL const weight_groups& plain_model::groups(const weight_file& file) {
  const std::scoped_lock lock(mutex_);
  if (groups_) return *groups_;
  weights_.assign(file.entries().size(), no_weight);
  groups_ = find_(file);
  for (std::size_t number = 0; number < groups_->weights.size(); ++number) {
    for (const std::size_t position : groups_->weights[number].parts) weights_[position] = number;
  }
  return *groups_;
}

TENON_DECL weight_file plain_model::whole(const weight_file& file) {
  const weight_groups& found = groups(file);
  if (found.weights.empty()) return file;
  const std::scoped_lock lock(mutex_);
  if (!whole_)
    whole_ = std::make_shared<const weight_file>(plain_file(index_of(file), found, {}, std::nullopt));
  return weight_file_access::owned_by(file, *whole_);
}

TENON_DECL weight_file decoded_except(const weight_file& file, const std::vector<std::size_t>& kept) {
  if (kept.empty()) return file.dequantized();
  const weight_index& index = index_of(file);
  const weight_groups none;
  return plain_file(index, index.plain ? index.plain->groups(file) : none, kept, file);
}

}  // namespace tenon::detail
