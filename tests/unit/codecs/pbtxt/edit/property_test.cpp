#include <tenon/pbtxt.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <random>
#include <string>
#include <utility>
#include <vector>

#include "network.hpp"
#include "support/testing.hpp"

namespace {

/// Makes random networks, changes to them, and texts in every layout that the grammar allows.
class random_edits {
 public:
  explicit random_edits(unsigned seed) : random_(seed) {}

  void change(editing::network& net) {
    // clang-format off
    switch (below(12)) {
      case 0: net.name = word(); break;
      case 1: net.batch = below(2) == 0 ? std::nullopt : std::optional(number()); break;
      case 2: change_list(net.input, word()); break;
      case 3: case 4: change_list(net.layer, {word(), {number()}}); break;
      case 5: case 6: if (!net.layer.empty()) change(net.layer[below(net.layer.size())]); break;
      case 7: net.windows.erase(word()); net.windows[word()].stride = number(); break;
      case 8: change_list(net.strides, number()); break;
      case 9: net.pads[below(2)] = number(); break;
      case 10: change_axis(net); break;
      default: net.path.reset(); net.handle.reset(); below(2) == 0 ? void(net.path = word()) : void(net.handle = 1);
    }
    // clang-format on
  }

  void change(tenon::pbtxt::document& message) {
    if (const std::size_t i = below(message.entries.size() + 1);
        i < message.entries.size() && message.entries[i].kind == tenon::pbtxt::value_kind::message)
      return change(message.entries[i].message);
    change_list(message.entries, {pick({"dims", "input", "layer"}), tenon::pbtxt::value_kind::number,
                                  std::to_string(number())});
  }

  std::string text_of(const tenon::pbtxt::document& message) {
    std::string text = gap();
    const auto& all = message.entries;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string& name = all[i].name;
      const bool is_empty = all[i].kind == tenon::pbtxt::value_kind::empty_list;
      const bool needs_colon = !is_empty && all[i].kind != tenon::pbtxt::value_kind::message;
      const bool repeats = name == "dims" || name == "input" || name == "layer" || name == "windows";
      text += name + (needs_colon || below(2) == 0 ? pick({":", ": ", " # c\n :"}) : " ");
      if (is_empty || all[i].in_list || (repeats && below(2) == 0)) {
        text += '[' + gap();
        if (!is_empty) text += value_text(all[i]);
        while (i + 1 < all.size() && all[i + 1].name == name && (all[i].in_list || below(4) != 0)) {
          text += pick({",", ",", ",", " # c\n,"});
          text += gap();
          text += value_text(all[++i]);
        }
        text += gap() + ']';
      } else {
        text += value_text(all[i]);
      }
      text += pick({" ", "\n", ",", " ;"});
      text += gap();
    }
    return text;
  }

  std::size_t below(std::size_t count) { return random_() % count; }

 private:
  std::string pick(std::initializer_list<const char*> all) { return all.begin()[below(all.size())]; }
  int number() { return static_cast<int>(below(4)) - 1; }
  std::string word() { return pick({"", "a", "b", "c {", "# \"\n", "x: ]"}); }
  std::string gap() { return pick({"", "", " ", "\n", "\r\n  ", " # c\n", "\n\n# c\n\n", "\n  # c\n  "}); }

  std::string value_text(const tenon::pbtxt::entry& one) {
    if (one.kind == tenon::pbtxt::value_kind::message)
      return below(3) == 0 ? '<' + text_of(one.message) + '>' : '{' + text_of(one.message) + '}';
    const std::string line = tenon::pbtxt::to_string(tenon::pbtxt::document{{{"v", one.kind, one.text}}});
    return line.substr(3, line.size() - 4);
  }

  template <class Item>
  void change_list(std::vector<Item>& list, Item fresh) {
    const auto anywhere = [&] { return list.begin() + static_cast<std::ptrdiff_t>(below(list.size())); };
    // clang-format off
    switch (list.empty() ? 0 : below(8)) {
      case 0: case 1: list.push_back(std::move(fresh)); break;
      case 2: list.insert(anywhere(), std::move(fresh)); break;
      case 3: list.push_back(Item(*anywhere())); break;
      case 4: *anywhere() = std::move(fresh); break;
      case 5: std::rotate(list.begin(), anywhere(), list.end()); break;
      case 6: std::reverse(anywhere(), list.end()); break;
      default: list.erase(anywhere());
    }
    // clang-format on
  }

  void change(editing::layer& layer) {
    // clang-format off
    switch (below(5)) {
      case 0: layer.name = word(); break;
      case 1: change_list(layer.dims, number()); break;
      case 2: layer.pool = below(2) == 0 ? std::nullopt : std::optional(editing::window{number(), 0}); break;
      case 3: layer.rate = static_cast<float>(number()) / 3; break;
      default: layer.rest = tenon::pbtxt::parse<editing::layer>(pick({"", "odd { x: 1 }", "odd: 1 odd: 2"})).rest;
    }
    // clang-format on
  }

  void change_axis(editing::network& net) {
    // clang-format off
    switch (below(4)) {
      case 0: net.axis = number(); break;
      case 1: net.axis = word(); break;
      case 2: net.axis = std::vector<int>(below(3), 5); break;
      default: net.axis = editing::window{number(), 1};
    }
    // clang-format on
  }

  std::mt19937 random_;
};

template <class T>
void check_random_edit(const std::string& text, random_edits& random) {
  T wanted;
  const std::string result = tenon::pbtxt::edited<T>(text, [&](T& value) {
    for (std::size_t left = random.below(6); left > 0; --left) random.change(value);
    wanted = value;
  });
  CAPTURE(result);
  REQUIRE((tenon::pbtxt::parse<T>(result) == wanted));
}

}  // namespace

TEST_CASE("any edit of any layout parses back to what was changed") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    random_edits random(seed);
    editing::network net;
    for (std::size_t left = random.below(40); left > 0; --left) random.change(net);
    const std::string text =
        random.text_of(tenon::pbtxt::parse<tenon::pbtxt::document>(tenon::pbtxt::to_string(net)));
    CAPTURE(seed);
    CAPTURE(text);
    check_random_edit<editing::network>(text, random);
    check_random_edit<tenon::pbtxt::document>(text, random);
  }
}
