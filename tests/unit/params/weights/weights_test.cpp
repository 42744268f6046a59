#include <tenon/weights.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;
using tenon::errc;

TEST_CASE("an entry is read by name, keeping logical indices in either memory order") {
  const auto matrix = counting({2, 3});
  const tenon::weight_file file{{"w", matrix}};
  tenon::tensor<double> columns({0}, tenon::memory_order::column_major);
  file.read("w", columns);
  CHECK(std::vector(columns.begin(), columns.end()) == std::vector<double>{0, 3, 1, 4, 2, 5});
}

TEST_CASE("entries keep their order, and are found by name") {
  const floats values{1};
  const tenon::weight_file file{{"b", values}, {"c", values}, {"a", values}};
  CHECK(names_in(file) == names{"b", "c", "a"});
  CHECK(file.find("a") == &file.entries()[2]);
  CHECK(file.find("aa") == nullptr);
}

TEST_CASE("an unknown name gets a suggestion") {
  const floats values{1};
  CHECK(message_of([&] { return tensor_in({{"kernel", values}}, "kernal"); }) ==
        R"(no tensor is named "kernal"; did you mean "kernel"?)");
}

TEST_CASE("a repeated name is refused") {
  const floats values{1};
  CHECK(message_of([&] { return tenon::weight_file{{"a", values}, {"b", values}, {"a", values}}; }) ==
        "a: two tensors have this name");
}

TEST_CASE("a lossy conversion must be asked for") {
  const std::vector<double> wide{0.1};
  const tenon::weight_file file{{"w", wide}};
  floats narrow;
  CHECK(error_of([&] { file.read("w", narrow); }).code() == errc::type_mismatch);
  CHECK(narrow.empty());
  file.read("w", narrow, {.allow_lossy = true});
  CHECK(narrow == floats{0.1F});
}

TEST_CASE("a view must have the entry's dtype") {
  const floats values{1};
  const tenon::weight_file file{{"w", values}};
  CHECK(file.view<float>("w").data() == values.data());
  CHECK(error_of([&] { return file.view<std::int32_t>("w"); }).code() == errc::type_mismatch);
}

TEST_CASE("a shard must lie inside the model's folder") {
  CHECK(tenon::detail::shard_path("model", "./a/../b.bin") == "model/b.bin");
  for (const std::string& name : names{"", "/b.bin", "../b.bin", "a/../../b.bin", {"b\0c", 3}}) {
    CHECK(error_of([&] { return tenon::detail::shard_path("model", name); }).code() == errc::unsupported);
  }
}

#ifndef _WIN32
TEST_CASE("on POSIX, a name that only Windows reads otherwise is a file inside the folder") {
  for (const std::string name : {"..\\b.bin", "C:b.bin", "nul.bin", "b."})
    CHECK(tenon::detail::shard_path("model", name) == "model/" + name);
}
#endif

TEST_CASE("a file that shrinks after it is opened gives an error") {
  const scratch_folder folder;
  const tenon::detail::stored_file file(folder.file("data", std::string(20'000, 'x')));
  std::filesystem::resize_file(folder / "data", 10);
  CHECK(error_of([&] { file.check_unchanged(); }).code() == errc::truncated);
}

TEST_CASE("an unreadable entry is listed, taking it is an error, and the others stay readable") {
  const floats values{1, 2};
  const auto file = with_unreadable({{"a", values}, {"b", values}}, "a", "it is sparse");
  const std::string refusal = "a: cannot read this tensor: it is sparse";
  CHECK(file.entries()[0].unreadable == "it is sparse");
  CHECK(message_of([&] { return tensor_in(file, "a"); }) == refusal);
  CHECK(message_of([&] { return file.view<float>("a"); }) == refusal);
  CHECK(tensor_in<floats>(file, "b") == values);
}
