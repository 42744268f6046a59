// A tokenizer.json beside nlohmann's parser, and how converting keys grows with their number.

#include <tenon/config.hpp>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <string>
#include <vector>

#include "../support/timing.hpp"

namespace {

struct tokenizer {
  struct byte_pairs {
    std::string type;
    std::map<std::string, int> vocab;
    std::vector<std::array<std::string, 2>> merges;
  };
  std::string version;
  byte_pairs model;
};

/// Each token joins two earlier ones, as in byte-pair encoding. A third of them start a word, with "▁".
tenon::config made_up_tokenizer(std::size_t count, bool with_merges) {
  std::mt19937 random(1);
  std::vector<std::string> tokens;
  for (char letter = 'a'; letter <= 'z'; ++letter)
    tokens.insert(tokens.end(), {{letter}, {letter}, "▁" + std::string{letter}});
  std::set<std::string> known;
  tenon::config model{
      {"type", "BPE"}, {"vocab", tenon::config::object()}, {"merges", tenon::config::array()}};
  auto& vocab = model["vocab"].get_ref<tenon::config::object_t&>();
  while (vocab.size() < count) {
    const std::array pair{tokens[random() % tokens.size()], tokens[random() % tokens.size()]};
    const std::string token = pair[0] + pair[1];
    if (token.size() > 14 || pair[1].starts_with("▁") || !known.insert(token).second) continue;
    if (tokens.size() < 5000) tokens.push_back(token);
    vocab.emplace_back(token, vocab.size());
    if (with_merges) model["merges"].push_back(tenon::config::array({pair[0], pair[1]}));
  }
  return {{"version", "1.0"}, {"model", std::move(model)}};
}

void require(bool holds) {
  if (holds) return;
  std::puts("the results differ");
  std::abort();
}

void compare_parsers(std::size_t tokens, bool with_merges) {
  const std::string text = tenon::json::to_string(made_up_tokenizer(tokens, with_merges));
  {
    const auto expected = nlohmann::json::parse(text);
    const auto bound = tenon::json::parse<tokenizer>(text);
    require(nlohmann::json(tenon::json::parse(text)) == expected);
    require(expected["model"]["vocab"] == bound.model.vocab &&
            expected["model"]["merges"] == bound.model.merges);
  }
  const std::vector<double> seconds = timing::median_seconds(
      {[&] { timing::keep(nlohmann::json::parse(text)); }, [&] { timing::keep(tenon::json::parse(text)); },
       [&] { timing::keep(tenon::json::parse<tokenizer>(text)); }},
      {.rounds = 9});
  std::printf(
      "%zu tokens %s merges, %zu bytes: nlohmann %.4f ms; as a config %.2fx as fast; into a struct %.2fx\n",
      tokens, with_merges ? "with" : "without", text.size(), 1e3 * seconds[0], seconds[0] / seconds[1],
      seconds[0] / seconds[2]);
}

void grow_keys() {
  const tenon::config small = made_up_tokenizer(10'000, false);
  const tenon::config large = made_up_tokenizer(100'000, false);
  const std::vector<double> seconds =
      timing::median_seconds({[&] { timing::keep(tenon::convert_keys(small, tenon::key_case::camel)); },
                              [&] { timing::keep(tenon::convert_keys(large, tenon::key_case::camel)); }});
  std::printf("convert_keys: 10 times the keys takes %.1f times as long\n", seconds[1] / seconds[0]);
}

}  // namespace

int main() {
  compare_parsers(260'000, false);
  compare_parsers(260'000, true);
  compare_parsers(2, true);
  grow_keys();
}
