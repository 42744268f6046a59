#pragma once

#include <tenon/codecs/pbtxt/binder.hpp>
#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/document_builder.hpp>
#include <tenon/codecs/pbtxt/document_printer.hpp>
#include <tenon/codecs/pbtxt/grammar.hpp>
#include <tenon/codecs/pbtxt/printer.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/reflect.hpp>

#include <algorithm>
#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

struct format : basic_format {
  static constexpr bool wraps_nested_lists = true;

  template <class T>
  static constexpr void check_struct() {
    if constexpr (lists_fields<T> || lists_members<T>) {
      static_assert(has_writable_names(fields_of<T>),
                    "tenon: in protobuf text a field's .name() must be an identifier or a [bracketed.name]");
    }
  }

 private:
  static constexpr bool has_writable_names(std::span<const field_info> fields) {
    return std::ranges::all_of(fields,
                               [](const field_info& f) { return f.name.empty() || is_field_name(f.name); });
  }
};

/// What a whole text can stand for.
template <class T>
concept message = reflected<T> || built_from_settings<T> || variant_type<T>;

inline void bind_text(std::string_view text, const schema& type, void* object, const read_options& options) {
  binder events(type, object, without_bom(text).data(), options.unknown);
  parse_events(text, events, options);
}

}  // namespace tenon::detail::pbtxt

namespace tenon::pbtxt {

using tenon::read_options;

struct write_options {
  /// Prints plain fields that hold their default too.
  bool defaults = false;
};

template <detail::pbtxt::message T>
[[nodiscard]] T parse(std::string_view text, const read_options& options = {}) {
  T result = T();
  if constexpr (std::same_as<T, document>) {
    detail::pbtxt::document_builder events(result, detail::without_bom(text));
    detail::pbtxt::parse_events(text, events, options);
  } else {
    detail::pbtxt::bind_text(text, *detail::schema_of<detail::pbtxt::format, T>(), &result, options);
  }
  return result;
}

template <detail::pbtxt::message T>
[[nodiscard]] T read(const std::filesystem::path& path, const read_options& options = {}) {
  const detail::mapped_file file(path);
  return detail::located_in({.file = path.string()}, [&] { return pbtxt::parse<T>(file.bytes(), options); });
}

template <detail::pbtxt::message T>
[[nodiscard]] std::string to_string(const T& object, [[maybe_unused]] const write_options& options = {}) {
  if constexpr (std::same_as<T, document>) {
    detail::pbtxt::text_writer out;
    detail::pbtxt::print_document(object, out);
    return out.take();
  } else {
    return detail::pbtxt::printer(options.defaults)
        .print(*detail::schema_of<detail::pbtxt::format, T>(), &object);
  }
}

template <detail::pbtxt::message T>
void write(const std::filesystem::path& path, const T& object, const write_options& options = {}) {
  detail::located_in({.file = path.string()},
                     [&] { detail::replace_file(path, pbtxt::to_string(object, options)); });
}

}  // namespace tenon::pbtxt
