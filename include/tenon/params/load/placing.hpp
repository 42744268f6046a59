#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/index.hpp>
#include <tenon/params/load/slot.hpp>
#include <tenon/params/read/steps.hpp>
#include <tenon/params/shapes/scopes.hpp>
#include <tenon/params/shapes/split.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Works out the shape that a group of entries has as one tensor, and where each of them goes in it.
class group_placer {
 public:
  /// `sizes` may be null if the slot declares no shape.
  group_placer(const weight_index& index, const entry_group& group, const weight_slot& slot,
               size_scopes* sizes)
      : index_(index), group_(group), slot_(slot), declared_(slot.declared), sizes_(sizes) {}

  /// The entry that an error is about; null if it is about the whole tensor.
  const weight_entry* blamed = nullptr;

  /// Tells the sizes what the entries' shapes say of them. It throws if the entries do not fit together.
  void observe() {
    measure();
    const shape_rule& rule = *declared_.rule;
    if (rule.size() != shape_.size()) return;
    const std::string_view setter = blamed != nullptr ? blamed->name : slot_.name;
    for (std::size_t axis = 0; axis < rule.size(); ++axis) {
      if (absent_ == 0 || axis != joined_axis())
        sizes_->table.observe(rule[axis], declared_.object, shape_[swapped(axis)], setter);
    }
    const std::vector<size_formula> terms = terms_of_parts();
    for (std::size_t part = 0; part < terms.size(); ++part) {
      if (const weight_entry* const entry = entry_at(part))
        sizes_->table.observe(terms[part], declared_.object, rows_[part], entry->name);
    }
  }

  /// Checks the entries against each other and the declared shape, and adds their parts to `parts`.
  placement place(std::vector<fill_part>& parts) {
    measure();
    // In a save, the file has every shape. Only the rows of several parts of zeros need the declared one.
    if (declared_.rule != nullptr && (!slot_.is_saved || absent_ > 1)) {
      check_declared();
    } else if (absent_ == 1 && slot_.expected_shape) {
      add_zeros_up_to(*slot_.expected_shape);
    }
    const std::size_t first = parts.size();
    const bool splits = declared_.rule != nullptr && sizes_->split != nullptr;
    const auto axis = splits ? split_axis(*declared_.rule) : std::nullopt;
    if (axis && sizes_->split->ranks > 1 && element_count(shape_) != 0) {
      add_share(*axis, parts);
    } else {
      add_range(0, {0, entry_share::whole}, 0, parts);
    }
    return {held_shape(), offered_, {group_.stacked, slot_.transposed}, std::span(parts).subspan(first)};
  }

 private:
  /// Null for zeros.
  [[nodiscard]] const weight_entry* entry_at(std::size_t number) const {
    return group_.positions[number] == not_stored ? nullptr : &index_.entries[group_.positions[number]];
  }

  /// The axis of `shape_` along which parts are joined.
  [[nodiscard]] std::size_t row_axis() const { return group_.stacked ? 1 : 0; }

  /// Turns an axis of `shape_` into one of the held shape, or back.
  [[nodiscard]] std::size_t swapped(std::size_t axis) const {
    const std::size_t rank = shape_.size();
    return slot_.transposed && axis + 2 >= rank ? 2 * rank - 3 - axis : axis;
  }

  [[nodiscard]] std::size_t joined_axis() const { return swapped(row_axis()); }

  [[nodiscard]] extents held_shape() const { return slot_.transposed ? last_two_swapped(shape_) : shape_; }

  [[nodiscard]] std::vector<size_formula> terms_of_parts() const {
    if (group_.parts == 1 || declared_.rule->size() != shape_.size()) return {};
    return terms_for_parts((*declared_.rule)[joined_axis()], group_.parts);
  }

