#pragma once

// The records of the wire format. Nothing here knows a schema, so a reader may also pick out a few fields by
// hand.

#include <tenon/base/compiler.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/codecs/pb/wire_type.hpp>
#include <tenon/error.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace tenon::detail::wire {

static_assert(std::endian::native == std::endian::little, "tenon: only little-endian machines are supported");

struct tag {
  std::uint32_t number;
  wire_type type;
  const char* start;

  /// Whether this record of a list is a run of its values, which have the type `plain`.
  [[nodiscard]] bool is_packed(wire_type plain) const {
    return type == wire_type::delimited && plain != wire_type::delimited;
  }
};

/// Counts the whole numbers in a packed run.
inline std::size_t count_numbers(std::string_view run, wire_type type) {
  if (type != wire_type::varint) return run.size() / (type == wire_type::fixed32 ? 4 : 8);
  std::size_t count = 0;
  for (const char byte : run) count += static_cast<unsigned char>(byte) < 0x80 ? 1 : 0;
  return count;
}

/// Reads `part`, which lies within the input `whole`. Errors give offsets from the start of `whole`.
class cursor {
 public:
  cursor(std::string_view part, const std::string_view& whole)
      : at_(part.data()), end_(part.data() + part.size()), whole_(&whole) {}

  [[nodiscard]] bool done() const { return at_ == end_; }
  [[nodiscard]] const char* position() const { return at_; }

  /// These two hand the reading to another function, in registers. A copy of the cursor would go through
  /// memory.
  [[nodiscard]] std::string_view rest() const { return {at_, end_}; }
  void skip_to(const char* position) { at_ = position; }

  /// The next byte, which must be there, and a step past it.
  [[nodiscard]] unsigned peek() const { return static_cast<unsigned char>(*at_); }
  void skip_byte() { ++at_; }

  [[noreturn]] TENON_HOT_INLINE void fail(errc code, const char* culprit, std::string_view message) const {
    fail_in_input(whole_, code, culprit, message);
  }

  TENON_HOT_INLINE std::uint64_t varint() {
    if (at_ != end_ && static_cast<unsigned char>(*at_) < 0x80) [[likely]]
      return static_cast<unsigned char>(*at_++);
    if (end_ - at_ >= 2 && static_cast<unsigned char>(at_[1]) < 0x80) {
      at_ += 2;
      return (static_cast<unsigned char>(at_[-2]) & 0x7fU) |
             std::uint64_t{static_cast<unsigned char>(at_[-1])} << 7U;
    }
    const auto [value, next] = long_varint(at_, end_, whole_);
    at_ = next;
    return value;
  }

  TENON_HOT_INLINE tag next_tag() {
    const char* start = at_;
    const std::uint64_t bits = varint();
    if (bits < 8 || bits > UINT32_MAX || (bits & 7U) > 5) fail(errc::syntax, start, "invalid field tag");
    return {static_cast<std::uint32_t>(bits >> 3U), static_cast<wire_type>(bits & 7U), start};
  }

  TENON_HOT_INLINE void expect(const tag& field, wire_type wanted) const {
    if (field.type != wanted) refuse_type(field.start, field.type, wanted, whole_);
  }

  /// Skips the next tag if it is that of the length-delimited field `number`, which must be below 16.
  TENON_HOT_INLINE bool accept_delimited(int number) {
    if (done() || *at_ != number * 8 + static_cast<int>(wire_type::delimited)) return false;
    ++at_;
    return true;
  }

  TENON_HOT_INLINE std::string_view delimited() {
    const char* start = at_;
    return take(varint(), start);
  }

  /// The bits of a varint or a fixed-width value.
  TENON_HOT_INLINE std::uint64_t number(wire_type type) {
    if (type == wire_type::varint) return varint();
    if (type == wire_type::fixed32) return fixed<std::uint32_t>();
    return fixed<std::uint64_t>();
  }

  /// The value of `field`, which must be a string or a message.
  TENON_HOT_INLINE std::string_view delimited(const tag& field) {
    expect(field, wire_type::delimited);
    return delimited();
  }

  /// The value of `field`, which must be a varint.
  TENON_HOT_INLINE std::int64_t integer(const tag& field) {
    expect(field, wire_type::varint);
    return static_cast<std::int64_t>(varint());
  }

