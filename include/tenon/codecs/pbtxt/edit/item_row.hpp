#pragma once

#include <tenon/codecs/pbtxt/edit/gaps.hpp>
#include <tenon/codecs/pbtxt/edit/source_tree.hpp>
#include <tenon/codecs/pbtxt/edit/style.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::pbtxt {

/// A field or a list's value, with the comments that go where it goes.
struct item_text {
  std::string core{};
  std::string comments{};  ///< Whole lines above it.
  std::string remark{};    ///< After it on its line, without the line break.
};

enum class side { before, at, after };

/// The text between two brackets, as items that can be changed, removed and added. Items are known by their
/// positions in the old text. What is not touched comes out as it went in.
class item_row {
 public:
  /// The text of a `file` must start with a line break, so that its first line is like any other.
  enum class kind { file, message, list };

  item_row(std::string_view inside, const std::vector<std::string_view>& cores, kind what,
           const placement& outer, const text_style& style)
      : kind_(what), outer_indent_(outer.indent), newline_(style.newline()) {
    if (cores.empty()) {
      start_empty(inside, outer, style);
      return;
    }
    const char* at = inside.data();
    const char* const end = at + inside.size();
    for (const std::string_view core : cores) at = add_slot(at, core, end);
    tail_ = between(at, end);
    const std::size_t count = slots_.size();
    last_lacks_mark_ = what == kind::list ||
                       (count > 1 && slots_.back().separator.empty() && !slots_[count - 2].separator.empty());
    if (last_lacks_mark_) slots_.back().separator = what == kind::list ? "," : mark_of(slots_[count - 2]);
  }

  [[nodiscard]] item_text& item(std::size_t index) { return slots_[index].item; }

  [[nodiscard]] placement placement_of(std::size_t index) const {
    const slot& one = slots_[index];
    return {one.indent, !one.starts_line() && !has_char(one.item.core, '\n')};
  }

  /// Where an item would stand that is put beside this one.
  [[nodiscard]] placement placement_beside(std::size_t index) const { return placement_of(model_for(index)); }

  void remove(std::size_t index) { slots_[index].removed = true; }

  /// Later items go after earlier ones. In an empty row, `anchor` is 0.
  void insert(std::size_t anchor, side where, item_text added) {
    (where == side::before ? slots_[anchor].before : slots_[anchor].after).push_back(std::move(added));
  }

  [[nodiscard]] bool has_items() const {
    for (const slot& one : slots_) {
      if (!one.removed || !one.before.empty() || !one.after.empty()) return true;
    }
    return false;
  }

  [[nodiscard]] std::string text() const {
    std::string tail = tail_;
    std::vector<slot> kept = without_removed(with_insertions(), tail);
    if (last_lacks_mark_ && !kept.empty()) {
      std::string& last = kept.back().separator;
      last.resize(has_char(last, '#') ? last.size() - 1 : 0);
    }
    std::string out;
    bool in_comment = false;
    for (const slot& one : kept) {
      if (one.starts_line() || in_comment || !one.item.comments.empty()) {
        out += (one.starts_line() ? one.gap : newline_) + one.item.comments + one.indent;
      } else {
        out += one.gap;
        if (!out.empty() && is(letter | digit, out.back()) && is(letter, one.item.core[0])) out += ' ';
      }
      out += one.item.core + one.separator + one.item.remark;
      in_comment = !one.item.remark.empty();
    }
    if (in_comment && !has_char(tail, '\n') && kind_ != kind::file) tail = newline_ + outer_indent_;
    return out + tail;
  }

 private:
  /// The gap and the separator belong to the place, and stay when its item moves.
  struct slot {
    std::string gap{};  ///< If it has a line break, it ends with one.
    std::string indent{};
    item_text item{};
    std::string separator{};
    bool removed = false;
    std::vector<item_text> before{}, after{};

    [[nodiscard]] bool starts_line() const { return gap.ends_with('\n'); }
  };

  static std::string mark_of(const slot& one) {
    return one.separator.empty() ? std::string() : std::string(1, one.separator.back());
  }

  static bool has_lines(const item_text& one) { return has_char(one.core, '\n') || !one.comments.empty(); }

