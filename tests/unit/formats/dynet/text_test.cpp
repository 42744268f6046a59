#include <tenon/dynet.hpp>

#include <limits>
#include <locale>
#include <string>

#include "fixture.hpp"
#include "unit/params/weights/support.hpp"

using namespace testing;
using tenon::errc;
namespace dynet = tenon::dynet;

namespace {

constexpr std::string_view two_records =
    "#Parameter# /a {2} 33 ZERO_GRAD\n+1.00000000e+00 +2.00000000e+00 \n"
    "#Parameter# /b {1} 34 FULL_GRAD\n+3.00000000e+00 \n+4.25000000e+00 \n";

tenon::weight_file opened(std::string_view text) {
  const scratch_folder folder;
  return dynet::open(folder.file("x.dynet", text), {.gradients = true});
}

tenon::error error_for(std::string_view text) {
  return error_of([&] { return read_all(opened(text)); });
}

std::string edited(std::string_view from, std::string_view to) {
  return replaced(std::string(two_records), from, to);
}

}  // namespace

TEST_CASE("values are column-major, and a batch is the last axis") {
  const auto batched = tensor_in<tenon::tensor<float>>(dynet::open(fixture("batch_dim")), "/batched");
  CHECK(batched.shape() == tenon::extents{2, 3, 4});
  CHECK(batched.at({1, 2, 3}) == 312);
}

TEST_CASE("the numbers of version 2.0 are read") {
  CHECK(tensor_in<floats>(opened("#Parameter# /w {3} 15 ZERO_GRAD\n1 1e+08 -0.25 \n"), "/w") ==
        floats{1, 1e8F, -0.25F});
}

TEST_CASE("gradients are listed only on request") {
  const scratch_folder folder;
  CHECK(names_in(dynet::open(folder.file("x", two_records))) == names{"/a", "/b"});
  CHECK(names_in(opened(two_records)) == names{"/a", "/b", "/b#grad"});
}

TEST_CASE("a repeated name is numbered") {
  CHECK(names_in(dynet::open(fixture("append_duplicate"))) == names{"/w", "/w#2"});
}

TEST_CASE("writing what was opened gives DyNet's bytes, with all that only DyNet has") {
  const scratch_folder folder;
  for (const char* name : {"full_grad", "lookup", "batch_dim", "append_duplicate"}) {
    dynet::write(folder / "x", dynet::open(fixture(name), {.gradients = true}));
    CHECK(read_file(folder / "x") == read_file(fixture(name)));
  }
}

TEST_CASE("byte_count is the true length of values that are not finite") {
  const scratch_folder folder;
  const floats values{std::numeric_limits<float>::infinity(), 1};
  dynet::write(folder / "x", {{"/w", values}});
  CHECK(read_file(folder / "x") == "#Parameter# /w {2} 22 ZERO_GRAD\n+inf +1.00000000e+00 \n");
}

TEST_CASE("a byte_count that overshoots onto a later record hides none") {
  for (const std::size_t count : {std::size_t{16}, std::size_t{9000}}) {
    const std::string hidden = "#Parameter# /hidden {1} 17 ZERO_GRAD\n+7.00000000e+00  \n";
    REQUIRE(hidden.size() == 5 * 11);  // What five short numbers lack.
    std::string text =
        "#Parameter# /w {" + std::to_string(count) + "} " + std::to_string(16 * count + 1) + " ZERO_GRAD\n";
    for (std::size_t i = 0; i < count; ++i) text += i % 2 == 1 && i < 10 ? "+inf " : "+1.00000000e+00 ";
    CHECK(names_in(opened(text + '\n' + hidden + std::string(two_records))) ==
          names{"/w", "/hidden", "/a", "/b", "/b#grad"});
  }
}

TEST_CASE("a file as people save it reads as the clean one") {
  std::string crlf;
  for (const char c : two_records) crlf += c == '\n' ? "\r\n" : std::string(1, c);
  const auto clean = read_all(opened(two_records));
  for (const std::string& text :
       {crlf, "\xEF\xBB\xBF" + crlf, crlf + "\r\n\n", edited("e+00 \n#", "e+00\n\n#"),
        edited("{2} 33 ", "{2}\t7\t"), edited("+1.00000000e+00 +2.00000000e+00 ", "1\t2"),
        edited("4.25000000e+00 \n", "4.25000000e+00"), edited("34 FULL_GRAD", "34")}) {
    CAPTURE(text);
    CHECK(read_all(opened(text)) == clean);
  }
}

TEST_CASE("a file cut inside a record is called truncated") {
  const std::size_t second = two_records.rfind("#Parameter#");
  for (std::size_t size = second + 1; size + 2 < two_records.size(); ++size) {
    CAPTURE(size);
    CHECK(error_for(two_records.substr(0, size)).code() == errc::truncated);
  }
}

TEST_CASE("a bad number is located") {
  const tenon::error failure = error_for(edited("+2.0", "+2x0"));
  CHECK(failure.message() == R"(expected a float, found "+2x00000000e+00")");
  CHECK(failure.where().line == 2);
  CHECK(failure.where().column == 17);
  CHECK(failure.where().path == "/a");
}

TEST_CASE("a line with another count of numbers is refused, whatever its length") {
  CHECK(error_for(edited("{2}", "{3}")).message() == "expected 3 numbers, found 2");
  CHECK(error_for(edited("{2}", "{1000000000000}")).code() ==
        (sizeof(std::size_t) == 8 ? errc::shape_mismatch : errc::limit));
  CHECK(error_for(edited("+2.00000000e+00", "+2.000 3.00e+00")).code() == errc::shape_mismatch);
  CHECK(contains(error_for(edited("{2}", "{4294967296,4294967296}")).message(), "overflows"));
}

TEST_CASE("a wrong kind of file is named") {
  CHECK(contains(error_for("22 serialization::archive 14 1 0\n").message(), "Boost archive"));
  CHECK(contains(error_for("version https://git-lfs.github.com/spec/v1\n").message(), "Git LFS"));
  CHECK(contains(error_for("\n<!DOCTYPE html>\n").message(), "HTML"));
  CHECK(contains(error_for(edited("+1.0", "+1,0")).message(), "decimal comma"));
  CHECK(contains(error_for(edited(" 33 ", " 1.025 ")).message(), "decimal comma"));
}

#ifdef __cpp_rtti  // A facet needs it.
TEST_CASE("the global locale changes nothing") {
  struct continental : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\1"; }
  };
  const scratch_folder folder;
  const std::locale before = std::locale::global(std::locale(std::locale(), new continental));
  dynet::write(folder / "x", opened(two_records));
  std::locale::global(before);
  CHECK(read_file(folder / "x") == two_records);
}
#endif

TEST_CASE("a tensor larger than the buffers goes out and back in any order and dtype") {
  const scratch_folder folder;
  const auto rows = counting({301, 3, 150});
  dynet::write(folder / "x", {{"a", rows}, {"b", rows}});
  CHECK((tensor_in<tenon::tensor<float>>(dynet::open(folder / "x"), "b") == rows));
  CHECK(tensor_in<tenon::tensor<double>>(dynet::open(folder / "x"), "a").at({300, 2, 148}) == 135'448);
}

TEST_CASE("a name that could not be read back is refused") {
  const scratch_folder folder;
  const floats values{1};
  for (const char* name : {"", "/", "a b", "a\nb", "a\tb", "a#b", "a#2", "a#grad", "#"}) {
    CAPTURE(name);
    CHECK(error_of([&] { dynet::write(folder / "x", {{name, values}}); }).code() == errc::invalid_argument);
  }
}