  /// The bytes of the values of `type` in one record of a list: a packed run, or a single value.
  TENON_HOT_INLINE std::string_view numbers(const tag& field, wire_type type) {
    if (field.is_packed(type)) return delimited();
    expect(field, type);
    const char* start = at_;
    skip(field, 0);
    return {start, at_};
  }

  /// Skips the next tag if it is `field` again.
  TENON_HOT_INLINE bool accept_again(const tag& field) {
    const std::uint32_t bits = field.number << 3U | static_cast<std::uint32_t>(field.type);
    const char* next = at_;
    if (bits < 0x80 ? done() || static_cast<unsigned char>(*next++) != bits : take_varint(next, end_) != bits)
      return false;
    at_ = next;
    return true;
  }

  /// The values of `type` in the record `field`, and in the unpacked records of that field which follow at
  /// once.
  [[nodiscard]] TENON_HOT_INLINE std::size_t count_ahead(const tag& field, wire_type type) const {
    cursor ahead = *this;
    if (field.is_packed(type)) return count_numbers(ahead.delimited(), type);
    std::size_t count = 0;
    do {
      ahead.skip(field, 0);
      ++count;
    } while (ahead.accept_again(field));
    return count;
  }

  /// Skips the value of `field`, in which groups may nest `levels` deep.
  TENON_HOT_INLINE void skip(const tag& field, std::size_t levels) {
    if (field.type == wire_type::delimited) {
      delimited();
    } else if (field.type == wire_type::group_start || field.type == wire_type::group_end) {
      at_ = end_of_group(*this, field, levels);
    } else {
      number(field.type);
    }
  }

 private:
  // What is not inlined is static. If it took `this`, no cursor could stay in registers.

  [[noreturn]] TENON_COLD static void fail_in_input(const std::string_view* whole, errc code,
                                                    const char* culprit, std::string_view message) {
    throw error(code, {message, " at byte ", culprit - whole->data()});
  }

  [[noreturn]] TENON_COLD static void refuse_type(const char* start, wire_type found, wire_type wanted,
                                                  const std::string_view* whole) {
    fail_in_input(whole, errc::type_mismatch, start,
                  text_from({"expected ", name_of(wanted), ", found ", name_of(found)}));
  }

  [[noreturn]] TENON_COLD static void overrun(const char* start, const char* end,
                                              const std::string_view* whole) {
    if (end == whole->data() + whole->size())
      fail_in_input(whole, errc::truncated, start, "the data ends inside the value that starts");
    fail_in_input(whole, errc::syntax, start, "its message ends inside the value that starts");
  }

  struct varint_and_end {
    std::uint64_t value;
    const char* end;
  };

  TENON_NOINLINE static varint_and_end long_varint(const char* at, const char* end,
                                                   const std::string_view* whole) {
    if (const auto value = take_varint(at, end)) return {*value, at};
    if (static_cast<std::size_t>(end - at) < longest_varint) overrun(at, end, whole);
    fail_in_input(whole, errc::syntax, at, "varint of more than 10 bytes");
  }

  TENON_HOT_INLINE std::string_view take(std::uint64_t size, const char* start) {
    if (size > static_cast<std::uint64_t>(end_ - at_)) overrun(start, end_, whole_);
    at_ += size;
    return {at_ - size, static_cast<std::size_t>(size)};
  }

  template <class Bits>
  TENON_HOT_INLINE Bits fixed() {
    Bits bits;
    const std::string_view bytes = take(sizeof bits, at_);
    std::memcpy(&bits, bytes.data(), bytes.size());
    return bits;
  }

  /// Gives the end of the group whose content starts `rest`.
  TENON_NOINLINE static const char* end_of_group(cursor rest, tag group, std::size_t levels) {
    if (group.type == wire_type::group_end)
      rest.fail(errc::syntax, group.start, "end of a group that is not open");
    if (levels == 0) rest.fail(errc::limit, group.start, "groups are nested past limits.depth");
    while (!rest.done()) {
      const tag inner = rest.next_tag();
      if (inner.type == wire_type::group_end && inner.number == group.number) return rest.at_;
      rest.skip(inner, levels - 1);
    }
    overrun(group.start, rest.end_, rest.whole_);
  }

  const char* at_;
  const char* end_;
  const std::string_view* whole_;
};

}  // namespace tenon::detail::wire
