#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/formats/any_format.hpp>
#include <tenon/formats/folder.hpp>
#include <tenon/formats/identify.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/src/engines.hpp>

#include <array>
#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

inline std::size_t row_of(const file_format& format) {
  return static_cast<std::size_t>(&format - file_formats.data());
}

using every_row = std::make_index_sequence<file_formats.size()>;

/// Null if tenon does not read the format.
template <std::size_t... Row>
file_opener opener_of(const file_format& format, std::index_sequence<Row...> /*rows*/) {
  static constexpr std::array openers{opener_for<file_formats[Row].kind>...};
  return openers[row_of(format)];
}

/// Null if tenon does not write the format.
template <std::size_t... Row>
file_writer writer_of(const file_format& format, std::index_sequence<Row...> /*rows*/) {
  static constexpr std::array writers{writer_for<file_formats[Row].kind>...};
  return writers[row_of(format)];
}

inline weight_file open_by_content(const stored_file& file, const open_options& options) {
  const file_format& format = format_by_content(file.bytes(), options.limits);
  file_opener open = opener_of(format, every_row());
  // Unless the table has advice for this file, the reader that its name suggests can best say what is wrong.
  // An unknown message may be an unusual ONNX model.
  if (open == nullptr && (format.advice.empty() || format.kind == file_kind::protobuf_binary))
    open = opener_of(format_by_extension(file.name()), every_row());
  if (open != nullptr) return open(file, options);
  reject_foreign_text(file.bytes(), {.file = file.name()});
  throw wrong_format(format, {.file = file.name()});
}

TENON_DECL std::string written_extensions() {
  std::string list;
  for (const file_format& format : file_formats) {
    if (writer_of(format, every_row()) == nullptr) continue;
    for (const std::string_view extension : format.extensions) {
      if (!extension.empty()) append_pieces(list, {list.empty() ? "" : ", ", extension});
    }
  }
  return list.replace(list.rfind(','), 1, " or");
}

TENON_DECL void write_by_extension(const std::filesystem::path& path, const weight_file& tensors,
                                   const weight_write_options& options, const save_extras& extras) {
  if (const file_writer write = writer_of(format_by_extension(path_text(path)), every_row()))
    return write(path, tensors, options, extras);
  throw error(errc::unsupported, {"the extension must be ", written_extensions(), ", to choose the format"},
              {.file = path_text(path)});
}

}  // namespace detail

namespace params {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  const std::filesystem::path chosen = detail::model_file(path, options);
  const detail::stored_file file(chosen);
  try {
    return detail::open_by_content(file, options);
  } catch (const error& failure) {
    if (failure.code() == errc::io && detail::is_index_name(detail::path_text(chosen.filename())))
      detail::model_folder(chosen.parent_path() / ".")
          .refuse_stale_index(chosen, detail::path_from(failure.where().file));
    throw;
  }
}

TENON_DECL weight_file open_bytes(std::span<const std::byte> bytes, const open_options& options) {
  const std::string_view text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  return detail::open_by_content(detail::stored_file::in_memory(text), options);
}

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::write_by_extension(path, tensors, options, {});
}

}  // namespace params
}  // namespace tenon
