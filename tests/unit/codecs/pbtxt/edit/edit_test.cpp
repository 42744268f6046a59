#include <tenon/pbtxt.hpp>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <variant>

#include "network.hpp"
#include "support/pbtxt_index.hpp"
#include "support/testing.hpp"

namespace {

using editing::network;
using tenon::pbtxt::document;

std::string edited(std::string_view text, const std::function<void(network&)>& change,
                   const tenon::read_options& options = {}) {
  return tenon::pbtxt::edited<network>(text, change, options);
}

struct anything {
  tenon::unknown_fields rest;
};

struct circle {
  std::optional<int> size;
};
struct square {
  std::optional<int> size;
  int corner = 0;
};
struct drawing {
  std::variant<circle, square> shape;
};

}  // namespace

TEST_CASE("a changed value changes only its own text") {
  CHECK(edited("# Top\nname :'a' ; batch_size:0x10 # Why\n", [](network& n) { n.batch = 0; }) ==
        "# Top\nname :'a' ; batch_size:0 # Why\n");
  CHECK(edited("name: 'a' \"b\"\nbatch: 010", [](network& n) { n.name = "it's\n"; }) ==
        "name: 'it\\'s\\n'\nbatch: 010");
  CHECK(edited("name: \"caf\xC3\xA9\"", [](network& n) { n.name += "\"\xFF"; }) ==
        "name: \"caf\xC3\xA9\\\"\\377\"");
  CHECK(edited("layer < rate: 1e-3f pool: { size: 2 } >", [](network& n) { n.layer[0].pool->size = 3; }) ==
        "layer < rate: 1e-3f pool: { size: 3 } >");
  CHECK(edited("layer { rate: 1 }", [](network& n) {
          n.layer[0].rate = -std::numeric_limits<float>::quiet_NaN();
        }) == "layer { rate: nan }");
}

TEST_CASE("the numbers of a shape keep their places and comments") {
  CHECK(edited("strides: [\n  1,  # Rows\n  2   # Columns\n]\n", [](network& n) { n.strides = {2, 4}; }) ==
        "strides: [\n  2,  # Rows\n  4   # Columns\n]\n");
}

TEST_CASE("a new field follows its neighbours and is laid out as they are") {
  CHECK(edited("name: \"a\"  # Mine\n\ninput: \"x\"\n", [](network& n) { n.batch = 4; }) ==
        "name: \"a\"  # Mine\nbatch: 4\n\ninput: \"x\"\n");
  CHECK(edited("\xEF\xBB\xBFlayer: <\r\n\tname: \"a\"\r\n>\r\n",
               [](network& n) { n.layer[0].pool = {2, 2}; }) ==
        "\xEF\xBB\xBFlayer: <\r\n\tname: \"a\"\r\n\tpool: <\r\n\t\tsize: 2\r\n\t\tstride: 2\r\n\t>\r\n>\r\n");
  CHECK(edited("layer { name: \"a\", dims: 1 }", [](network& n) { n.layer[0].pool = {2, 2}; }) ==
        "layer { name: \"a\", dims: 1, pool { size: 2 stride: 2 } }");
  CHECK(edited("layer {}\n", [](network& n) { n.layer[0].name = "a"; }) == "layer {\n  name: \"a\"\n}\n");
  CHECK(edited("", [](network& n) { n.batch = 1; }) == "batch: 1\n");
  CHECK(edited("# Empty", [](network& n) { n.batch = 1; }) == "# Empty\nbatch: 1\n");
  CHECK(edited("path: \"a\"\nname: \"b\"\n", [](network& n) {
          n.path.reset();
          n.handle = 3;
        }) == "handle: 3\nname: \"b\"\n");
}

TEST_CASE("a list grows in its own style") {
  CHECK(edited("strides: [ 1, 2 ]", [](network& n) { n.strides = {0, 1, 2, 3}; }) ==
        "strides: [ 0, 1, 2, 3 ]");
  CHECK(edited("strides []", [](network& n) { n.strides = {4, 5}; }) == "strides: [4, 5]");
  CHECK(edited("input: 'a'\nbatch: 1\n", [](network& n) { n.input.emplace_back("b"); }) ==
        "input: 'a'\ninput: 'b'\nbatch: 1\n");
  CHECK(edited("layer [\n  {\n    dims: [1]\n  }  # One\n]\n", [](network& n) {
          n.layer.push_back({"b", {2, 3}});
        }) == "layer [\n  {\n    dims: [1]\n  },  # One\n  {\n    name: \"b\"\n    dims: [2, 3]\n  }\n]\n");
}

TEST_CASE("a removed field takes its comments along") {
  const std::string text =
      "name: \"a\"\n\n# Section\n\n# About\nbatch: 2  # Two,\n          # no more\n\n# Next\ninput: \"x\"\n";
  CHECK(edited(text, [](network& n) { n.batch.reset(); }) ==
        "name: \"a\"\n\n# Section\n\n# Next\ninput: \"x\"\n");
  CHECK(edited("# Copyright\nbatch: 2\nname: \"a\"\n", [](network& n) { n.batch.reset(); }) ==
        "# Copyright\nname: \"a\"\n");
  CHECK(edited("input: [\"a\", \"b\", \"c\"]", [](network& n) { n.input = {"b"}; }) == "input: [\"b\"]");
  CHECK(edited("input: [\"a\"]\nstrides: 2\n", [](network& n) {
          n.input.clear();
          n.strides.clear();
        }) == "strides: []\n");
}

