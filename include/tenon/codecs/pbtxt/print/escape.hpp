#pragma once

// Spelling bytes inside a quoted string, as libprotobuf does.

#include <tenon/base/compiler.hpp>
#include <tenon/base/vectors.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tenon::detail::pbtxt {

/// `\377` is the longest spelling of a byte.
inline constexpr std::size_t longest_escape = 4;

/// These bytes are written as a backslash and the letter at the same index.
inline constexpr std::string_view lettered_bytes = "\n\r\t\"'\\";
inline constexpr std::string_view escape_letters = R"(nrt"'\)";

struct escape {
  std::array<char, longest_escape> text;
  std::uint32_t size;
};

inline constexpr auto escapes = [] {
  std::array<escape, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    const auto c = static_cast<char>(byte);
    const auto octal = [&](unsigned shift) { return static_cast<char>('0' + (byte >> shift & 7U)); };
    if (const std::size_t index = lettered_bytes.find(c); index != std::string_view::npos) {
      table[byte] = {{'\\', escape_letters[index]}, 2};
    } else if (c >= ' ' && c <= '~') {
      table[byte] = {{c}, 1};
    } else {
      table[byte] = {{'\\', octal(6), octal(3), octal(0)}, 4};
    }
  }
  return table;
}();

/// Gives the end of the output. `out` needs space for `longest_escape` times the bytes, even if they take
/// less.
inline char* escape_plain(std::string_view bytes, char* out) {
  for (const char c : bytes) {
    const escape spelled = escapes[static_cast<unsigned char>(c)];
    std::memcpy(out, spelled.text.data(), spelled.text.size());
    out += spelled.size;
  }
  return out;
}

#ifdef TENON_VECTORS

/// Marks the bytes that do not stand for themselves.
inline byte_vector needs_escape(byte_vector bytes) {
  return ~within(bytes, ' ', '~') | (bytes == '"') | (bytes == '\'') | (bytes == '\\');
}

// The vector path first gives every byte a cell of four characters: a backslash, then the byte itself or its
// letter or its first octal digit, then its other two octal digits. One shuffle then drops the characters
// that four neighbouring cells do not need.
namespace escape_cells {

/// Two bits that say how a byte is spelled. `lettered` wins if `printable` is set too.
enum spelling : std::uint8_t { octal = 0, printable = 1, lettered = 2 };

/// For the spellings of four cells, the first in the lowest bits: which characters stay, and how many.
struct packings {
  alignas(16) std::int8_t picks[256][16];
  std::size_t sizes[256];
};

inline constexpr packings packing = [] {
  packings table{};
  for (unsigned spellings = 0; spellings < 256; ++spellings) {
    for (unsigned cell = 0; cell < 4; ++cell) {
      const unsigned kind = spellings >> (2 * cell) & 3U;
      for (unsigned kept = kind == printable ? 1 : 0; kept < (kind == octal ? 4U : 2U); ++kept) {
        table.picks[spellings][table.sizes[spellings]++] = static_cast<std::int8_t>(4 * cell + kept);
      }
    }
  }
  return table;
}();

/// The lettered bytes differ in their low four bits, so those bits can index a table of sixteen.
constexpr std::array<char, 16> by_low_bits(std::string_view entries) {
  std::array<char, 16> table{1};  // A 0 in the first place would match the byte 0.
  for (std::size_t i = 0; i < entries.size(); ++i) {
    table[static_cast<unsigned char>(lettered_bytes[i]) % table.size()] = entries[i];
  }
  return table;
}

inline constexpr auto bytes_by_low_bits = by_low_bits(lettered_bytes);
inline constexpr auto letters_by_low_bits = by_low_bits(escape_letters);

/// Eight bytes of `a` from `First` on, each followed by that of `b`.
template <int First>
inline byte_vector paired(byte_vector a, byte_vector b) {
  return TENON_SHUFFLE(a, b, First, First + 16, First + 1, First + 17, First + 2, First + 18, First + 3,
                       First + 19, First + 4, First + 20, First + 5, First + 21, First + 6, First + 22,
                       First + 7, First + 23);
}

using pairs = vector_of<std::uint16_t>;

TENON_FAST_VECTORS inline char* put_four(pairs cells, std::uint32_t spellings, char* out) {
  store_vector(out, picked_bytes(reinterpret_cast<byte_vector>(cells), vector_at(packing.picks[spellings])));
  return out + packing.sizes[spellings];
}

/// Writes the bytes from `First` on, given the characters that follow the backslash in their cells.
template <int First>
TENON_FAST_VECTORS inline char* put_eight(byte_vector second, byte_vector third, byte_vector fourth,
                                          vector_of<std::uint32_t> spellings, char* out) {
  const auto heads = reinterpret_cast<pairs>(paired<First>(byte_vector{} + '\\', second));
  const auto tails = reinterpret_cast<pairs>(paired<First>(third, fourth));
  out = put_four(TENON_SHUFFLE(heads, tails, 0, 8, 1, 9, 2, 10, 3, 11), spellings[First / 4], out);
  return put_four(TENON_SHUFFLE(heads, tails, 4, 12, 5, 13, 6, 14, 7, 15), spellings[First / 4 + 1], out);
}

inline byte_vector octal_digits(byte_vector bytes, int shift) {
  return reinterpret_cast<byte_vector>((reinterpret_cast<vector_of<std::uint8_t>>(bytes) >> shift & 7) | '0');
}

}  // namespace escape_cells

/// The same as `escape_plain`, where `has_fast_vectors()`. Meanwhile it fetches the memory that lies `ahead`
/// bytes after the output, since a tensor's text is far larger than the cache.
TENON_FLATTEN TENON_FAST_VECTORS inline char* escape_vectors(std::string_view bytes, char* out,
                                                             std::size_t ahead) {
  namespace cells = escape_cells;
  // Multiplying by this moves the low two bits of a word's four bytes together into its top byte.
  constexpr std::uint32_t gather = 1U << 24U | 1U << 18U | 1U << 12U | 1U << 6U;

  for (; bytes.size() >= 16; bytes.remove_prefix(16)) {
    prefetch_to_write(out + ahead);
    const byte_vector next = vector_at(bytes.data());
    const byte_vector printable = within(next, ' ', '~');
    const byte_vector lettered = picked_bytes(vector_at(cells::bytes_by_low_bits.data()), next & 15) == next;
    const byte_vector letters = picked_bytes(vector_at(cells::letters_by_low_bits.data()), next & 15);

    const byte_vector second = lettered ? letters : (printable ? next : cells::octal_digits(next, 6));
    const byte_vector third = cells::octal_digits(next, 3);
    const byte_vector fourth = cells::octal_digits(next, 0);
    const byte_vector kinds =
        (printable & std::int8_t{cells::printable}) | (lettered & std::int8_t{cells::lettered});
    const auto spellings = reinterpret_cast<vector_of<std::uint32_t>>(kinds) * gather >> 24U;

    out = cells::put_eight<0>(second, third, fourth, spellings, out);
    out = cells::put_eight<8>(second, third, fourth, spellings, out);
  }
  return escape_plain(bytes, out);
}

#else

inline char* escape_vectors(std::string_view bytes, char* out, std::size_t /*ahead*/) {
  return escape_plain(bytes, out);
}

#endif

}  // namespace tenon::detail::pbtxt
