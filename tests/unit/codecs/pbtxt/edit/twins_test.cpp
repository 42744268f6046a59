// Items of a list that print alike.

#include <tenon/pbtxt.hpp>

#include <cctype>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "network.hpp"
#include "support/testing.hpp"

namespace {

/// Each letter is a layer of that name, and its comment is its position. A capital is the same layer with a
/// rate. The result has the comment of each layer afterwards, or "-".
std::string comments_after(std::string_view before, std::string_view after) {
  std::string text;
  for (std::size_t i = 0; i < before.size(); ++i)
    text += "layer { name: '" + std::string(1, before[i]) + "' }  #" + std::to_string(i % 10) + '\n';
  const std::string result = tenon::pbtxt::edited<editing::network>(text, [&](editing::network& net) {
    net.layer.clear();
    for (const char letter : after) {
      const std::string name(1, static_cast<char>(std::tolower(letter)));
      net.layer.push_back(
          tenon::pbtxt::parse<editing::layer>("name: '" + name + (letter == name[0] ? "'" : "' rate: 1")));
    }
  });
  std::string comments;
  for (std::size_t end = result.find('\n'); end != std::string::npos; end = result.find('\n', end + 1))
    comments += result[end - 2] == '#' ? result[end - 1] : '-';
  return comments;
}

}  // namespace

TEST_CASE("of two items that print alike, the one whose neighbours stay is kept") {
  CHECK(comments_after("arbrc", "brC") == "234");
  CHECK(comments_after("arbrc", "brcxy") == "234--");
  CHECK(comments_after("xarbr", "Xar") == "012");
  CHECK(comments_after("xryrbz", "rb") == "34");
  CHECK(comments_after("arxbyrzc", "brc") == "357");
}

TEST_CASE("items that print alike keep their order when the list shifts") {
  CHECK(comments_after("arrb", "rrbc") == "123-");
  CHECK(comments_after("rrr", "xrrry") == "-012-");
  CHECK(comments_after("xryrz", "rr") == "13");
  CHECK(comments_after("arrrbr", "brrrar") == "412305");
}

TEST_CASE("a changed item is not taken for one that it was like") {
  CHECK(comments_after("rr", "Rrx") == "01-");
  CHECK(comments_after("arbr", "bR") == "23");
  CHECK(comments_after("rrrr", "rxrr") == "0123");
}

TEST_CASE("an item that has a twin moves with its neighbours") {
  CHECK(comments_after("arbrcr", "crarbr") == "450123");
  CHECK(comments_after("arbxyzcrd", "crdxyzarb") == "678345012");
  CHECK(comments_after("arbrxyz", "xyzbr") == "45623");
  CHECK(comments_after("rarbxyz", "xyzrb") == "45623");
}

TEST_CASE("a list too long to align still keeps its ends") {
  const std::string run(2500, 'r');
  const std::string comments = comments_after(run + 's' + run + 's', run + run + 's');
  CHECK(comments.substr(2498, 4) == "8912");
  CHECK(comments.back() == '1');
}
