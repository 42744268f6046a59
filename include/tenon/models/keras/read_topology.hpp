#pragma once

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/models/keras/topology.hpp>

#include <filesystem>
#include <functional>
#include <string_view>

namespace tenon {
namespace detail {

/// Whether the program has a struct for a class. Null if it has no registry.
using class_test = std::function<bool(std::string_view name)>;

/// The model of a whole file, whatever it is wrapped in. A model subclass is treated as a layer if
/// `has_class` says that the program has a struct for it.
TENON_DECL keras::topology take_outermost_topology(config& document, const class_test& has_class = {});

}  // namespace detail

namespace keras {

[[nodiscard]] TENON_DECL topology parse_topology(std::string_view text,
                                                 const json::read_options& options = {});

/// Takes the files that `read` does. It needs no registry, and reads no weights.
[[nodiscard]] TENON_DECL topology read_topology(const std::filesystem::path& path,
                                                const json::read_options& options = {});

/// The same for a file's contents.
[[nodiscard]] TENON_DECL topology read_topology_bytes(detail::borrowed_bytes bytes,
                                                      const json::read_options& options = {});

}  // namespace keras
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/keras/read_topology.ipp>
#endif
