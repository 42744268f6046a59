#pragma once

// A checked reader for FlatBuffers. All numbers are little-endian.
//
//   file      = root:reference ...
//   reference = distance:u32               counted forward from itself
//   table     = distance:i32 fields        counted back to its vtable
//   vtable    = size:u16 table_size:u16 {field_offset:u16}
//   vector    = count:u32 {item}           a string is a vector of bytes

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace tenon::detail {

[[noreturn]] TENON_NOINLINE TENON_COLD inline void refuse_flat_bytes(std::size_t present, std::uint64_t first,
                                                                     std::uint64_t size) {
  throw error(errc::truncated, {"the file is truncated or damaged: it needs ", size, " bytes at offset ",
                                first, ", and has ", present, " in all"});
}

/// Every read goes through this check. Positions have 64 bits, so that no sum wraps on a 32-bit target.
TENON_ALWAYS_INLINE inline std::string_view flat_bytes(std::string_view file, std::uint64_t first,
                                                       std::uint64_t size) {
  if (first > file.size() || size > file.size() - first) refuse_flat_bytes(file.size(), first, size);
  return {file.data() + static_cast<std::size_t>(first), static_cast<std::size_t>(size)};
}

/// A vector of numbers, which need not be aligned.
template <class Number>
class flat_numbers {
 public:
  explicit flat_numbers(std::string_view bytes = {}) : bytes_(bytes) {}

  [[nodiscard]] std::size_t size() const { return bytes_.size() / sizeof(Number); }
  [[nodiscard]] bool empty() const { return bytes_.empty(); }
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

  /// `index` is below `size()`.
  Number operator[](std::size_t index) const {
    Number number{};
    std::memcpy(&number, bytes_.data() + index * sizeof(Number), sizeof(Number));
    return number;
  }

  template <class Wide>
  [[nodiscard]] std::vector<Wide> to_vector() const {
    std::vector<Wide> all(size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = static_cast<Wide>((*this)[i]);
    return all;
  }

 private:
  std::string_view bytes_;
};

template <class Number>
Number flat_number(std::string_view file, std::uint64_t position) {
  return flat_numbers<Number>(flat_bytes(file, position, sizeof(Number)))[0];
}

/// Starts to load a table, and the short vectors and strings that follow it. A walk over a large model would
/// otherwise spend a third of its time waiting for them.
TENON_ALWAYS_INLINE inline void prefetch_flat_table(std::string_view file, std::uint64_t position) {
  constexpr std::size_t line = 64;
  if (position + 2 * line >= file.size()) return;
  for (std::size_t i = 0; i < 3; ++i)
    prefetch_line(file.data() + static_cast<std::size_t>(position) + i * line);
}

class flat_tables;

/// A field is known by its slot, which is its position in the schema's table. An absent table has no fields.
class flat_table {
 public:
  flat_table() = default;

  /// The table that the reference at `reference` leads to.
  TENON_ALWAYS_INLINE flat_table(std::string_view file, std::uint64_t reference)
      : file_(file), position_(follow(reference)) {
    const auto back = flat_number<std::int32_t>(file, position_);
    const auto vtable = static_cast<std::uint64_t>(static_cast<std::int64_t>(position_) - back);
    const auto size = flat_number<std::uint16_t>(file, vtable);
    if (size < 4) refuse_table(position_);
    offsets_ = flat_numbers<std::uint16_t>(flat_bytes(file, vtable + 4, size - 4U));
  }

  TENON_ALWAYS_INLINE void prefetch() const { prefetch_flat_table(file_, position_); }

  /// No later slot has a field.
  [[nodiscard]] std::size_t slot_count() const { return offsets_.size(); }

  [[nodiscard]] bool has(std::size_t slot) const { return slot < slot_count() && offsets_[slot] != 0; }

  template <class Number>
  [[nodiscard]] Number number(std::size_t slot, Number absent = {}) const {
    return has(slot) ? flat_number<Number>(file_, place_of(slot)) : absent;
  }

  template <class Number>
  [[nodiscard]] flat_numbers<Number> numbers(std::size_t slot) const {
    if (!has(slot)) return flat_numbers<Number>();
    const std::uint64_t vector = follow(place_of(slot));
    const std::uint64_t count = flat_number<std::uint32_t>(file_, vector);
    return flat_numbers<Number>(flat_bytes(file_, vector + 4, count * sizeof(Number)));
  }

  /// A string, or a vector of bytes.
  [[nodiscard]] std::string_view text(std::size_t slot) const { return numbers<char>(slot).bytes(); }

  [[nodiscard]] flat_table table(std::size_t slot) const {
    return has(slot) ? flat_table(file_, place_of(slot)) : flat_table();
  }

  [[nodiscard]] flat_tables tables(std::size_t slot) const;

 private:
  [[noreturn]] TENON_NOINLINE TENON_COLD static void refuse_table(std::uint64_t position) {
    throw error(errc::syntax, {"the table at offset ", position, " is damaged"});
  }

  [[nodiscard]] std::uint64_t place_of(std::size_t slot) const { return position_ + offsets_[slot]; }

  [[nodiscard]] std::uint64_t follow(std::uint64_t reference) const {
    return reference + flat_number<std::uint32_t>(file_, reference);
  }

  std::string_view file_;
  std::uint64_t position_ = 0;
  flat_numbers<std::uint16_t> offsets_;
};

/// A vector of tables.
class flat_tables {
 public:
  flat_tables() = default;
  flat_tables(std::string_view file, flat_numbers<std::uint32_t> references)
      : file_(file), references_(references) {}

  [[nodiscard]] std::size_t size() const { return references_.size(); }
  [[nodiscard]] bool empty() const { return references_.empty(); }

  /// `index` is below `size()`.
  flat_table operator[](std::size_t index) const { return {file_, place_of(index)}; }

  /// Any `index` is allowed.
  TENON_ALWAYS_INLINE void prefetch(std::size_t index) const {
    if (index < size()) prefetch_flat_table(file_, place_of(index) + references_[index]);
  }

 private:
  [[nodiscard]] std::uint64_t place_of(std::size_t index) const {
    return static_cast<std::size_t>(references_.bytes().data() - file_.data()) + 4 * index;
  }

  std::string_view file_;
  flat_numbers<std::uint32_t> references_;
};

inline flat_tables flat_table::tables(std::size_t slot) const {
  return {file_, numbers<std::uint32_t>(slot)};
}

}  // namespace tenon::detail