TEST_CASE("an item that moves takes its comments and its other fields along") {
  const std::string a = "# A\nlayer {\n  name: \"a\"  # First\n  dims: 1\n  other: 1\n}\n";
  const std::string b = "# B\nlayer {\n  name: \"b\"\n  dims: 2\n  other: 2\n}  # End\n";
  const std::string c = "# C\nlayer {\n  name: \"c\"\n}\n";
  const std::string text = a + '\n' + b + '\n' + c;
  CHECK(edited(text, [](network& n) { std::ranges::reverse(n.layer); }) == c + '\n' + b + '\n' + a);
  CHECK(edited(text, [](network& n) { n.layer.pop_back(); }) == a + '\n' + b);
  CHECK(edited(text, [](network& n) {
          n.layer.erase(n.layer.begin());
          n.layer[0].dims = {7};
          std::swap(n.layer[0], n.layer[1]);
        }) == c + "\n# B\nlayer {\n  name: \"b\"\n  dims: 7\n  other: 2\n}  # End\n");
}

TEST_CASE("a map keeps the order of its text") {
  const std::string text =
      "windows { key: \"z\" value { size: 1 } }  # Z\nwindows { key: \"m\" }\nwindows { key: \"y\" }\n";
  CHECK(edited(text,
               [](network& n) {
                 n.windows["z"].size = 2;
                 n.windows.erase("y");
                 n.windows["a"].size = 3;
               }) ==
        "windows { key: \"z\" value { size: 2 } }  # Z\nwindows { key: \"m\" }\n"
        "windows { key: \"a\" value { size: 3 stride: 1 } }\n");
}

TEST_CASE("fields that are ignored stay in the text") {
  CHECK(edited("odd { x: 1 }\nbatch: 1\n", [](network& n) { n.batch = 2; },
               {.unknown = tenon::unknown::ignore}) == "odd { x: 1 }\nbatch: 2\n");
  CHECK(edited("layer { odd: 1 name: \"a\" }", [](network& n) { n.layer[0].rest.clear(); }) ==
        "layer { name: \"a\" }");
}

TEST_CASE("a variant may change its kind of value") {
  CHECK(edited("axis { size: 1 }  # Why\n", [](network& n) { n.axis = 2; }) == "axis: 2  # Why\n");
  CHECK(edited("axis: 2", [](network& n) { n.axis = std::vector{2}; }) == "axis: [2]");
  CHECK(tenon::pbtxt::edited<drawing>("shape { corner: 1 }", [](drawing& d) { d.shape = circle{2}; }) ==
        "shape { size: 2 }");
}

TEST_CASE("a change that no text can express is an error") {
  const tenon::error both =
      testing::error_of([] { return edited("path: \"a\"", [](network& n) { n.handle = 1; }); });
  CHECK(both.code() == tenon::errc::duplicate);
  CHECK(both.where().path == "handle");
}

TEST_CASE("a document is edited without a struct") {
  const std::string text = "# A\na: 1\nlist: [1, 2]  # L\n# M\nm { x: 'y' }\n";
  CHECK(tenon::pbtxt::edited<document>(text, [](document& d) {
          d.entries[3].message.entries[0].text = "z";
          d.entries.insert(d.entries.begin() + 1, {"list", tenon::pbtxt::value_kind::number, "0"});
          std::rotate(d.entries.begin(), d.entries.begin() + 1, d.entries.end());
        }) == "list: [0, 1, 2]  # L\n# M\nm { x: 'z' }\n# A\na: 1\n");
}

TEST_CASE("a file is replaced only by a whole and different text") {
  const testing::scratch_folder folder;
  const auto path = folder.file("net.pbtxt", "batch: 1  # One\n");
  tenon::pbtxt::edit<network>(path, [](network& n) { *n.batch *= 2; });
  CHECK(testing::read_file(path) == "batch: 2  # One\n");

  std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
  const auto written = std::filesystem::last_write_time(path);
  tenon::pbtxt::edit<network>(path, [](network&) {});
  const tenon::error failure = testing::error_of([&] {
    tenon::pbtxt::edit<network>(path, [](network& n) {
      n.path = "a";
      n.handle = 1;
    });
  });
  CHECK(failure.where().file == tenon::detail::path_text(path));
  CHECK((std::filesystem::last_write_time(path) == written));
}

TEST_CASE("each real text survives an edit" * testing::needs_corpus()) {
  for (const testing::pbtxt_row& row : testing::pbtxt_index()) {
    if (row.file.stem() == "tf_malformed" || row.file.stem() == "tf_api_def_heredoc") continue;
    CAPTURE(row.file);
    const std::string text = testing::read_file(row.file);
    CHECK((tenon::pbtxt::edited<anything>(text, [](anything&) {}) == text));
    if (text.size() > 100'000) continue;
    // Adding a field and taking it away sends the whole text through the editor.
    const std::string longer = tenon::pbtxt::edited<document>(
        text, [](document& d) { d.entries.push_back({"added", tenon::pbtxt::value_kind::number, "1"}); });
    CHECK(longer.size() > text.size());
    CHECK((tenon::pbtxt::edited<document>(longer, [](document& d) { d.entries.pop_back(); }) == text));
  }
}
