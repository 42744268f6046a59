#include <tenon/config.hpp>

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "support/testing.hpp"

namespace class_key_test {

using vocabulary = std::map<std::string, int>;
using word_pair = std::pair<std::string, std::string>;

struct bpe {
  static constexpr std::string_view class_name = "BPE";
  vocabulary vocab;
  std::vector<std::variant<std::string, word_pair>> merges;
  std::optional<std::string> unk_token;
};

struct word_piece {
  static constexpr std::string_view class_name = "WordPiece";
  vocabulary vocab;
  std::string unk_token;
  int max_input_chars_per_word = 100;
};

struct word_level {
  static constexpr std::string_view class_name = "WordLevel";
  vocabulary vocab;
  std::string unk_token;
};

struct unigram {
  static constexpr std::string_view class_name = "Unigram";
  std::vector<std::pair<std::string, double>> vocab;
};

using model = std::variant<bpe, word_piece, word_level, unigram>;

struct nfc {
  static constexpr std::string_view class_name = "NFC";
};

struct lowercase {
  static constexpr std::string_view class_name = "Lowercase";
  static constexpr std::array class_aliases{"Lower"};
  std::string type;
  tenon::unknown_fields rest;
};

struct sequence;
using normalizer = std::variant<nfc, lowercase, sequence>;

struct sequence {
  static constexpr std::string_view class_name = "Sequence";
  std::vector<normalizer> normalizers;
};

using open_ended = std::variant<nfc, tenon::config>;

struct tokenizer {
  std::optional<class_key_test::normalizer> normalizer;
  class_key_test::model model;
};

struct by_type {
  static constexpr std::string_view class_key = "type";
};

}  // namespace class_key_test

template <>
struct tenon::describe<class_key_test::model> : class_key_test::by_type {};
template <>
struct tenon::describe<class_key_test::normalizer> : class_key_test::by_type {};
template <>
struct tenon::describe<class_key_test::open_ended> : class_key_test::by_type {};

namespace class_key_test {

namespace json = tenon::json;

template <class T>
std::string refusal(std::string_view text) {
  return testing::message_of([&] { return json::parse<T>(text); });
}

TEST_CASE("the key beside the settings chooses the class, wherever it stands") {
  CHECK(json::parse<model>(R"({"vocab": {"a": 0}, "unk_token": "a", "type": "WordPiece"})").index() == 1);
  CHECK(json::parse<model>(R"({"type": "BPE", "vocab": {"a": 0}, "unk_token": "a"})").index() == 0);
}

TEST_CASE("without the key, the class that fits best wins") {
  CHECK(json::parse<model>(R"({"vocab": {"a": 0}, "merges": ["a a"], "unk_token": null})").index() == 0);
  CHECK(json::parse<model>(R"({"vocab": {}, "unk_token": "a", "max_input_chars_per_word": 9})").index() == 1);
  CHECK(json::parse<model>(R"({"vocab": {"a": 0}, "unk_token": "a"})").index() == 2);
  CHECK(json::parse<model>(R"({"unk_id": 0, "vocab": [["a", -1.5]]})", {.unknown = tenon::unknown::ignore})
            .index() == 3);
  CHECK(refusal<normalizer>("{}") == "no alternative of this field takes an object");
}

TEST_CASE("a class that the key names gives its own errors") {
  CHECK(refusal<tokenizer>(R"({"model": {"type": "Unigram", "vocab": [["a", 0], ["b", "c"]]}})") ==
        R"(model.vocab[1][1]: expected a number, found "c")");
  CHECK(testing::contains(refusal<tokenizer>(R"({"model": {"type": "WordLevel", "merges": []}})"),
                          R"(model: unknown field "merges")"));
}

TEST_CASE("an unknown class is an error, unless an alternative takes anything") {
  CHECK(testing::contains(refusal<tokenizer>(R"({"model": {"type": "Unigrm", "vocab": []}})"),
                          R"(model.type: unknown class "Unigrm")"));
  CHECK(refusal<model>(R"({"type": 3})") == "type: expected the name of a class, found 3");
  CHECK(json::parse<open_ended>(R"({"type": "NFC"})").index() == 0);
  CHECK(std::get<1>(json::parse<open_ended>(R"({"type": "NFD"})")) == json::parse(R"({"type": "NFD"})"));
}

TEST_CASE("classes with a key are written as they were read") {
  const tenon::config file = json::parse(R"({
    "normalizer": {"type": "Sequence", "normalizers": [{"type": "NFC"}, {"type": "Lower", "locale": "tr"}]},
    "model": {"type": "BPE", "vocab": {"a": 0}, "merges": ["a a", ["a", "aa"]], "unk_token": null}})");
  CHECK(tenon::to_config(tenon::from_config<tokenizer>(file)) == file);
  CHECK(tenon::to_config(normalizer(lowercase{})) == json::parse(R"({"type": "Lowercase"})"));
}

TEST_CASE("a pair or a tuple is a list of exactly its parts") {
  using mixed = std::tuple<std::string, int, std::optional<bool>>;
  CHECK(json::parse<mixed>(R"(["[SEP]", 2, null])") == mixed("[SEP]", 2, std::nullopt));
  CHECK(tenon::to_config(mixed("a", 1, true)) == json::parse(R"(["a", 1, true])"));
  CHECK(refusal<mixed>(R"(["a", 1])") == "expected a list of 3, found a list of 2");
  CHECK(refusal<word_pair>(R"("a b")") == R"(expected a list of 2, found "a b")");
}

}  // namespace class_key_test