  /// Sets the shape in the file's orientation, without any parts that are zeros.
  void measure() {
    if (group_.positions.size() == 1 && entry_at(0) == nullptr) return measure_zeros();
    bool is_first = true;
    for (std::size_t i = 0; i < group_.positions.size(); ++i) {
      blamed = entry_at(i);
      if (blamed == nullptr) {
        ++absent_;
        rows_.push_back(0);
        continue;
      }
      index_.require_readable(group_.positions[i]);
      if (is_first || is_lossless(offered_, blamed->dtype)) offered_ = blamed->dtype;
      if (i >= group_.parts) {
        check_like_first_item(*entry_at(i % group_.parts));
      } else {
        shape_ = is_first ? blamed->shape : joined(shape_, blamed->shape);
        if (group_.parts > 1) rows_.push_back(blamed->shape.empty() ? throw no_axis() : blamed->shape[0]);
      }
      is_first = false;
    }
    if (group_.positions.size() > 1) blamed = nullptr;
    add_stack_and_check_rank();
  }

  void add_stack_and_check_rank() {
    if (group_.stacked) {
      extents stack{group_.positions.size() / group_.parts};
      for (const std::size_t extent : shape_) stack.push_back(extent);
      shape_ = stack;
    }
    const bool has_matrices = shape_.size() == 2
                                  ? !group_.stacked
                                  : shape_.size() == 3 && has_word(slot_.words, word_kind::stacked);
    if (slot_.transposed && !has_matrices) throw not_a_matrix(shape_);
  }

  /// For a tensor of which the file has no part.
  void measure_zeros() {
    shape_ = slot_.is_saved ? *slot_.expected_shape : declared_extents();
    if (slot_.transposed && shape_.size() != 2) throw not_a_matrix(shape_);
    if (slot_.transposed) shape_ = last_two_swapped(shape_);
  }

  [[nodiscard]] extents declared_extents() const {
    extents shape;
    for (const size_formula extent : *declared_.rule) {
      if (extent.empty())
        throw error(errc::invalid_argument, R"(the file has no part of it, so nothing gives the "_" extent)");
      shape.push_back(sizes_->table.known_value(extent, declared_.object));
    }
    return shape;
  }

  static error no_axis() { return {errc::shape_mismatch, "cannot join the shape [] along the first axis"}; }

  /// The shape of `upper` with `lower` below it.
  static extents joined(const extents& upper, const extents& lower) {
    if (upper.size() != lower.size() || upper[0] + lower[0] < upper[0] ||
        !std::equal(upper.begin() + 1, upper.end(), lower.begin() + 1)) {
      throw error(errc::shape_mismatch,
                  {"cannot join the shape ", lower, " to ", upper, " along the first axis"});
    }
    return with_axis(upper, 0, upper[0] + lower[0]);
  }

  void check_like_first_item(const weight_entry& first) const {
    if (blamed->shape == first.shape) return;
    throw error(errc::shape_mismatch, {"cannot stack the shape ", blamed->shape, " on ", first.shape,
                                       ", that of ", quote(first.name)});
  }

  void check_declared() {
    const size_table& table = sizes_->table;
    const std::vector<size_formula> terms = terms_of_parts();
    if (absent_ != 0 && declared_.rule->size() == shape_.size()) add_zeros(terms);
    slot_.transposed ? table.check(declared_, held_shape()) : table.check(declared_, shape_);
    for (std::size_t part = 0; part < terms.size(); ++part) {
      blamed = entry_at(part);
      table.check(terms[part], declared_.object, rows_[part], "rows");
      blamed = nullptr;
    }
  }

  void add_zeros(const std::vector<size_formula>& terms) {
    const size_formula whole = (*declared_.rule)[joined_axis()];
    if (terms.empty() && (absent_ > 1 || whole.empty())) {
      throw error(errc::invalid_argument,
                  "the shape does not say how many rows of zeros stand for each absent part; give its joined "
                  "axis a term for each part");
    }
    std::size_t total = shape_[0];
    for (std::size_t part = 0; part < group_.parts; ++part) {
      if (entry_at(part) != nullptr) continue;
      const std::size_t rows =
          sizes_->table.known_value(terms.empty() ? whole : terms[part], declared_.object);
      rows_[part] = terms.empty() ? rows - std::min(rows, total) : rows;
      total = capped_sum(total, rows_[part]);
    }
    shape_ = with_axis(shape_, 0, total);
  }

