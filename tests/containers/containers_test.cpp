// The maps, the sort and the owner that the readers share.

#include <tenon/base/hashed_names.hpp>
#include <tenon/base/new_shared.hpp>
#include <tenon/params/byte_range.hpp>
#include <tenon/params/ordered_names.hpp>

#include <doctest/doctest.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <random>
#include <string>
#include <vector>

using tenon::detail::hashed_names;

TEST_CASE("new_shared destroys its object with the last owner") {
  const auto inner = std::make_shared<int>();
  std::shared_ptr<const void> owner = tenon::detail::new_shared<const std::shared_ptr<int>>(inner);
  CHECK(inner.use_count() == 2);
  owner.reset();
  CHECK(inner.use_count() == 1);
}

TEST_CASE("byte ranges sort by offset, then size, then entry") {
  std::vector<tenon::detail::byte_range> ranges{
      {8, 4, 0}, {0, 8, 1}, {8, 0, 3}, {8, 0, 2}, {1ULL << 40U, 1, 4}};
  sort_ranges(ranges);
  std::string entries;
  for (const auto& range : ranges) entries += std::to_string(range.entry);
  CHECK(entries == "12304");
}

TEST_CASE("hashed_names numbers names by their first mention") {
  std::vector<std::string> texts(1000);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] = std::to_string(i % 600);
  hashed_names names;
  for (std::size_t i = 0; i < texts.size(); ++i) {
    REQUIRE(names.find(texts[i]) == (i < 600 ? hashed_names::absent : i - 600));
    REQUIRE(names.add(texts[i]) == i % 600);
  }
}

TEST_CASE("ordered_names holds what a std::map does after the same steps") {
  std::mt19937 random(3);
  tenon::detail::ordered_names names;
  std::map<std::string, std::size_t> plain;
  for (std::size_t step = 0; step < 500; ++step) {
    const std::string name = std::to_string(random() % 30);
    if (step % 3 == 0) {
      names.erase(name);
      plain.erase(name);
    } else {
      REQUIRE(names.add_new(name, step) == plain.emplace(name, step).second);
    }
    REQUIRE(std::equal(names.begin(), names.end(), plain.begin(), plain.end()));
  }
}
