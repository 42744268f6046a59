#pragma once

// The reverse of `params::values`: each field's path is a key, and its C++ type chooses GGUF's.

#include <tenon/formats/gguf/metadata.hpp>
#include <tenon/formats/gguf/settings.hpp>
#include <tenon/params/values/settings_of.hpp>

#include <string>

namespace tenon::gguf {

struct metadata_options {
  /// Goes before each key, followed by a dot unless it ends in one of `./_:`. It is the architecture, such as
  /// `llama`.
  std::string prefix{};
};

/// Every setting of `object`, and no weight.
template <reflected T>
[[nodiscard]] metadata metadata_of(const T& object, const metadata_options& options = {}) {
  detail::setting root;
  detail::fill_setting<detail::settings_role::given>(root, object);
  detail::add_prefix(root, options.prefix);
  return detail::gguf_metadata_of(root);
}

}  // namespace tenon::gguf
