#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/repeated_paths.hpp>
#include <tenon/config.hpp>

namespace tenon {

/// Converts as TensorBoard's graph loader does. A field is an array if it is given twice, as a list, or at
/// one of the `repeated` paths.
[[nodiscard]] TENON_DECL config to_config(const pbtxt::document& message,
                                          const pbtxt::repeated_paths& repeated = {},
                                          const limits& most = {});

}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/pbtxt/to_config.ipp>
#endif
