#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/dynet/header.hpp>
#include <tenon/formats/dynet/index.hpp>
#include <tenon/formats/dynet/line_reader.hpp>
#include <tenon/formats/dynet/numbers.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

inline constexpr std::string_view gradient_suffix = "#grad";

/// The entry's name for the `count`th record called `name`: `W`, `W#2`, `W#3`.
inline std::string repeated_name(std::string_view name, std::size_t count) {
  return count == 1 ? std::string(name) : text_from({name, "#", count});
}

class dynet_store final : public weight_store {
 public:
  /// Where an entry comes from.
  struct entry_line {
    std::size_t record;
    std::string_view line;
    bool is_full_width;
  };

  explicit dynet_store(stored_file file)
      : file_(std::move(file)), records_(dynet_indexer(file_.bytes()).records()) {}

  /// Called once, before any `fill`.
  std::vector<weight_entry> list_entries(bool gradients) {
    std::vector<weight_entry> entries;
    name_numbers counts;
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const dynet_record& record = records_[i];
      const auto add = [&](std::string name, weight_kind kind, std::string_view line) {
        entries.push_back({std::move(name), dtype::float32, record.shape, memory_order::column_major, kind,
                           record.batched});
        lines_.push_back({i, line, is_full_width(line, element_count(record.shape))});
      };
      const std::string name = repeated_name(record.name, ++counts[std::string(record.name)]);
      add(name, record.lookup ? weight_kind::lookup : weight_kind::parameter, record.values);
      if (gradients && record.gradient)
        add(name + std::string(gradient_suffix), weight_kind::gradient, *record.gradient);
    }
    return entries;
  }

  [[nodiscard]] const dynet_record& record_of(std::size_t index) const {
    return records_[lines_[index].record];
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return {.file = &file_, .order = index};
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    dynet_line_reader line = reader_from(index, 0);
    fill_from(line, memory_order::column_major, to);
    if (!line.next_word().empty()) {
      throw error(errc::shape_mismatch, {"the line has more numbers than the shape ", to.shape},
                  place_of(line));
    }
  }

  /// Fills `to` from a record's values, after skipping the first `skipped`. The values are read as being in
  /// `order`.
  void fill_range(std::size_t index, std::size_t skipped, memory_order order, const tensor_target& to) const {
    file_.decoding([&] {
      dynet_line_reader line = reader_after(index, skipped);
      fill_from(line, order, to);
    });
    file_.check_unchanged();
  }

 private:
  [[nodiscard]] dynet_line_reader reader_from(std::size_t index, std::size_t offset) const {
    return dynet_line_reader(file_.window_on(lines_[index].line.substr(offset)));
  }

  [[nodiscard]] dynet_line_reader reader_after(std::size_t index, std::size_t skipped) const {
    if (skipped != 0 && lines_[index].is_full_width) {
      // An edited line can keep its length while its numbers move, so also check that a number starts here.
      byte_window rest = file_.window_on(lines_[index].line.substr(skipped * dynet_numbers::width - 1));
      if (rest.take(1) == " ") return dynet_line_reader(std::move(rest));
    }
    const std::vector<std::size_t>& milestones = record_of(index).milestones;
    const bool has_milestone = skipped / milestone_step < milestones.size();
    dynet_line_reader line = reader_from(index, has_milestone ? milestones[skipped / milestone_step] : 0);
    line.skip_words(has_milestone ? skipped % milestone_step : skipped);
    return line;
  }

  void fill_from(dynet_line_reader& line, memory_order order, const tensor_target& to) const {
    const std::size_t count = element_count(to.shape);
    if (to.type == dtype::float32 && (order == to.order || !order_matters(to.shape)))
      return take_numbers(line, {static_cast<float*>(to.data), count});
    std::vector<float> buffer(std::min(count, run_length));
    for (std::size_t first = 0; first < count; first += run_length) {
      const std::size_t length = std::min(run_length, count - first);
      take_numbers(line, {buffer.data(), length});
      scatter_run(view_at(buffer.data(), dtype::float32, {length}), order, first, to);
    }
  }

  void take_numbers(dynet_line_reader& line, std::span<float> values) const {
    if (line.read(values)) return;
    const std::string_view word = line.next_word();
    std::string message =
        "expected a float, found " + (word.empty() ? "the end of the line" : in_quotes(word));
    if (word.find(',') != std::string_view::npos) message += locale_hint;
    throw error(errc::syntax, std::move(message), place_of(line));
  }

  [[nodiscard]] TENON_COLD location place_of(const dynet_line_reader& line) const {
    location where{.line = 1, .column = 1};
    for (byte_window before = file_.window_on({file_.bytes().data(), line.position()});
         !before.rest().empty();) {
      const std::string_view piece = before.take();
      const location end = locate(piece, piece.size());
      where.line += end.line - 1;
      where.column = end.line == 1 ? where.column + piece.size() : end.column;
    }
    return where;
  }

  stored_file file_;
  std::vector<dynet_record> records_;
  std::vector<entry_line> lines_;
};

}  // namespace tenon::detail
