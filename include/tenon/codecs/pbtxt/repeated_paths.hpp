#pragma once

#include <tenon/codecs/pbtxt/verbs.hpp>
#include <tenon/reflect.hpp>

#include <cstddef>
#include <functional>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::pbtxt {

/// The paths, such as `node.input`, whose fields are lists even where a text gives them once.
class repeated_paths {
 public:
  repeated_paths() = default;
  repeated_paths(std::initializer_list<std::string> paths) : listed_(paths) {}

  /// The repeated paths of a struct. They are not listed beforehand, since a struct that contains itself has
  /// endlessly many.
  template <reflected T>
  [[nodiscard]] static repeated_paths of() {
    repeated_paths paths;
    paths.root_ = detail::schema_of<detail::pbtxt::format, T>();
    return paths;
  }

  void insert(std::string path) { listed_.insert(std::move(path)); }

  [[nodiscard]] bool contains(std::string_view path) const {
    return listed_.contains(path) || (root_ != nullptr && repeats(*root_, path));
  }

 private:
  /// Whether the field at `path` below `type` is repeated. An empty path asks about `type` itself.
  static bool repeats(const detail::schema& type, std::string_view path) {
    using enum detail::schema_kind;
    if (type.kind == optional) return repeats(*type.as<detail::optional_schema>().content, path);
    if (path.empty()) return type.is_repeated();
    if (type.kind == sequence) return repeats(*type.as<detail::sequence_schema>().element, path);
    if (type.kind == map) return repeats(*type.as<detail::map_schema>().entry, path);
    if (type.kind != message) return false;
    const std::size_t dot = path.find('.', path.starts_with('[') ? path.find(']') : 0);
    const auto* field = type.as<detail::message_schema>().layout().find(path.substr(0, dot));
    return field != nullptr &&
           repeats(*field->type, dot == std::string_view::npos ? "" : path.substr(dot + 1));
  }

  std::set<std::string, std::less<>> listed_;
  const detail::schema* root_ = nullptr;
};

}  // namespace tenon::pbtxt
