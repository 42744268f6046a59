#pragma once

// Changing a text where its struct changed, and nowhere else.

#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>
#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/reflect.hpp>

#include <concepts>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::pbtxt {

/// `before` is what `text` parses to. `make` gives an object to check the result with.
TENON_DECL std::string edited_text(std::string_view text, const schema& type, const void* before,
                                   const void* after, erased_object (*make)(), read_options options);

TENON_DECL std::string edited_document(std::string_view text, const tenon::pbtxt::document& before,
                                       const tenon::pbtxt::document& after, const limits& bounds);

}  // namespace tenon::detail::pbtxt

namespace tenon::pbtxt {

/// Parses `text`, lets `change` alter the result, and gives the text with just those changes.
template <detail::pbtxt::message T, std::invocable<T&> Change>
[[nodiscard]] std::string edited(std::string_view text, Change&& change, const read_options& options = {}) {
  // A second parse takes the place of a copy, which not every struct allows.
  const T before = pbtxt::parse<T>(text, options);
  T after = pbtxt::parse<T>(text, {options.unknown, options.limits});
  std::forward<Change>(change)(after);
  if constexpr (std::same_as<T, document>) {
    return detail::pbtxt::edited_document(text, before, after, options.limits);
  } else {
    return detail::pbtxt::edited_text(text, *detail::schema_of<detail::pbtxt::format, T>(), &before, &after,
                                      &detail::erased<T>::make, options);
  }
}

/// The same for a file, which is replaced whole or not at all. If nothing changes, it is not written.
template <detail::pbtxt::message T, std::invocable<T&> Change>
void edit(const std::filesystem::path& path, Change&& change, const read_options& options = {}) {
  const std::string text(detail::mapped_file(path).bytes());
  detail::located_in({.file = detail::path_text(path)}, [&] {
    const std::string changed = pbtxt::edited<T>(text, std::forward<Change>(change), options);
    if (changed != text) detail::replace_file(path, changed);
  });
}

}  // namespace tenon::pbtxt

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/pbtxt/edit.ipp>
#endif
