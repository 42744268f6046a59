#pragma once

#include <tenon/codecs/pb/reader.hpp>
#include <tenon/codecs/pb/shortcuts.hpp>
#include <tenon/codecs/pb/verbs.hpp>
#include <tenon/codecs/pb/writer.hpp>
#include <tenon/formats/wrong_format.hpp>

#include <string>
#include <string_view>

namespace tenon::detail::wire {

TENON_DECL void add_shortcuts(message_layout& layout) {
  layout.shortcuts = new shortcut_table(shortcuts_for(layout));  // Never destroyed, like the layout.
}

TENON_DECL void parse(std::string_view bytes, const schema& type, void* object, const read_options& options) {
  try {
    reader(bytes, options).read(type, object);
  } catch (const error& failure) {
    if (failure.code() == errc::cancelled) throw error(failure.code(), failure.message());
    reject_foreign_file(bytes, {}, file_kind::onnx);  // An ONNX model is a message too.
    throw;
  }
}

TENON_DECL std::string bytes_of(const schema& type, const void* object, bool defaults) {
  return writer(defaults).bytes_of(type, object);
}

}  // namespace tenon::detail::wire
