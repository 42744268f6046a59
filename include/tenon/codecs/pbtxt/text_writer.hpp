#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::pbtxt {

/// Under this name `unknown_fields` keeps text.
inline constexpr std::string_view format_name = "pbtxt";

struct escape {
  std::array<char, 4> text;
  std::uint32_t size;
};

inline constexpr auto escapes = [] {
  constexpr std::string_view special = "\n\r\t\"'\\";
  constexpr std::string_view letters = R"(nrt"'\)";
  std::array<escape, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    const auto octal = [&](unsigned shift) { return static_cast<char>('0' + (byte >> shift & 7U)); };
    if (const std::size_t index = special.find(c); index != std::string_view::npos) {
      table[byte] = {{'\\', letters[index]}, 2};
    } else if (c >= ' ' && c <= '~') {
      table[byte] = {{c}, 1};
    } else {
      table[byte] = {{'\\', octal(6), octal(3), octal(0)}, 4};
    }
  }
  return table;
}();

/// Lays text out as libprotobuf does: one value a line, two spaces a level.
class text_writer {
 public:
  void open(std::string_view name) {
    start_line(name);
    put(" {\n");
    ++depth_;
  }

  void close() {
    --depth_;
    start_line("}\n");
  }

  /// A value and `end_line` follow.
  void start_value(std::string_view name) {
    start_line(name);
    put(": ");
  }

  void end_line() { put("\n"); }

  void line(std::string_view name, std::string_view value) {
    start_value(name);
    put(value);
    end_line();
  }

  void put(std::string_view text) { done(std::copy(text.begin(), text.end(), room(text.size()))); }

  void put_quoted(std::string_view bytes) {
    constexpr std::size_t block = 4096;
    put("\"");
    for (std::size_t first = 0; first < bytes.size(); first += block) {
      const std::string_view part = bytes.substr(first, block);
      char* out = room(4 * part.size());
      for (const char c : part) {
        const escape spelled = escapes[static_cast<unsigned char>(c)];
        std::memcpy(out, spelled.text.data(), spelled.text.size());
        out += spelled.size;
      }
      done(out);
    }
    put("\"");
  }

  /// Whole lines of another writer, at this one's depth.
  void put_lines(std::string_view lines) {
    while (!lines.empty()) {
      const std::size_t length = lines.find('\n') + 1;
      start_line(lines.substr(0, length));
      lines.remove_prefix(length);
    }
  }

  /// Space for `size` more bytes; `done` takes the end of those that were used.
  char* room(std::size_t size) {
    if (text_.size() - size_ < size) grow(size);
    return text_.data() + size_;
  }
  void done(const char* end) { size_ = static_cast<std::size_t>(end - text_.data()); }

  /// At the top level, reserves for about `times` the text so far, which spares most of the copying as it
  /// grows.
  void expect_growth(std::size_t times) {
    if (depth_ == 0 && times > 1) text_.reserve(size_ * (times + 2));
  }

  /// Gives the text, and starts anew.
  std::string take() {
    text_.resize(std::exchange(size_, 0));
    return std::exchange(text_, {});
  }

 private:
  void start_line(std::string_view text) {
    done(std::copy(text.begin(), text.end(), std::fill_n(room(2 * depth_ + text.size()), 2 * depth_, ' ')));
  }

  /// The capacity doubles, but the size follows in steps, so that no page is touched before it is needed.
  void grow(std::size_t size) { text_.resize(size_ + size + std::min<std::size_t>(size_ + 64, 16384)); }

  std::string text_;
  std::size_t size_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace tenon::detail::pbtxt
