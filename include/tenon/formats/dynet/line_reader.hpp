#pragma once

#include <tenon/formats/dynet/numbers.hpp>
#include <tenon/io/byte_window.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Takes the words of one line of numbers in turn.
class dynet_line_reader {
 public:
  explicit dynet_line_reader(byte_window line) : line_(std::move(line)) {}

  /// Where it has got to in the file.
  [[nodiscard]] const char* position() const { return line_.rest().data(); }

  /// Moves to the start of the next word, and gives that. Empty at the end of the line.
  std::string_view next_word() {
    for (std::string_view text = whole_words(); !text.empty(); text = whole_words()) {
      const std::size_t before = text.size();
      const std::string_view word = dynet_numbers::next_word(text);
      line_.skip(before - text.size());
      if (!word.empty()) return word;
    }
    return {};
  }

  void skip_words(std::size_t count) {
    for (; count != 0; --count) line_.skip(next_word().size());
  }

  /// False if it stops early, at the end of the line or at a word that is not a float.
  [[nodiscard]] bool read(std::span<float> values) {
    while (!values.empty()) {
      std::string_view text = whole_words();
      const std::size_t before = text.size();
      values = values.subspan(dynet_numbers::read(text, values));
      line_.skip(before - text.size());
      if (!text.empty() || line_.rest().empty()) break;
    }
    return values.empty();
  }

 private:
  /// The text ahead, without a last word that may go on. It is empty only at the end of the line.
  std::string_view whole_words() {
    std::string_view text = line_.ahead();
    for (; text.size() < line_.rest().size(); text = line_.ahead(2 * text.size())) {
      std::string_view words = text;
      while (!words.empty() && !dynet_numbers::is_blank(words.back())) words.remove_suffix(1);
      if (!words.empty()) return words;
    }
    return text;
  }

  byte_window line_;
};

}  // namespace tenon::detail
