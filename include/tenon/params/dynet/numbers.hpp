#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/params/dynet/numbers_avx2.hpp>
#include <tenon/params/dynet/numbers_plain.hpp>
#include <tenon/params/dynet/numbers_scalar.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

namespace tenon::detail::dynet_numbers {

/// A pair of fast paths. Each converts numbers until it meets an unusual one, and returns how many it did.
struct codec {
  std::size_t (*read)(const char* text, std::span<float> values);
  std::size_t (*write)(std::span<const float> values, char* text);
};

inline constexpr codec scalar_codec{read_scalar, write_scalar};

inline codec fastest_codec() {
#ifdef TENON_AVX2
  if (has_fast_vectors()) return {read_avx2, write_avx2};
#endif
  return scalar_codec;
}

constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

/// Drops the blanks that `text` starts with, and gives the word that it then starts with.
inline std::string_view next_word(std::string_view& text) {
  text = {std::ranges::find_if_not(text, is_blank), text.end()};
  return {text.begin(), std::ranges::find_if(text, is_blank)};
}

/// Takes numbers off the front of `line` until `values` is full, and returns their count. If it stops early,
/// `line` is empty or starts with a word that is not a float.
inline std::size_t read(std::string_view& line, std::span<float> values, codec fast = fastest_codec()) {
  std::size_t done = 0;
  while (done < values.size()) {
    const char* const text = line.data();
    const std::size_t run =
        fast.read(text, values.subspan(done, std::min(values.size() - done, line.size() / width)));
    line.remove_prefix(run * width);
    done += run;
    if (run != 0) continue;
    const std::string_view word = next_word(line);
    const auto bits = read_plain(word);
    if (!bits) break;
    values[done++] = std::bit_cast<float>(*bits);
    line.remove_prefix(std::min(word.size() + 1, line.size()));
  }
  return done;
}

/// Writes each value and a space to `text`, which has room for `width` bytes each. Gives the end.
inline char* write(std::span<const float> values, char* text, codec fast = fastest_codec()) {
  while (!values.empty()) {
    const std::size_t run = fast.write(values, text);
    text = run != 0 ? text + run * width : write_plain(std::bit_cast<std::uint32_t>(values.front()), text);
    values = values.subspan(std::max(run, std::size_t{1}));
  }
  return text;
}

}  // namespace tenon::detail::dynet_numbers
