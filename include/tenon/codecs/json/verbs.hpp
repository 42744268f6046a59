#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/codecs/config/from_config.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/codecs/config/to_config.hpp>
#include <tenon/codecs/json/parser.hpp>
#include <tenon/codecs/json/printer.hpp>
#include <tenon/io/atomic_file.hpp>
#include <tenon/io/mapped_file.hpp>

#include <concepts>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>

namespace tenon::detail {

/// Fills `object` with no config between. If it gives false, the object is spoilt, and reading the text as a
/// config gives the result or the error.
TENON_DECL bool read_json_directly(std::string_view text, const schema& type, void* object,
                                   const json::read_options& options);

}  // namespace tenon::detail

namespace tenon::json {

template <class T = config>
[[nodiscard]] T parse(std::string_view text, const read_options& options = {}) {
  if constexpr (std::same_as<T, config>) {
    return detail::parse_json(text, options.limits, options.progress);
  } else {
    if constexpr (!detail::made_whole<T> && !detail::variant_type<T> && detail::starts_blank<T>) {
      T object = T();
      if (detail::read_json_directly(text, *detail::schema_of<detail::config_reading, T>(),
                                     std::addressof(object), options))
        return object;
    }
    config document = json::parse(text, options);
    T object = from_config<T>(document, options);
    detail::discard(document);
    return object;
  }
}

template <class T = config>
[[nodiscard]] T read(const std::filesystem::path& path, const read_options& options = {}) {
  const detail::mapped_file file(path);
  return detail::located_in({.file = detail::path_text(path)},
                            [&] { return json::parse<T>(file.bytes(), options); });
}

template <class T>
[[nodiscard]] std::string to_string(const T& object, const write_options& options = {}) {
  if constexpr (std::same_as<T, config>) {
    return detail::print_json(object, options.indent);
  } else {
    return detail::print_json(tenon::to_config(object, options), options.indent);
  }
}

template <class T>
void write(const std::filesystem::path& path, const T& object, const write_options& options = {}) {
  detail::located_in({.file = detail::path_text(path)},
                     [&] { detail::replace_file(path, json::to_string(object, options)); });
}

}  // namespace tenon::json

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/json/verbs.ipp>
#endif
