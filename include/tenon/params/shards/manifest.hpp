#pragma once

#include <tenon/codecs/json/view.hpp>

#include <vector>

namespace tenon::detail {

/// A manifest is a file of its own, or part of a model.json.
inline std::vector<json_view> manifest_groups(json_view root) {
  return root.is_list() ? root.parts() : json_object(root).list("weightsManifest");
}

}  // namespace tenon::detail
