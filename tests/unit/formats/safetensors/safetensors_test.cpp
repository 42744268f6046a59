#include <tenon/safetensors.hpp>

#include <complex>
#include <cstdint>
#include <string>

#include "unit/params/weights/support.hpp"

using namespace testing;
using tenon::errc;
namespace safetensors = tenon::safetensors;

namespace {

std::filesystem::path fixture(const std::string& name) {
  return source("tests/unit/formats/safetensors/fixtures") / name;
}

tenon::error error_for(std::string_view bytes) {
  const scratch_folder folder;
  return error_of([&] { return safetensors::open(folder.file("x.safetensors", bytes)); });
}

std::string file_of(const std::string& header, std::size_t data_bytes) {
  return std::string{static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256)} +
         std::string(6, '\0') + header + std::string(data_bytes, '\0');
}

}  // namespace

TEST_CASE("writing gives the official writer's bytes") {
  const scratch_folder folder;
  for (const char* name : {"every_dtype.safetensors", "metadata.safetensors", "unicode_names.safetensors"}) {
    safetensors::write(folder / name, safetensors::open(fixture(name)));
    CHECK(read_file(folder / name) == read_file(fixture(name)));
  }
}

TEST_CASE("metadata is written and read") {
  const scratch_folder folder;
  const tenon::weight_metadata metadata{{"format", "pt"}, {"note", "a \"{\" and\na line"}};
  safetensors::write(folder / "x", tenon::weight_file(), {.metadata = metadata});
  CHECK(safetensors::open(folder / "x").metadata() == metadata);
}

TEST_CASE("a column-major tensor is stored row-major, and viewed in place") {
  const scratch_folder folder;
  const auto columns = counting({400, 500}, tenon::memory_order::column_major);
  safetensors::write(folder / "x", {{"w", columns}});
  const auto file = safetensors::open(folder / "x");
  CHECK(file.view<float>("w")[1] == 400);
  CHECK((tensor_in<tenon::tensor<float>>(file, "w") == columns));
}

TEST_CASE("a misaligned tensor is read but not viewed") {
  const scratch_folder folder;
  const auto file = safetensors::open(
      folder.file("x", file_of(R"({"w":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}} )", 4)));
  CHECK(tensor_in<floats>(file, "w") == floats{0});
  CHECK(contains(message_of([&] { return file.view<float>("w"); }), "misaligned"));
}

TEST_CASE("a sharded model reads as the whole one") {
  const scratch_folder folder;
  safetensors::write(folder / "x", safetensors::open(fixture("sharded/model.safetensors.index.json")));
  const auto joined = safetensors::open(folder / "x");
  const auto whole = safetensors::open(fixture("state_dict.safetensors"));
  CHECK(names_in(joined) == names_in(whole));
  CHECK(read_all(joined) == read_all(whole));
}

TEST_CASE("an index must agree with its shards") {
  const scratch_folder folder;
  const floats values{1};
  safetensors::write(folder / "one", {{"a", values}});
  safetensors::write(folder / "two", {{"a", values}, {"b", values}});
  const auto failure = [&](const std::string& map) {
    return error_of(
        [&] { return safetensors::open(folder.file("index.json", R"({"weight_map":)" + map + '}')); });
  };
  CHECK(failure(R"({"b":"one"})").message() == R"(the index puts this tensor in "one", which lacks it)");
  CHECK(failure(R"({"a":"one","a":"two"})").code() == errc::duplicate);
  CHECK(failure(R"({"a":"../one"})").code() == errc::unsupported);
  CHECK(failure(R"({"a":"three"})").where().file == (folder / "three").string());
  CHECK(failure("[]").code() == errc::syntax);
}

TEST_CASE("the index settles a name that two shards hold, and hides no other") {
  const scratch_folder folder;
  const floats old{1};
  const floats fresh{9};
  safetensors::write(folder / "base", {{"a", old}, {"b", old}, {"unlisted", old}});
  safetensors::write(folder / "overlay", {{"a", fresh}, {"b", fresh}});
  const auto index = folder.file("index.json", R"({"weight_map":{"a":"base","b":"overlay"}})");
  const auto file = safetensors::open(index);
  CHECK(names_in(file) == names{"a", "unlisted", "b"});
  CHECK(tensor_in<floats>(file, "a") == old);
  CHECK(file.view<float>("b")[0] == 9);

  safetensors::write(folder / "overlay", {{"b", fresh}, {"unlisted", fresh}});
  CHECK(error_of([&] { return safetensors::open(index); }).code() == errc::duplicate);
}

