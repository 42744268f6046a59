#pragma once

// Prints a tensor's values in nested brackets, as NumPy does.

#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/cli/scan/pieces.hpp>
#include <tenon/cli/support/entry_text.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iostream>
#include <optional>
#include <string>
#include <utility>
#include <vector>

/// Gives the text of the element at an index.
using element_speller = std::function<std::string(const std::vector<std::size_t>& index)>;

/// Keeps the piece that it read last, so a tensor of any size takes little memory.
template <tenon::element T>
element_speller speller_of(const entry_reader& reader, const tenon::extents& shape,
                           std::string (*spell)(const T&)) {
  return [&reader, spell,
          grid = scan_grid(shape, tenon::detail::strides_of(shape, tenon::memory_order::row_major)),
          held = piece(), held_number = std::optional<std::size_t>(),
          buffer = std::vector<T>()](const std::vector<std::size_t>& index) mutable {
    if (const std::size_t number = grid.number_at(index); held_number != number) {
      held_number = number;
      held = grid[number];
      reader.read(held, buffer);
    }
    std::size_t offset = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis)
      offset = offset * held.shape[axis] + index[axis] - held.first[axis];
    return spell(buffer[offset]);
  };
}

template <std::floating_point Real>
std::string complex_text(const std::complex<Real>& number) {
  const std::string imaginary = real_text(number.imag());
  return real_text(number.real()) + (imaginary.starts_with('-') ? "" : "+") + imaginary + 'j';
}

inline element_speller speller_for(const entry_reader& reader, const tenon::weight_entry& entry) {
  using enum tenon::dtype;
  const tenon::extents& shape = entry.shape;
  switch (entry.dtype) {
    case string:
      return speller_of<std::string>(reader, shape,
                                     [](const std::string& text) { return '\'' + printable(text) + '\''; });
    case boolean:
      return speller_of<std::uint8_t>(
          reader, shape, [](const std::uint8_t& bit) { return std::string(bit != 0 ? "True" : "False"); });
    case complex64:
      return speller_of(reader, shape, &complex_text<float>);
    case complex128:
      return speller_of(reader, shape, &complex_text<double>);
    case float64:
      return speller_of<double>(reader, shape, [](const double& number) { return real_text(number); });
    case uint64:
      return speller_of<std::uint64_t>(reader, shape,
                                       [](const std::uint64_t& number) { return std::to_string(number); });
    default:
      break;
  }
  if (is_lossless(entry.dtype, int64))
    return speller_of<std::int64_t>(reader, shape,
                                    [](const std::int64_t& number) { return std::to_string(number); });
  return speller_of<float>(reader, shape, [](const float& number) { return real_text(number); });
}

class tensor_printer {
 public:
  /// Unless `all` is set, a large tensor shows only the ends of each axis.
  tensor_printer(const tenon::extents& shape, element_speller spell, bool all)
      : shape_(shape),
        spell_(std::move(spell)),
        cut_short_(!all && tenon::detail::element_count(shape) > most_shown_whole),
        index_(shape.size()) {}

  void print() {
    if (tenon::detail::element_count(shape_) == 0) {
      std::cout << "[]\n";
      return;
    }
    measure(0);
    print_axis(0);
    std::cout << '\n';
  }

 private:
  // NumPy's defaults.
  static constexpr std::size_t most_shown_whole = 1000;
  static constexpr std::size_t shown_at_each_end = 3;
  static constexpr std::size_t line_width = 75;

  [[nodiscard]] std::size_t shown_after(std::size_t index, std::size_t axis) const {
    const bool leaps = cut_short_ && index + 1 == shown_at_each_end && shape_[axis] > 2 * shown_at_each_end;
    return leaps ? shape_[axis] - shown_at_each_end : index + 1;
  }

  /// Finds the width of the widest element that is shown.
  void measure(std::size_t axis) {
    if (axis == shape_.size()) {
      width_ = std::max(width_, std::min(spell_(index_).size(), line_width));
      return;
    }
    for (index_[axis] = 0; index_[axis] < shape_[axis]; index_[axis] = shown_after(index_[axis], axis))
      measure(axis + 1);
  }

  void print_axis(std::size_t axis) {
    if (axis == shape_.size()) {
      const std::string text = spell_(index_);
      return put(std::string(width_ - std::min(width_, text.size()), ' ') + text);
    }
    put("[");
    for (std::size_t i = 0, previous = 0; i < shape_[axis]; previous = i, i = shown_after(i, axis)) {
      if (i > previous + 1) {
        separate(axis, 3);
        put("...");
      }
      if (i != 0) separate(axis, width_);
      index_[axis] = i;
      print_axis(axis + 1);
    }
    put("]");
  }

  /// Comes between two items of `axis`. In a row, it starts a new line if the next item would not fit.
  void separate(std::size_t axis, std::size_t next_width) {
    const std::size_t inner_axes = shape_.size() - 1 - axis;
    if (inner_axes == 0 && column_ + 1 + next_width + shape_.size() <= line_width) return put(" ");
    std::cout << std::string(std::max<std::size_t>(inner_axes, 1), '\n');
    column_ = 0;
    put(std::string(axis + 1, ' '));
  }

  void put(const std::string& text) {
    std::cout << text;
    column_ += text.size();
  }

  tenon::extents shape_;
  element_speller spell_;
  bool cut_short_;
  std::vector<std::size_t> index_;
  std::size_t width_ = 0;
  std::size_t column_ = 0;
};
