#pragma once

// Settings as GGUF's metadata. Its arrays cannot hold structs, so those get numbered keys, as in
// `general.base_model.0.name`.

#include <tenon/base/compiler.hpp>
#include <tenon/formats/gguf/metadata.hpp>
#include <tenon/params/values/setting.hpp>

namespace tenon::detail {

/// What is null or empty gets no key.
TENON_DECL gguf::metadata gguf_metadata_of(const setting& root);

/// `old`, with the settings in place of the values of the same keys. A number keeps the old one's type, since
/// llama.cpp insists on that.
TENON_DECL gguf::metadata with_settings(const gguf::metadata& old, const setting& root);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/formats/gguf/settings.ipp>
#endif