  /// Takes the text from `at` to the end of the item and its remark, and gives that end.
  const char* add_slot(const char* at, std::string_view core, const char* end) {
    std::string_view gap = between(at, core.data());
    slot next{.indent = slots_.empty() ? outer_indent_ : slots_.back().indent, .item = {std::string(core)}};
    if (has_char(gap, '\n')) {
      next.indent = last_line(gap);
      gap.remove_suffix(next.indent.size());
      const std::string_view comments = comments_ending(gap);
      if (kind_ != kind::file || !slots_.empty() || !is_file_header(comments)) next.item.comments = comments;
      gap.remove_suffix(next.item.comments.size());
    }
    next.gap = gap;
    at = core.data() + core.size();
    if (const char* mark = skip_any_blanks(at, end); mark != end && (*mark == ',' || *mark == ';'))
      next.separator = between(at, mark + 1);
    at += next.separator.size();
    next.item.remark =
        remark_starting(between(at, end), next.starts_line() ? next.indent.size() : std::string_view::npos);
    slots_.push_back(std::move(next));
    return at + slots_.back().item.remark.size();
  }

  /// Makes a removed slot, which new items can go beside.
  void start_empty(std::string_view inside, const placement& outer, const text_style& style) {
    slot only{.indent = outer.indent + (kind_ == kind::file ? "" : style.step()), .removed = true};
    if (has_char(last_line(inside), '#')) {
      only.gap = std::string(inside) + newline_;
      tail_ = newline_;
    } else if (has_char(inside, '\n')) {
      only.gap = inside.substr(0, inside.rfind('\n') + 1);
      tail_ = newline_ + std::string(last_line(inside));
    } else if (kind_ == kind::message && !outer.one_line) {
      only.gap = newline_;
      tail_ = newline_ + outer.indent;
    } else {
      only.gap = tail_ = kind_ == kind::list ? inside : " ";
    }
    last_lacks_mark_ = kind_ == kind::list;
    if (last_lacks_mark_) only.separator = ",";
    slots_.push_back(std::move(only));
  }

  /// The slot that shows how items are set apart near this one. The first gap follows a bracket instead.
  [[nodiscard]] std::size_t model_for(std::size_t index) const {
    return index == 0 && slots_.size() > 1 ? 1 : index;
  }

  [[nodiscard]] slot slot_beside(std::size_t index, const item_text& added) const {
    const slot& model = slots_[model_for(index)];
    slot made{&model == slots_.data() ? " " : model.gap, model.indent, added, mark_of(slots_[index])};
    if (model.starts_line()) {
      const bool spaced =
          ends_with_blank_line(model.gap) && has_lines(slots_[index].item) && has_lines(added);
      made.gap = spaced ? newline_ + newline_ : newline_;
    }
    return made;
  }

  [[nodiscard]] std::vector<slot> with_insertions() const {
    std::vector<slot> all;
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      const slot& old = slots_[i];
      const std::size_t first = all.size();
      for (const item_text& added : old.before) all.push_back(slot_beside(i, added));
      all.push_back({old.gap, old.indent, old.item, old.separator, old.removed});
      if (!old.before.empty()) {
        std::swap(all[first].gap, all.back().gap);
        std::swap(all[first].indent, all.back().indent);
      }
      for (const item_text& added : old.after) all.push_back(slot_beside(i, added));
    }
    return all;
  }

  [[nodiscard]] std::vector<slot> without_removed(std::vector<slot> all, std::string& tail) const {
    std::vector<slot> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all[i].removed) {
        kept.push_back(std::move(all[i]));
      } else if (i + 1 < all.size()) {
        close_gap(all[i], all[i + 1], kept.empty());
      } else if (all[i].starts_line() && has_char(tail, '\n')) {
        tail = joined_gaps(all[i].gap, tail, kept.empty(), true);
      } else if (has_char(all[i].gap, '#')) {
        tail = all[i].gap + outer_indent_;
      }
    }
    return kept;
  }

  static void close_gap(const slot& gone, slot& next, bool is_first) {
    if (gone.starts_line() && next.starts_line()) {
      next.gap = joined_gaps(gone.gap, next.gap, is_first, false);
    } else if (!next.starts_line() || (is_first && !has_char(next.gap, '#') && next.item.comments.empty())) {
      next.gap = gone.gap;
    }
  }

  kind kind_;
  std::string outer_indent_;
  std::string newline_;
  std::vector<slot> slots_;
  std::string tail_;              ///< After the last item.
  bool last_lacks_mark_ = false;  ///< Whether separators stand only between items.
};

}  // namespace tenon::detail::pbtxt
