#include <tenon/base/name_table.hpp>
#include <tenon/params/index/byte_range.hpp>

#include <doctest/doctest.h>

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

using tenon::detail::name_table;

TEST_CASE("byte ranges sort by offset, then size, then entry") {
  std::vector<tenon::detail::byte_range> ranges{
      {8, 4, 0}, {0, 8, 1}, {8, 0, 3}, {8, 0, 2}, {1ULL << 40U, 1, 4}};
  sort_ranges(ranges);
  std::string entries;
  for (const auto& range : ranges) entries += std::to_string(range.entry);
  CHECK(entries == "12304");
}

TEST_CASE("a name table numbers names by their first mention") {
  std::vector<std::string> texts(1000);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = std::to_string(i % 600);
  const auto text_at = [&](std::size_t i) -> std::string_view { return texts[i]; };
  name_table names;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    REQUIRE(names.find(texts[i], text_at) == (i < 600 ? name_table::absent : i - 600));
    REQUIRE(names.add(texts[i], text_at) == i % 600);
  }
}

TEST_CASE("every byte of a name, and its length, goes into its hash") {
  const tenon::detail::name_hash hash;
  std::set<std::uint32_t> hashes;
  std::size_t count = 0;
  for (std::size_t size = 0; size <= 50; ++size) {
    for (std::size_t changed = 0; changed <= size; ++changed, ++count) {
      std::string name(size, '\0');
      if (changed < size) name[changed] = 'x';
      hashes.insert(hash(name));
    }
  }
  CHECK(hashes.size() + 3 >= count);  // Chance alone makes one pair collide in about 5,000 runs.
}

TEST_CASE("names that collide under libstdc++'s hash, whatever its seed, are told apart by their hashes") {
  // MurmurHash scrambles each word on its own, reversibly. Flipping the top bit of two scrambled words in a
  // row leaves its state as it was, so each pair of words can be spelt in two ways.
  constexpr std::uint64_t factor = 0xC6A4A7935BD1E995;
  constexpr std::uint64_t inverse = 0x5F7A0EA7E59B19BD;
  static_assert(factor * inverse == 1);
  constexpr std::uint64_t top = std::uint64_t{1} << 63U;
  constexpr std::uint64_t twin_of_zero = (top ^ top >> 47U) * inverse;
  constexpr unsigned pairs = 12;

  std::vector<std::string> texts;
  for (unsigned choice = 0; choice < 1U << pairs; ++choice) {
    std::vector<std::uint64_t> words;
    for (unsigned pair = 0; pair < pairs; ++pair)
      words.insert(words.end(), 2, (choice >> pair & 1U) * twin_of_zero);
    texts.emplace_back(reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint64_t));
  }
#if defined(__GLIBCXX__) && SIZE_MAX > UINT32_MAX
  REQUIRE(std::hash<std::string>()(texts.front()) == std::hash<std::string>()(texts.back()));
#endif

  std::size_t comparisons = 0;
  name_table names;
  for (const std::string& text : texts) {
    REQUIRE_FALSE(names.is_repeat(text, [&](std::size_t i) -> std::string_view {
      ++comparisons;
      return texts[i];
    }));
  }
  CHECK(comparisons < 10);
}
