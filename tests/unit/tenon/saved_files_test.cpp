// Each text format, as people's editors and systems leave it.

#include <tenon/tenon.hpp>

#include <functional>
#include <locale>
#include <map>
#include <string>
#include <vector>

#include "support/testing.hpp"

namespace {

struct layer {
  std::string name;
  std::vector<double> rates;
};

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (std::size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

struct decimal_comma : std::numpunct<char> {
  [[nodiscard]] char do_decimal_point() const override { return ','; }
  [[nodiscard]] char do_thousands_sep() const override { return '.'; }
  [[nodiscard]] std::string do_grouping() const override { return "\3"; }
};

/// `reprint` reads a file and gives its content in a form that can be compared.
void check_variants(const std::string& name, const std::string& clean,
                    const std::function<std::string(const std::filesystem::path&)>& reprint) {
  const testing::scratch_folder scratch;
  const std::string expected = reprint(scratch.file("clean", clean));
  CHECK(testing::contains(expected, "1234.5"));
  const std::map<std::string, std::string> variants{
      {"CRLF", replaced(clean, "\n", "\r\n")},
      {"BOM", "\xEF\xBB\xBF" + clean},
      {"blank lines", "\n" + clean + "\n\n"},
      {"tabs", replaced(clean, " ", "\t")},
      {"no final newline", clean.substr(0, clean.size() - 1)},
  };
  std::filesystem::create_directory(scratch / "modèles à moi");
  const std::locale before;
#ifdef __cpp_rtti  // A facet needs it.
  std::locale::global({std::locale::classic(), new decimal_comma});
#endif
  for (const auto& variant : variants) {
    CAPTURE(variant.first);
    CHECK(reprint(scratch.file("modèles à moi/" + name, variant.second)) == expected);
  }
  std::locale::global(before);

  std::string wide = "\xFF\xFE";
  for (const char c : clean) wide += {c, '\0'};
  CHECK(testing::contains(testing::message_of([&] { return reprint(scratch.file(name, wide)); }), "UTF-16"));
}

}  // namespace

TEST_CASE("protobuf text reads the same however it was saved") {
  check_variants("Réseau.PBTXT", "# Note\nname: \"é\"\nrates: [1234.5, 2]\n",
                 [](const auto& path) { return tenon::pbtxt::to_string(tenon::pbtxt::read<layer>(path)); });
}

TEST_CASE("JSON reads the same however it was saved") {
  check_variants("Réseau.JSON", "{\n \"name\": \"é\",\n \"rates\": [1234.5, 2]\n}\n",
                 [](const auto& path) { return tenon::json::to_string(tenon::json::read<layer>(path)); });
}

TEST_CASE("a DyNet file whose lines end in CR says so") {
  const testing::scratch_folder folder;
  const auto path = folder.file("a.dynet", "#Parameter# /a {} 17 ZERO_GRAD\r+1.00000000e+00 \r");
  CHECK(testing::contains(testing::message_of([&] { return tenon::params::open(path); }), "CR alone"));
}

TEST_CASE("a DyNet file reads the same however it was saved") {
  check_variants("Réseau.DYNET", "#Parameter# /é {2} 33 ZERO_GRAD\n+1.23450000e+03 +2.00000000e+00 \n",
                 [](const auto& path) {
                   const tenon::weight_file file = tenon::params::open(path);
                   layer content{file.entries().at(0).name, {}};
                   file.read(content.name, content.rates);
                   return tenon::json::to_string(content);
                 });
}
