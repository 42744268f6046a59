#pragma once

// Which indices of an axis belong to one rank.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/shapes/formula.hpp>
#include <tenon/params/shapes/size_table.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon::detail {

struct index_range {
  std::size_t first = 0;
  std::size_t count = 0;
};

/// The name of the first size in it that is split; empty if none is.
inline std::string_view split_name(size_formula formula) {
  for (const size_factor& factor : formula) {
    if (factor.is_split) return factor.name;
    if (factor.definition == nullptr) continue;
    if (const std::string_view inner = split_name(*factor.definition); !inner.empty()) return inner;
  }
  return {};
}

inline bool has_split(size_formula formula) { return !split_name(formula).empty(); }

/// The one axis with a size that is split, if there is any.
inline std::optional<std::size_t> split_axis(const shape_rule& rule) {
  std::optional<std::size_t> found;
  for (std::size_t axis = 0; axis < rule.size(); ++axis) {
    if (!has_split(rule[axis])) continue;
    if (found) {
      throw error(errc::invalid_argument, {".split would cut two axes, by ", quote(split_name(rule[*found])),
                                           " and by ", quote(split_name(rule[axis]))});
    }
    found = axis;
  }
  return found;
}

class axis_splitter {
 public:
  axis_splitter(const size_table& table, std::size_t object, const split_options& split)
      : table_(table), object_(object), split_(split) {}

  /// In order. Ranges that touch are merged, and none is empty. The formula's value must be a real extent.
  [[nodiscard]] std::vector<index_range> ranges_of(size_formula formula) const {
    std::vector<index_range> ranges;
    for (std::size_t start = 0; !formula.empty();) {
      const size_formula term = take_term(formula);
      const std::size_t length = value_of(term);
      if (length != 0) add_term(term, start, ranges);
      start += length;
    }
    return ranges;
  }

 private:
  [[nodiscard]] std::size_t value_of(size_formula product) const {
    return product.empty() ? 1 : table_.known_value(product, object_);
  }

  static void add(index_range next, std::vector<index_range>& ranges) {
    if (!ranges.empty() && ranges.back().first + ranges.back().count == next.first) {
      ranges.back().count += next.count;
    } else {
      ranges.push_back(next);
    }
  }

  void add_term(size_formula term, std::size_t start, std::vector<index_range>& ranges) const {
    std::size_t cut = 0;
    while (cut < term.size() && !has_split(term.subspan(cut, 1))) ++cut;
    if (cut == term.size()) return add({start, value_of(term)}, ranges);
    const size_formula factor = term.subspan(cut, 1);
    const size_formula inside = term.subspan(cut + 1);
    if (has_split(inside)) {
      throw error(errc::invalid_argument, {".split would cut one product twice, by ",
                                           quote(split_name(factor)), " and by ", quote(split_name(inside))});
    }
    const std::size_t size = value_of(factor);
    const std::size_t inner = value_of(inside);
    const std::vector<index_range> own =
        factor[0].is_split ? std::vector{share_of(factor[0].name, size)} : ranges_of(*factor[0].definition);
    for (std::size_t outer = 0, end = value_of(term.first(cut)); outer < end; ++outer) {
      for (const index_range& range : own)
        add({start + (outer * size + range.first) * inner, range.count * inner}, ranges);
    }
  }

  [[nodiscard]] index_range share_of(std::string_view name, std::size_t size) const {
    const std::size_t ranks = split_.ranks;
    if (size % ranks == 0) return {size / ranks * split_.rank, size / ranks};
    if (ranks % size == 0) return {split_.rank / (ranks / size), 1};
    throw error(errc::shape_mismatch,
                {"the size ", quote(name), " is ", size, ", which ", ranks, " ranks cannot share equally"});
  }

  const size_table& table_;
  std::size_t object_;
  const split_options& split_;
};

}  // namespace tenon::detail
