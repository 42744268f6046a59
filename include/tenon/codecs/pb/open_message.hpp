#pragma once

// What the reader remembers of a message until its end.

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/layout.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::wire {

/// A record that is read only at the end of its message, together with the others of its field.
struct put_off_record {
  const field_schema* field;
  std::string_view bytes;
  /// Not a record, but a mark: another member of the oneof cancels the earlier records.
  bool cancels = false;
};

/// Positions among the put-off records.
struct record_range {
  std::size_t first = 0;
  std::size_t last = 0;
};

/// A message that is being read: which of its fields have occurred, and which records wait for its end.
class open_message {
 public:
  /// `put_off` is one stack for all levels, so that a message allocates nothing.
  open_message(const message_layout& fields, void* target, integer_encoding outer,
               std::vector<put_off_record>& put_off, std::uint64_t met = 0)
      : layout(fields),
        object(target),
        outer_(outer),
        put_off_(put_off),
        first_put_off_(put_off.size()),
        met_(met) {}

  const message_layout& layout;
  void* const object;

  /// A map's encoding holds for the fields of its entries.
  [[nodiscard]] integer_encoding encoding_of(const field_schema& field) const {
    return std::max(outer_, field.encoding);
  }

  [[nodiscard]] bool has_met(const field_schema& field) const {
    const std::size_t index = layout.index_of(field);
    return index < word_bits ? (met_ >> index & 1U) != 0 : !also_met_.empty() && also_met_[index] != 0;
  }

  /// Notes a record of `field` that starts at `at`, and returns whether it is the first.
  TENON_ALWAYS_INLINE bool meet(const field_schema& field, const char* at) {
    if (has_met(field)) return false;
    if (field.oneof != 0 && (met_ != 0 || !also_met_.empty() || layout.presets_oneof))
      clear_rivals(field, at);
    flip(field);
    return true;
  }

  void put_off(const field_schema& field, std::string_view bytes) { put_off_.push_back({&field, bytes}); }

  [[nodiscard]] bool has_put_off() const { return put_off_.size() > first_put_off_; }

  /// Brings the records of each field together, in the order of the input.
  [[nodiscard]] record_range sort_put_off() {
    const auto first = put_off_.begin() + static_cast<std::ptrdiff_t>(first_put_off_);
    if (put_off_.size() - first_put_off_ > 1) {
      std::sort(first, put_off_.end(), [](const put_off_record& a, const put_off_record& b) {
        return std::pair(a.field, a.bytes.data()) < std::pair(b.field, b.bytes.data());
      });
    }
    return {first_put_off_, put_off_.size()};
  }

 private:
  static constexpr std::size_t word_bits = 64;

  void flip(const field_schema& field) {
    const std::size_t index = layout.index_of(field);
    if (index >= word_bits) [[unlikely]]
      return flip_late(index);
    met_ ^= std::uint64_t{1} << index;
  }

  void flip_late(std::size_t index) {
    also_met_.resize(layout.fields.size());
    also_met_[index] ^= 1;
  }

  /// The last member of a oneof wins.
  TENON_NOINLINE void clear_rivals(const field_schema& winner, const char* at) {
    clear_preset_rivals(layout, winner, object);
    for (const field_schema& rival : layout.fields) {
      if (rival.oneof != winner.oneof || !has_met(rival)) continue;
      rival.type->as<optional_schema>().reset(rival.in(object));
      flip(rival);
      if (has_put_off()) put_off_.push_back({&rival, {at + 1, at + 1}, true});
    }
  }

  integer_encoding outer_;
  std::vector<put_off_record>& put_off_;
  std::size_t first_put_off_;
  std::uint64_t met_;             // A bit for each of the first fields.
  std::vector<char> also_met_{};  // Only for a struct with more fields than that.
};

}  // namespace tenon::detail::wire
