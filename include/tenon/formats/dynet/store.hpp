#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/dynet/header.hpp>
#include <tenon/formats/dynet/index.hpp>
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
  };

  explicit dynet_store(stored_file file)
      : file_(std::move(file)), text_(file_.bytes()), records_(dynet_indexer(text_).records()) {}

  /// Called once, before any `fill`.
  std::vector<weight_entry> list_entries(bool gradients) {
    std::vector<weight_entry> entries;
    name_numbers counts;
    for (std::size_t i = 0; i < records_.size(); ++i) {
      const dynet_record& record = records_[i];
      const auto add = [&](std::string name, weight_kind kind, std::string_view line) {
        entries.push_back({std::move(name), dtype::float32, record.shape, memory_order::column_major, kind,
                           record.batched});
        lines_.push_back({i, line});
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
    std::string_view line = lines_[index].line;
    fill_from(line, memory_order::column_major, to);
    if (!dynet_numbers::next_word(line).empty()) {
      throw error(errc::shape_mismatch, {"the line has more numbers than the shape ", to.shape},
                  dynet_location(text_, line));
    }
  }

  /// Fills `to` from a record's values, after skipping the first `skipped`. The values are read as being in
  /// `order`.
  void fill_range(std::size_t index, std::size_t skipped, memory_order order, const tensor_target& to) const {
    file_.check_unchanged();
    std::string_view line = lines_[index].line;
    const std::size_t start = skipped * dynet_numbers::width;
    // An edited line can keep its length while its numbers move, so also check that a number starts here.
    if (is_full_width(line, element_count(record_of(index).shape)) &&
        (start == 0 || line[start - 1] == ' ')) {
      line.remove_prefix(start);
    } else {
      if (const auto& milestones = record_of(index).milestones;
          skipped / milestone_step < milestones.size()) {
        line.remove_prefix(milestones[skipped / milestone_step]);
        skipped %= milestone_step;
      }
      for (; skipped != 0; --skipped) line.remove_prefix(dynet_numbers::next_word(line).size());
    }
    fill_from(line, order, to);
  }

 private:
  void fill_from(std::string_view& line, memory_order order, const tensor_target& to) const {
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

  void take_numbers(std::string_view& line, std::span<float> values) const {
    if (dynet_numbers::read(line, values) == values.size()) return;
    const std::string_view word = dynet_numbers::next_word(line);
    std::string message =
        "expected a float, found " + (word.empty() ? "the end of the line" : in_quotes(word));
    if (word.find(',') != std::string_view::npos) message += locale_hint;
    throw error(errc::syntax, std::move(message), dynet_location(text_, line));
  }

  stored_file file_;
  std::string_view text_;
  std::vector<dynet_record> records_;
  std::vector<entry_line> lines_;
};

}  // namespace tenon::detail
