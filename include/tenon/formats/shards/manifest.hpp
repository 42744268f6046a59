#pragma once

#include <tenon/codecs/json/view.hpp>
#include <tenon/params/index/entry.hpp>

#include <string_view>
#include <vector>

namespace tenon::detail {

/// A manifest is a file of its own, or part of a model.json.
inline std::vector<json_view> manifest_groups(const json_view& root) {
  return root.is_list() ? root.parts() : json_object(root).list("weightsManifest");
}

/// The "group" of each weight that has one, as it is spelled. A reader must have accepted `manifest`.
inline weight_metadata groups_by_weight(std::string_view manifest) {
  weight_metadata groups;
  if (manifest.find("\"group\"") == std::string_view::npos) return groups;
  for (const json_view& group : manifest_groups(json_view::of_parsed(manifest))) {
    for (const json_view& listed : json_object(group).list("weights")) {
      const json_object weight(listed);
      if (const auto name = weight.find("group")) groups[weight.string("name")] = name->text();
    }
  }
  return groups;
}

}  // namespace tenon::detail
