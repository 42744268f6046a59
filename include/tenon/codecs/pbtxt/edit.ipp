#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/pbtxt/edit.hpp>
#include <tenon/codecs/pbtxt/edit/document_editor.hpp>
#include <tenon/codecs/pbtxt/edit/source_tree.hpp>
#include <tenon/codecs/pbtxt/edit/struct_editor.hpp>
#include <tenon/codecs/pbtxt/edit/style.hpp>
#include <tenon/codecs/pbtxt/grammar.hpp>

#include <string>
#include <string_view>

namespace tenon::detail::pbtxt {

/// A text as the editors need it: with a line break in place of any byte order mark.
class source_file {
 public:
  source_file(std::string_view text, const limits& bounds)
      : mark_(text.substr(0, text.size() - without_bom(text).size())),
        text_(text_style::newline_of(text).append(without_bom(text))),
        tree_{text_, {}} {
    source_tree_builder events(tree_);
    parse_events(text_, events, {.limits = bounds});
  }
  source_file(const source_file&) = delete;
  source_file& operator=(const source_file&) = delete;

  [[nodiscard]] const source_value& tree() const { return tree_; }

  /// Takes the line break away again.
  [[nodiscard]] std::string restored(std::string_view edited) const {
    const std::string newline = text_style::newline_of(text_);
    return std::string(mark_).append(edited.substr(edited.starts_with(newline) ? newline.size() : 0));
  }

 private:
  std::string_view mark_;
  std::string text_;
  source_value tree_;
};

/// The line of a failure would be one of a text that the caller never sees.
[[noreturn]] TENON_COLD inline void refuse_edit(const error& failure) {
  throw error(failure.code(), {"the changed text could not be read back: ", failure.message()},
              {.path = failure.where().path});
}

TENON_DECL std::string edited_text(std::string_view text, const schema& type, const void* before,
                                   const void* after, erased_object (*make)(), read_options options) {
  const change whole{{&type, before}, {&type, after}};
  if (whole.is_none()) return std::string(text);
  options.progress = {};
  const source_file file(text, options.limits);
  const text_style style(file.tree());
  std::string edited = file.restored(struct_editor(style, options.unknown).edited_file(file.tree(), whole));
  const erased_object reread = make();
  try {
    bind_text(edited, type, reread.get(), options);
  } catch (const error& failure) {
    refuse_edit(failure);
  }
  if (equal(type, reread.get(), after, compared::values)) return edited;
  throw error(errc::unsupported, "protobuf text cannot express this change: it would read back differently");
}

TENON_DECL std::string edited_document(std::string_view text, const tenon::pbtxt::document& before,
                                       const tenon::pbtxt::document& after, const limits& bounds) {
  if (before == after) return std::string(text);
  const source_file file(text, bounds);
  const text_style style(file.tree());
  return file.restored(document_editor(file.tree(), item_row::kind::file, {}, style, before).edited(after));
}

}  // namespace tenon::detail::pbtxt