TEST_CASE("a file cut anywhere is called truncated") {
  const std::string whole = read_file(fixture("metadata.safetensors"));
  for (std::size_t size = 0; size < whole.size(); ++size)
    CHECK(error_for(whole.substr(0, size)).code() == errc::truncated);
}

TEST_CASE("a bad header names its fault and the tensor") {
  const std::string good =
      R"({"a":{"dtype":"U8","shape":[2],"data_offsets":[0,2]},"b":{"dtype":"I8","shape":[1],"data_offsets":[2,3]}})";
  const auto fails = [&](std::string_view from, std::string_view to, std::string_view wanted) {
    const std::string message = error_for(file_of(replaced(good, from, to), 3)).what();
    CAPTURE(message);
    CHECK(contains(message, wanted));
  };
  fails("[2,3]", "[1,2]", R"(b: this tensor overlaps "a")");
  fails("[2,3]", "[3,4]", "b: there is a gap");
  fails("[2,3]", "[3,2]", "b: int8 of shape [1] takes 1 bytes");
  fails("[2,3]", "[2,3,4]", "b: a tensor needs");
  fails("\"b\"", "\"a\"", "a: two tensors have this name");
  fails("I8", "int8", R"(b: unknown dtype "int8")");
  fails("[1]", "[-1]", "b: expected an integer that is not negative");
  fails("[1]", "[1.0]", "b: expected an integer that is not negative");
  fails("[1]", "[4294967296,4294967296]", "overflows");
  fails("[1]", "[1],\"shape\":[1]", "given twice");
  fails("[1]", "[1],\"extra\":" + std::string(200, '['), "limits.depth");
  fails("[2,3]", "[2,3],", "expected a key in double quotes");
  fails("{", R"({"__metadata__":{"step":1},)", "__metadata__: expected a string");
  CHECK(contains(error_for(file_of(good, 4)).message(), "1 bytes are left over"));
}

TEST_CASE("an extent must be a plain integer, and a number under an unknown key need only be JSON") {
  const auto with = [](const std::string& extent, const std::string& note) {
    return file_of(
        R"({"w":{"dtype":"U8","shape":[)" + extent + R"(],"data_offsets":[0,1],"note":)" + note + "}}", 1);
  };
  for (const char* extent : {"1.0", "1e0", "-1", "18446744073709551617", "true"}) {
    INFO(extent);
    CHECK(contains(error_for(with(extent, "0")).message(), "expected an integer that is not negative"));
  }
  for (const char* note : {"1.", "-", "01", "nul", "-Inf"}) {
    INFO(note);
    CHECK(error_for(with("1", note)).code() == errc::syntax);
  }
  const scratch_folder folder;
  CHECK(names_in(safetensors::open(folder.file("x", with("1", "[1e999, -Infinity, null]")))) == names{"w"});
}

TEST_CASE("a wrong kind of file is named") {
  CHECK(contains(error_for("version https://git-lfs.github.com/spec/v1\n").message(), "Git LFS"));
  CHECK(contains(error_for("<html><body>Not found</body></html>").message(), "HTML"));
  CHECK(error_for("some other text").code() == errc::wrong_format);
}

TEST_CASE("what the format cannot hold is refused") {
  const scratch_folder folder;
  const auto code_for = [&](const std::string& name, const auto& tensor) {
    return error_of([&] { safetensors::write(folder / "x", {{name, tensor}}); }).code();
  };
  CHECK(code_for("__metadata__", floats{1}) == errc::unsupported);
  CHECK(code_for("caf\xE9", floats{1}) == errc::unsupported);
  CHECK(code_for("w", names{"text"}) == errc::unsupported);
  CHECK(code_for("w", std::vector<std::complex<double>>(1)) == errc::type_mismatch);
}
