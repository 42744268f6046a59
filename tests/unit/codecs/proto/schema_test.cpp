#include <tenon/codecs/proto/loader.hpp>

#include <string>
#include <vector>

#include "support/testing.hpp"

namespace {

namespace proto = tenon::detail::proto;
using lines = std::vector<std::string>;

proto::schema_set schema_of_text(std::string_view text) {
  return proto::loader({}, {}).load("a.proto", text);
}

std::string complaint_about(const std::string& text) {
  return testing::message_of([&] { return schema_of_text(text); });
}

struct bad_schema {
  std::string text;
  std::string complaint;  ///< Its column on line 2, and its start.
};

void check_refusals(const std::string& heading, const std::vector<bad_schema>& cases) {
  for (const bad_schema& one : cases) {
    const std::string wanted = "a.proto:2:" + one.complaint;
    CHECK(complaint_about(heading + '\n' + one.text).substr(0, wanted.size()) == wanted);
  }
}

}  // namespace

TEST_CASE("bad syntax is placed") {
  check_refusals("syntax = \"proto3\";", {
                                             {"message A { int32 a = 1 }", "25: expected \";\", found \"}\""},
                                             {"message A { int32 a; }", "20: expected \"=\""},
                                             {"message A {", "12: expected a field or \"}\", found the end"},
                                             {"message A { map<string> m = 1; }", "23: expected a comma"},
                                             {"mesage A {}", "1: expected a statement"},
                                             {"/* open", "1: the text ends inside this comment"},
                                             {"option a = \"\\q\";", "13: unknown escape"},
                                             {"service S { rpc", "16: expected \"}\""},
                                             {"// a\rmessage A {}", "1: lines end in CR alone"},
                                         });
  check_refusals("", {{"syntax = \"proto4\";", "10: expected \"proto2\" or \"proto3\""},
                      {"edition = \"2099\";", "11: tenon knows the editions"}});
}

TEST_CASE("a schema that contradicts itself is placed") {
  check_refusals("syntax = \"proto3\"; package p;",
                 {
                     {"message A { B b = 1; }", "13: unknown type \"B\""},
                     {"message A { strng b = 1; }", "13: unknown type \"strng\"; did you mean \"string\"?"},
                     {"message A {} enum A { X = 0; }", "19: \"p.A\" is declared twice"},
                     {"message A { int32 a = 1; int32 b = 1; }", "36: \"a\" has the number 1 already"},
                     {"message A { int32 a = 0; }", "23: a field's number is from 1"},
                     {"message A { int32 a = 19000; }", "23: a field's number is from 1"},
                     {"message A { reserved 2 to 4; int32 a = 3; }", "40: the number 3 is reserved"},
                     {"message A { reserved \"a\"; int32 a = 3; }", "33: the name \"a\" is reserved"},
                     {"message A { required int32 a = 1; }", "13: proto3 has no required"},
                     {"message A { int32 a = 1 [default = 2]; }", "36: in proto3"},
                     {"message A { map<float, int32> a = 1; }", "17: a map's key"},
                     {"message A { oneof o { repeated int32 a = 1; } }",
                      "23: a map or a member of a oneof has no label"},
                     {"message A { repeated string a = 1 [packed = true]; }", "45: only a list of numbers"},
                     {"enum E { X = 1; }", "14: an open enum"},
                     {"enum E { X = 0; Y = 0; }", "21: \"X\" has the number 0 already; to allow that"},
                     {"enum E { X = 0; Y = 2147483648; }", "21: 2147483648 is out of range"},
                     {"import \"../b.proto\";", "8: an import is a relative path"},
                 });
  check_refusals(
      "syntax = \"proto2\";",
      {
          {"message A { int32 a = 1; }", "13: in proto2 a field starts with"},
          {"message A { optional uint32 a = 1 [default = -1]; }", "46: -1 is out of range"},
          {"enum E { X = 1; } message A { optional E a = 1 [default = Y]; }", "59: expected a value of E"},
          {"message A { extensions 5; } extend A { optional int32 a = 6; }",
           "59: the extended message does not leave 6"},
      });
}

TEST_CASE("groups are refused by name") {
  check_refusals(
      "", {{"message A { optional group G = 1 { optional int32 a = 2; } }", "22: tenon cannot read groups"},
           {"edition = \"2023\"; message A { A a = 1 [features.message_encoding = DELIMITED]; }",
            "31: tenon cannot read groups"}});
}

TEST_CASE("nesting is limited") {
  std::string text;
  for (int level = 0; level < 100'000; ++level) text += "message A{";
  CHECK(testing::error_of([&] { return schema_of_text(text); }).code() == tenon::errc::limit);
}

TEST_CASE("a name is looked for from the inside out") {
  const proto::schema_set set = schema_of_text(R"(edition = "2024"; package a.b;
      message T {} export message M { local message T {} T inner = 1; b.T outer = 2; .a.b.M.T whole = 3; int32 b = 4; })");
  const auto& fields = set.types[1].fields;
  CHECK(fields[0].type->full_name == "a.b.M.T");
  CHECK(fields[1].type->full_name == "a.b.T");
  CHECK(fields[2].type->full_name == "a.b.M.T");
}

TEST_CASE("a comment belongs to the declaration that it touches") {
  const proto::schema_set set = schema_of_text(
      "\xEF\xBB\xBF// Licence\r\n\r\n/**\r\n * Block\r\n *\r\n * More\r\n */\r\nmessage M {  // Brace\r\n"
      "  // Above\r\n  optional int32 a = 1;  // Beside\r\n  /// Next\r\n  optional int32 b = 2;\r\n  // "
      "Below\r\n\r\n"
      "  // Apart\r\n\r\n  optional int32 c = 3;\r\n}\r\n");
  CHECK(set.types[0].comment == lines{"Block", "", "More"});
  CHECK(set.types[0].fields[0].comment == lines{"Above", "Beside"});
  CHECK(set.types[0].fields[1].comment == lines{"Next", "Below"});
  CHECK(set.types[0].fields[2].comment.empty());
}

TEST_CASE("a file sees what it imports, and what that imports publicly") {
  const testing::scratch_folder folder;
  static_cast<void>(folder.file("base.proto", "message Base {}"));
  static_cast<void>(folder.file("private.proto", "import \"base.proto\";"));
  static_cast<void>(folder.file("public.proto", "import public \"base.proto\";"));
  const auto read = [&](const std::string& imports) {
    return proto::read_schema(folder.file("top.proto", imports + " message Top { optional Base base = 1; }"));
  };
  CHECK(read(R"(import "private.proto"; import "public.proto";)").types.size() == 2);
  CHECK(testing::contains(testing::message_of([&] { return read(R"(import "private.proto";)"); }),
                          "base.proto, which this file does not import"));
  CHECK(testing::error_of([&] { return read(R"(import "top.proto";)"); }).code() == tenon::errc::cycle);
}
