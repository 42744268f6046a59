#pragma once

#include <tenon/base/new_shared.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/json/walker.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/params/ordered_names.hpp>
#include <tenon/params/shards/joined_store.hpp>
#include <tenon/params/shards/weight_map.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

TENON_DECL std::optional<std::string> first_shard_in(std::string_view json) {
  if (!starts_like_json(json) || json.find("\"weight_map\"") == std::string_view::npos) return std::nullopt;
  std::optional<std::string> first;
  try {
    json_walker in(without_bom(json), {});
    in.object([&](std::string_view key) {
      if (key != "weight_map") return in.skip();
      first.emplace();
      in.object([&](std::string_view /*name*/) { first->empty() ? void(*first = in.string()) : in.skip(); });
    });
  } catch (const error&) {
    return first;  // Whichever reader takes the file reports the fault.
  }
  return first;
}

TENON_DECL weight_metadata parse_weight_map(std::string_view json, const limits& bounds) {
  reject_foreign_text(json);
  if (json.size() > bounds.header_bytes)
    throw past_limit("the index's size", "header_bytes", bounds.header_bytes);
  weight_metadata shard_of;
  bool found = false;
  json_walker in(without_bom(json), bounds);
  in.object([&](std::string_view key) {
    if (key != "weight_map") return in.skip();
    found = true;
    in.object([&](const std::string& name) {
      const std::string shard = in.string();
      if (shard_of.insert({name, shard}).first->second != shard)
        throw_error(errc::duplicate, "the index puts this tensor in two shards", {.path = excerpt(name)});
    });
  });
  in.finish();
  if (!found) throw_error(errc::missing, "the index has no weight_map");
  return shard_of;
}

/// Cold, since the work for each tensor lies in the functions that it calls.
TENON_COLD inline weight_file join_shards(const stored_file& file, const limits& bounds,
                                          shard_opener open_shard) {
  const weight_metadata shard_of = parse_weight_map(file.bytes(), bounds);
  ordered_names shards;
  for (const auto& [name, shard] : shard_of) shards.add(shard);

  const auto store = new_shared<joined_store>();
  weight_index index{.file = file.name(), .store = store};
  index.entries.reserve(shard_of.size());
  for (const auto& [shard, unused] : shards) {
    const std::size_t ordinal = store->files.size();
    shards.add(shard) = ordinal;
    store->files.push_back(open_shard(file.open_neighbour(shard, ordinal), bounds));
    const weight_index& part = index_of(store->files.back());
    for (const weight_entry& entry : part.entries) {
      if (const auto listed = shard_of.find(entry.name); listed != shard_of.end() && listed->second != shard)
        continue;
      index.entries.push_back(entry);
      store->places.push_back({ordinal, part.position_of(entry)});
    }
    for (const auto& [key, value] : part.metadata) index.metadata.insert({key, value});
  }
  for (const auto& [name, shard] : shard_of) {
    if (store->files[shards.find(shard)->second].find(name) != nullptr) continue;
    throw_error(errc::missing, {"the index puts this tensor in ", in_quotes(shard), ", which lacks it"},
                {.path = excerpt(name)});
  }
  return file_of(std::move(index));
}

TENON_DECL weight_file open_weight_map(const stored_file& index, const limits& bounds,
                                       shard_opener open_shard) {
  return with_newest(index, [&](const stored_file& newest) {
    return located_in({.file = newest.name()}, [&] { return join_shards(newest, bounds, open_shard); });
  });
}

}  // namespace tenon::detail
