#include <tenon/codecs/config/key_order.hpp>
#include <tenon/json.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <variant>
#include <vector>

#include "support/testing.hpp"

namespace direct_json {

struct model {
  std::string type = "none";
  std::map<std::string, std::uint8_t> vocab{{"preset", 1}};
  std::vector<std::array<std::string, 2>> merges;
  std::optional<int> unk_id = 7;
  std::vector<bool> flags;
  std::variant<double, std::string> dropout;
  std::map<std::string, model> parts;
  bool operator==(const model&) const = default;
};

const std::string sample = R"({"type": "BPE", "vocab": {"b": 1, "a\n": 20, "\u0061": 0, "é": 255, "c": -0},
    "merges": [["a", "▁b"], ["", "a token of more than 16 bytes"]], "unkId": null, "flags": [true], "dropout": 1e-1,
    "parts": {"p": {"unk_id": 12, "type": "\"", "flags": false}, "q": {}}})";

/// Gives whether the fast path took the text. If it did, the general one must agree.
bool check_both_ways(const std::string& text, const tenon::json::read_options& options) {
  model direct;
  const auto& type = *tenon::detail::schema_of<tenon::detail::config_reading, model>();
  if (!tenon::detail::read_json_directly(text, type, &direct, options)) return false;
  CAPTURE(text);
  REQUIRE((tenon::from_config<model>(tenon::json::parse(text, options), options) == direct));
  return true;
}

TEST_CASE("what JSON's fast path reads, the general reader reads alike") {
  REQUIRE(check_both_ways(sample, {}));
  constexpr std::string_view letters = "{}[]\",:0129.e- \n\\abpq\xC3";
  std::mt19937 random(1);
  int taken = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string text = sample;
    const std::size_t at = random() % text.size();
    text.replace(at, random() % 2, random() % 2, letters[random() % letters.size()]);
    taken +=
        check_both_ways(text, {.unknown = round % 2 == 0 ? tenon::unknown::error : tenon::unknown::ignore});
  }
  CHECK(taken > 300);
}

TEST_CASE("JSON's fast path takes nothing that the general reader refuses") {
  for (const char* text :
       {R"({"type": "a", "type": "b"})", R"({"unk_id": 1, "unkId": 2})", R"({"x": 1, "x": 1})",
        R"({"vocab": {"a": 1, "\u0061": 2}})", R"({"vocab": {"a": 256}})", R"({"type": null})",
        R"({"merges": [["a"]]})", R"({"merges": [["a", "b", "c"]]})", R"({"x": 1e999})", "{} {}"})
    CHECK(!check_both_ways(text, {.unknown = tenon::unknown::ignore}));
  CHECK(!check_both_ways(sample, {.limits = {.depth = 2}}));
  CHECK(!check_both_ways(R"({"vocab": {"a": 1, "b": 2}})", {.limits = {.keys = 1}}));
  CHECK(check_both_ways(R"({"type": null})", {.nulls = tenon::json::nulls::keep_default}));
}

TEST_CASE("a token reads alike at the end of a text, and before enough text for vector code") {
  const auto outcome = [](const std::string& text) {
    try {
      return tenon::json::parse(text).dump();
    } catch (const tenon::error& failure) {
      return std::string(failure.what());
    }
  };
  for (const char* token :
       {"\"\"", "\"é▁\"", "\"a\xC3\"", "\"\x7F\\n\"", "\"a\tb\"", "\n\t 1", " \n  \"\xFF\""})
    CHECK(outcome(token) == outcome(token + std::string(40, ' ')));
}

TEST_CASE("a long list keeps every item") {
  std::string text = "[0";
  for (int i = 1; i < 40'000; ++i) text += ',' + std::to_string(i);
  const auto numbers = tenon::json::parse<std::vector<int>>(text + ']');
  CHECK((numbers.size() == 40'000 && numbers.back() == 39'999 && std::ranges::is_sorted(numbers)));
}

TEST_CASE("keys are sorted as strings are") {
  std::mt19937 random(1);
  std::vector<std::string> keys(3000);
  std::vector<tenon::detail::key_start> starts;
  for (std::string& key : keys) {
    key.assign(random() % 10, 'a');
    for (auto left = random() % 7; left > 0; --left) key += "ab\xE2"[random() % 3];
    starts.push_back(
        tenon::detail::key_start::of({(key + std::string(16, 'z')).data(), key.size()}, starts.size(), 16));
  }
  tenon::detail::sort_keys(starts);
  std::vector<std::string> sorted;
  sorted.reserve(starts.size());
  for (const auto& start : starts) sorted.push_back(keys[start.position]);
  std::sort(keys.begin(), keys.end());
  CHECK((sorted == keys));
}

}  // namespace direct_json
