#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/formats/save_file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/quantized.hpp>
#include <tenon/params/values/values.hpp>

#include <cstddef>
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
  const load_options naming{.prefix = options.prefix, .rename = options.rename};
  const weight_file matched =
      file_for_members(like, naming, [&](const weight_file& /*tried*/, const offered_weights& names) {
        source_collector members(&names);
        members.context().sizes.table.give(options.sizes);
        walk(members);
        member_survey survey;
        for (std::size_t i = 0; i < members.slots.size(); ++i)
          survey.add(members.slots[i], number_kind_of(source_in(members.tensors[i]).layout().dtype), names);
        return survey;
      });
  const offered_weights offered = offer_weights(matched, naming);
  source_collector collector(&offered);
  collector.context().sizes.table.give(options.sizes);
  walk(collector);
  return tensors_like(options.dtype ? matched : like, matched, collector, options.dtype);
}

inline setting settings_to_save(const save_options& options) {
  setting root = options.values.settings();
  if (root.items.empty()) return root;
  const name_numbers old_keys = options.like ? keys_of(*values_in(*options.like)) : name_numbers();
  prepare_to_save(root, options.values.are_own() ? options.prefix : std::string(), old_keys);
  return root;
}

TENON_DECL void save_weights(const std::filesystem::path& path, const save_options& options,
                             const std::function<void(source_collector&)>& walk) {
  located_in({.file = path_text(path)}, [&] {
    const setting values = settings_to_save(options);
    write_by_extension(
        path, options.like ? under_names_of(*options.like, options, walk) : under_own_names(options, walk),
        {options.allow_lossy, options.progress, options.dtype, options.shard_bytes, options.force},
        {options.metadata, values.items.empty() ? nullptr : &values,
         options.like ? &*options.like : nullptr});
  });
}

}  // namespace tenon::detail