  /// For a save, in which the member says how large the whole is.
  void add_zeros_up_to(const extents& whole) {
    const std::size_t rows =
        element_count(whole) / std::max(element_count(with_axis(shape_, 0, 1)), std::size_t{1});
    if (rows < shape_[0]) return;
    for (std::size_t part = 0; part < group_.parts; ++part) {
      if (entry_at(part) == nullptr) rows_[part] = rows - shape_[0];
    }
    shape_ = with_axis(shape_, 0, rows);
  }

  void add_share(std::size_t held_axis, std::vector<fill_part>& parts) {
    const std::size_t axis = swapped(held_axis);
    const axis_splitter splitter(sizes_->table, declared_.object, *sizes_->split);
    const std::size_t first = parts.size();
    std::size_t place = 0;
    for (const index_range& range : splitter.ranges_of((*declared_.rule)[held_axis])) {
      add_range(axis, range, place, parts);
      place += range.count;
    }
    shape_ = with_axis(shape_, axis, place);
    // A share may not split a block, and that must be known before anything is read.
    for (const fill_part& part : std::span(parts).subspan(first)) {
      if (part.from.position == not_stored || part.from.is_whole()) continue;
      blamed = &index_.entries[part.from.position];
      if (const auto elements = index_.in_place(part.from.position))
        static_cast<void>(part.from.of(*elements));
    }
    if (group_.positions.size() > 1) blamed = nullptr;
  }

  /// Adds what lies in `range` of an axis of `shape_`. It goes to `place` on that axis.
  void add_range(std::size_t axis, index_range range, std::size_t place,
                 std::vector<fill_part>& parts) const {
    const bool is_cut = range.count != entry_share::whole;
    const bool cuts_items = is_cut && axis < row_axis();
    const index_range items = cuts_items ? range : index_range{0, group_.positions.size() / group_.parts};
    for (std::size_t item = 0; item < items.count; ++item) {
      for (std::size_t number = 0, row = 0; number < group_.parts; ++number) {
        const std::size_t position = group_.positions[(items.first + item) * group_.parts + number];
        const std::size_t rows = group_.parts > 1 ? rows_[number] : entry_share::whole;
        fill_part part{{position}, cuts_items ? place + item : item, row};
        if (position == not_stored) part.from.count = rows;
        if (!is_cut || cuts_items || cut(part, rows, axis - row_axis(), range, place)) parts.push_back(part);
        row += rows;
      }
    }
  }

  /// Keeps what `range` holds of a part with `rows`. False if that is nothing.
  static bool cut(fill_part& part, std::size_t rows, std::size_t axis, index_range range, std::size_t place) {
    if (axis != 0) {
      if (part.from.position == not_stored) return place == 0;  // Zeros cover all the ranges at once.
      part.from = {part.from.position, axis, range.first, range.count};
      part.place = place;
      return true;
    }
    const std::size_t first = std::max(range.first, part.row);
    const std::size_t end = std::min(range.first + range.count, part.row + rows);
    if (first >= end) return false;
    part.from = {part.from.position, 0, first - part.row, end - first};
    part.row = place + first - range.first;
    return true;
  }

  const weight_index& index_;
  const entry_group& group_;
  const weight_slot& slot_;
  const declared_shape& declared_;
  size_scopes* sizes_;
  extents shape_;  // In the file's orientation.
  dtype offered_ = dtype::float32;
  std::vector<std::size_t> rows_;  // Of each part, if there are several.
  std::size_t absent_ = 0;
};

}  // namespace tenon::detail
