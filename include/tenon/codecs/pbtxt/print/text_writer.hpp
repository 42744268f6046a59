#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>
#include <tenon/codecs/pbtxt/print/escape.hpp>

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::pbtxt {

/// Under this name `unknown_fields` keeps text.
inline constexpr const char* format_name = "pbtxt";

/// Copies `text` and gives the end of the copy. Most names and values are too short to be worth a call, so
/// they go as two pieces that may overlap.
TENON_ALWAYS_INLINE inline char* copy_text(std::string_view text, char* out) {
  const char* const from = text.data();
  const std::size_t size = text.size();
  if (size < 4) {
    if (size == 0) return out;
    out[0] = from[0];
    out[size / 2] = from[size / 2];
    out[size - 1] = from[size - 1];
  } else if (size < 8) {
    std::memcpy(out, from, 4);
    std::memcpy(out + size - 4, from + size - 4, 4);
  } else if (size <= 16) {
    std::memcpy(out, from, 8);
    std::memcpy(out + size - 8, from + size - 8, 8);
  } else {
    std::memcpy(out, from, size);
  }
  return out + size;
}

/// Copies `bytes`, and gives whether that is their spelling. `out` needs space for at least 16.
inline bool copy_if_plain(std::string_view bytes, char* out) {
#ifdef TENON_VECTORS
  if (bytes.size() < 16) {
    copy_text(bytes, out);
    const marked_bytes escaped(needs_escape(vector_at(out)));
    return !escaped.any() || escaped.first() >= bytes.size();
  }
  const std::size_t last = bytes.size() - 16;
  byte_vector escaped = needs_escape(vector_at(bytes.data() + last));
  store_vector(out + last, vector_at(bytes.data() + last));
  for (std::size_t i = 0; i < last; i += 16) {
    const byte_vector next = vector_at(bytes.data() + i);
    store_vector(out + i, next);
    escaped |= needs_escape(next);
  }
  return !marked_bytes(escaped).any();
#else
  copy_text(bytes, out);
  return std::all_of(bytes.begin(), bytes.end(), [](unsigned char c) { return escapes[c].size == 1; });
#endif
}

/// Lays text out as libprotobuf does: one value a line, two spaces a level.
class text_writer {
 public:
  void open(std::string_view name) {
    done(copy_text(" {\n", copy_text(name, start_line(name.size() + 3))));
    ++depth_;
  }

  void close() {
    --depth_;
    done(copy_text("}\n", start_line(2)));
  }

  /// A value and `end_line` follow.
  void start_value(std::string_view name) {
    done(copy_text(": ", copy_text(name, start_line(name.size() + 2))));
  }

  void end_line() { done(copy_text("\n", space_for(1))); }

  void line(std::string_view name, std::string_view value) {
    start_value(name);
    put(value);
    end_line();
  }

  void put(std::string_view text) { done(copy_text(text, space_for(text.size()))); }

  void put_quoted(std::string_view bytes) {
    if (bytes.size() <= block) {
      char* const out = space_for(1 + bytes.size() + 16);
      if (copy_if_plain(bytes, out + 1)) {
        out[0] = out[bytes.size() + 1] = '"';
        return done(out + bytes.size() + 2);
      }
    }
    put_escaped(bytes);
  }

  /// Whole lines of another writer, at this one's depth.
  void put_lines(std::string_view lines) {
    while (!lines.empty()) {
      const std::size_t length = lines.find('\n') + 1;
      done(copy_text(lines.substr(0, length), start_line(length)));
      lines.remove_prefix(length);
    }
  }

  /// Space for `size` more bytes; `done` takes the end of those that were used.
  char* space_for(std::size_t size) {
    if (text_.size() - size_ < size) grow(size);
    return text_.data() + size_;
  }
  void done(const char* end) { size_ = static_cast<std::size_t>(end - text_.data()); }

  /// Says that the text will be about `times` as long as it is. Reserving that spares most of the copying as
  /// it grows. It counts only at the top level, where one list is most of the text.
  void expect_growth(std::size_t times) {
    if (depth_ == 0 && times > 1) text_.reserve(size_ * (times + 2));
  }

  /// Gives the text, and starts anew.
  std::string take() {
    text_.resize(std::exchange(size_, 0));
    return std::exchange(text_, {});
  }

 private:
  /// A long string is escaped in parts of this many bytes, so that little space is asked for in vain.
  static constexpr std::size_t block = 1024;
  static constexpr std::size_t growth_step = 4096;

  /// Indents, and gives space for `size` bytes after that.
  TENON_ALWAYS_INLINE char* start_line(std::size_t size) {
    const std::size_t indent = 2 * depth_;
    constexpr std::size_t usual = 16;  // A constant count makes one store.
    char* const out = space_for(indent + size + usual);
    std::memset(out, ' ', usual);
    if (indent > usual) std::memset(out, ' ', indent);
    return out + indent;
  }

  TENON_NOINLINE void put_escaped(std::string_view bytes) {
    const bool vectors = has_fast_vectors();
    put("\"");
    for (std::size_t first = 0; first < bytes.size(); first += block) {
      const std::string_view part = bytes.substr(first, block);
      char* const out = space_for(longest_escape * part.size());
      // Far enough ahead to lie past what the next `grow` clears, but within the allocation.
      const std::size_t ahead = std::min(3 * growth_step, text_.capacity() - text_.size());
      done(vectors ? escape_vectors(part, out, ahead) : escape_plain(part, out));
    }
    put("\"");
  }

  /// The capacity doubles, but the size follows in steps, so that no page is touched before it is needed.
  TENON_NOINLINE void grow(std::size_t size) {
    text_.resize(size_ + size + std::min(size_ + 64, growth_step));
  }

  std::string text_;
  std::size_t size_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace tenon::detail::pbtxt
