// Each shortcut of the reader and the printer, beside the plain rule that it stands for.

#include <tenon/codecs/pbtxt/print/escape.hpp>
#include <tenon/codecs/pbtxt/print/text_writer.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>
#include <tenon/pbtxt.hpp>

#include <cstddef>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "support/testing.hpp"

namespace shortcuts {
namespace {

namespace engine = tenon::detail::pbtxt;

/// Whether `holds(text)` for each byte at each place of a run of `filler`, with and without more text after
/// it.
template <class Property>
bool holds_for_each_byte(std::string_view start, char filler, Property holds) {
  for (std::size_t place = 0; place < 35; ++place) {
    for (int byte = 0; byte < 256; ++byte) {
      for (const std::size_t rest : {0U, 18U}) {
        const std::string text = std::string(start) + std::string(place, filler) + static_cast<char>(byte) +
                                 std::string(rest, filler);
        // A vector has no terminator, so a sanitizer sees any read past the end.
        const std::vector<char> exact(text.begin(), text.end());
        if (holds(exact.data(), exact.data() + exact.size())) continue;
        MESSAGE("byte ", byte, " at ", place, " before ", rest);
        return false;
      }
    }
  }
  return true;
}

std::string escaped_plainly(std::string_view bytes) {
  std::string text(engine::longest_escape * bytes.size(), ' ');
  text.resize(static_cast<std::size_t>(engine::escape_plain(bytes, text.data()) - text.data()));
  return '"' + text + '"';
}

std::string escaped_quickly(std::string_view bytes) {
  engine::text_writer out;
  out.put_quoted(bytes);
  return out.take();
}

struct leaf {
  int size = 0;
};

struct part {
  int size = 0;
  int size_hint = 0;
  std::map<std::string, leaf> parts;
};

struct cell {
  int size = 0;
  int size_hint = 0;
  std::map<std::string, part> parts;
};

std::string reprinted(std::string_view text) {
  return tenon::pbtxt::to_string(tenon::pbtxt::parse<cell>(text));
}

std::string refusal_of(std::string_view text) {
  return testing::message_of([&] { return tenon::pbtxt::parse<cell>(text); });
}

}  // namespace

TEST_CASE("digits and blanks end where the plain rules say") {
  CHECK(holds_for_each_byte("", '7', [](const char* at, const char* end) {
    return engine::skip_digits(at, end) == engine::skip(engine::digit, at, end);
  }));
  for (const std::string_view start : {"", "\n"}) {
    CHECK(holds_for_each_byte(start, ' ', [](const char* at, const char* end) {
      return engine::skip_blanks(at, end) == engine::skip_any_blanks(at, end);
    }));
  }
}

TEST_CASE("a string is plain only if it closes before any escape, control byte or byte beyond ASCII") {
  CHECK(holds_for_each_byte("\"", 'a', [](const char* at, const char* end) {
    const std::string text = std::string(at, end) + '"' + std::string(16, ' ');
    const char* stop = text.data() + 1;
    while (*stop != '"' && *stop != '\\' && static_cast<signed char>(*stop) >= ' ') ++stop;
    return engine::scan_plain_string<'"'>(text.data(), text.data() + text.size()) ==
           (*stop == '"' ? stop : nullptr);
  }));
}

TEST_CASE("a string prints as it would byte by byte") {
  CHECK(holds_for_each_byte("", 'a', [](const char* at, const char* end) {
    return escaped_quickly(engine::between(at, end)) == escaped_plainly(engine::between(at, end));
  }));
  // Every mix of spellings among neighbouring bytes, and lengths around those of a vector and a block.
  std::mt19937 random(4);
  for (const std::size_t size : {0U, 15U, 16U, 17U, 1023U, 1024U, 1025U, 20'000U}) {
    std::string bytes;
    while (bytes.size() < size)
      bytes += random() % 3 == 0 ? "\n\r\t\"'\\"[random() % 6] : static_cast<char>(random());
    CHECK(escaped_quickly(bytes) == escaped_plainly(bytes));
    CHECK(escaped_quickly(std::string(size, '~')) == '"' + std::string(size, '~') + '"');
  }
}

TEST_CASE("a name is not taken for the expected one that it starts with") {
  CHECK(reprinted("size_hint: 2 size: 1") == "size: 1\nsize_hint: 2\n");
  CHECK(testing::contains(refusal_of("size2: 1000"), "unknown field \"size2\""));
  CHECK(testing::contains(refusal_of("size_hunt: 1"), "unknown field \"size_hunt\""));
  CHECK(testing::contains(refusal_of("size_hinx: 1"), "unknown field \"size_hinx\""));
  CHECK(testing::contains(refusal_of("size_hints: 1"), "unknown field \"size_hints\""));
  CHECK(testing::contains(refusal_of("size"), "found the end of the text"));
  CHECK(testing::contains(refusal_of("size_hint"), "found the end of the text"));
}

TEST_CASE("a map entry means the same whether or not its key comes first") {
  const std::string a = "parts {\n  key: \"a\"\n  value {\n    size: 1\n  }\n}\n";
  CHECK(reprinted("parts { key: 'a' value { size: 1 } }") == a);
  CHECK(reprinted("parts { value { size: 1 } key: 'a' }") == a);
  CHECK(reprinted("parts { key: '' value { size: 1 } key: 'a' }") == a);
  CHECK(reprinted("parts { key: 'a' value { size_hint: 2 } } parts { key: 'a' value { size: 1 } }") == a);
  CHECK(testing::contains(refusal_of("parts { key: 'a' value {} key: 'b' }"), "parts[0].key: given twice"));
  CHECK(testing::contains(refusal_of("parts { key: 'a' value {} value {} }"), "parts[0].value: given twice"));
}

TEST_CASE("a map entry inherits nothing from the one before") {
  const cell read = tenon::pbtxt::parse<cell>(
      "parts { key: 'a' value { size: 1 parts { key: 'inner' value { size: 2 } } } }"
      "parts { value { size: 3 } } parts { key: 'b' value { size: 4 } } parts { key: 'c' }");
  REQUIRE(read.parts.size() == 4);
  CHECK(read.parts.at("a").parts.at("inner").size == 2);
  CHECK(read.parts.at("").size == 3);
  CHECK(read.parts.at("b").size == 4);
  CHECK(read.parts.at("c").size == 0);
}

TEST_CASE("indentation is two spaces a level at any depth") {
  engine::text_writer out;
  std::string expected;
  for (std::size_t depth = 0; depth < 20; ++depth) {
    out.open("m");
    expected += std::string(2 * depth, ' ') + "m {\n";
  }
  CHECK(out.take() == expected);
}

}  // namespace shortcuts
