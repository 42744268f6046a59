#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/formats/save_file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/load/matching.hpp>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>

namespace tenon::detail {

inline weight_file under_own_names(const save_options& options,
                                   const std::function<void(source_collector&)>& walk) {
  source_collector collector;
  collector.name_in_file = [&](const std::string& field_path) -> std::optional<std::string> {
    const std::string name = options.rename ? options.rename(field_path) : field_path;
    if (name.empty() && !field_path.empty()) return std::nullopt;
    return with_prefix(options.prefix, name);
  };
  collector.context().sizes.table.give(options.sizes);
  walk(collector);
  collector.settle();
  return weight_file(collector.tensors);
}

inline weight_file under_names_of(const weight_file& like, const save_options& options,
                                  const std::function<void(source_collector&)>& walk) {
  const offered_weights offered = offer_weights(like, {.prefix = options.prefix, .rename = options.rename});
  source_collector collector(&offered);
  collector.context().sizes.table.give(options.sizes);
  walk(collector);
  return tensors_like(like, collector, options.dtype);
}

TENON_DECL void save_weights(const std::filesystem::path& path, const save_options& options,
                             const std::function<void(source_collector&)>& walk) {
  located_in({.file = path_text(path)}, [&] {
    write_by_extension(
        path, options.like ? under_names_of(*options.like, options, walk) : under_own_names(options, walk),
        {options.allow_lossy, options.progress, options.dtype, options.shard_bytes, options.force},
        options.metadata);
  });
}

}  // namespace tenon::detail
