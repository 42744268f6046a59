#pragma once

// Protobuf's wire format, for any struct whose fields have numbers.

#include <tenon/codecs/pb/format.hpp>
#include <tenon/codecs/pb/reader.hpp>
#include <tenon/codecs/pb/writer.hpp>
#include <tenon/io.hpp>
#include <tenon/reflect.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::pb {

using tenon::read_options;

template <reflected T>
[[nodiscard]] T parse(std::string_view bytes, const read_options& options = {}) {
  T value{};
  detail::wire::parse(bytes, *detail::schema_of<detail::wire::format, T>(), &value, options);
  return value;
}

template <reflected T>
[[nodiscard]] T read(const std::filesystem::path& path, const read_options& options = {}) {
  const detail::mapped_file file(path);
  return detail::located_in({.file = path.string()}, [&] { return pb::parse<T>(file.bytes(), options); });
}

/// Equal values give equal bytes: fields are in the order of their numbers, and maps in that of their keys.
template <reflected T>
[[nodiscard]] std::string to_string(const T& value, const write_options& options = {}) {
  return detail::wire::writer(options).bytes_of(*detail::schema_of<detail::wire::format, T>(), &value);
}

template <reflected T>
void write(const std::filesystem::path& path, const T& value, const write_options& options = {}) {
  detail::located_in({.file = path.string()},
                     [&] { detail::replace_file(path, pb::to_string(value, options)); });
}

}  // namespace tenon::pb
