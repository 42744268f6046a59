#include <tenon/safetensors.hpp>
#include <tenon/tflite.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "support.hpp"

namespace {

/// Compares every constant with the answers beside the model, bit for bit.
void check_weights(const std::filesystem::path& folder) {
  CAPTURE(folder);
  const tenon::weight_file found = tenon::tflite::open(folder / "model.tflite");
  const tenon::weight_file expected = tenon::safetensors::open(folder / "weights.safetensors");
  CHECK(found.entries().size() == expected.entries().size());
  for (const tenon::weight_entry& entry : expected.entries()) {
    CAPTURE(entry.name);
    tenon::any_tensor tensor;
    found.read(entry.name, tensor);
    const tenon::stored_view bits = tenon::detail::source_of(tensor);
    CHECK(bits.dtype == entry.dtype);
    CHECK(bits.shape == entry.shape);
    CHECK(std::ranges::equal(bits.bytes, expected.stored(entry.name).bytes));
  }
}

template <class T = float>
std::vector<T> entry_values(const tenon::weight_file& file, std::string_view name) {
  tenon::tensor<T> tensor;
  file.read(name, tensor);
  return {tensor.begin(), tensor.end()};
}

}  // namespace

TEST_CASE("constants are the interpreter's, bit for bit") {
  for (const char* name : {"custom-op", "odd-constants", "offset-buffers", "old-style", "signatures"})
    check_weights(fixture(std::string(name) + "/model").parent_path());
}

TEST_CASE("so are those of every model of the corpus" * testing::needs_corpus()) {
  for (const auto& folder : std::filesystem::directory_iterator(testing::corpus("tflite/models")))
    check_weights(folder.path());
}

TEST_CASE("a quantized entry gives its integers and its scales") {
  const tenon::weight_file file = tenon::tflite::open(fixture("constants"));
  const tenon::weight_entry& entry = *file.find("one_zero_point");
  CHECK(entry.dtype == tenon::dtype::float32);
  CHECK(*entry.quantization == tenon::quantization{tenon::dtype::int8, {1, 2}, {1}});
  CHECK(values_of<std::int8_t>(file.stored(entry.name)) == std::vector<std::int8_t>{3, 3});
  CHECK(entry_values(file, entry.name) == std::vector<float>{2, 4});
}

TEST_CASE("strings, four-bit integers and blocks are read") {
  const tenon::weight_file file = tenon::tflite::open(fixture("constants"));
  CHECK(entry_values<std::string>(file, "words") == std::vector<std::string>{"cat", ""});
  CHECK(entry_values(file, "nibbles") == std::vector<float>{0.5, -0.5, -4});
  CHECK(entry_values(file, "blocks") == std::vector<float>{1, 2, 6, 8, 20, 24, 56, 64});
  CHECK(entry_values(file, "scaled_floats") == std::vector<float>{1.5});
  CHECK(file.find("handle") == nullptr);
}

TEST_CASE("a repeated name gets a number that no other tensor has") {
  const tenon::weight_file file = tenon::tflite::open(fixture("constants"));
  CHECK(entry_values<int>(file, "a") == std::vector{6});
  CHECK(entry_values<int>(file, "a#2") == std::vector{7});
  CHECK(entry_values<int>(file, "a#3") == std::vector{8});
  CHECK(file.find("a")->incidental);
}

TEST_CASE("a tensor that cannot be read is refused by name, and the others are not") {
  const tenon::weight_file file = tenon::tflite::open(fixture("constants"));
  for (const auto& fault :
       {std::array{"sparse", "it is sparse"}, std::array{"few_scales", "needs 3 scales"},
        std::array{"short", "has 15 bytes"}, std::array{"bad_words", "outside its buffer"}}) {
    const tenon::error failure = testing::error_of([&] { file.read(fault[0], tenon::any_tensor()); });
    CHECK(failure.where().path == fault[0]);
    CHECK(testing::contains(failure.message(), fault[1]));
  }
}

TEST_CASE("tensors that share a buffer count against the limits") {
  CHECK(tenon::tflite::open(fixture("shared_buffer")).entries().size() == 51);
  for (const tenon::limits& bounds :
       {tenon::limits{.header_bytes = 10'000}, tenon::limits{.constant_bytes = 100'000}}) {
    CHECK(testing::error_of([&] {
            return tenon::tflite::open(fixture("shared_buffer"), {.limits = bounds});
          }).code() == tenon::errc::limit);
  }
}

TEST_CASE("another kind of file is named") {
  const auto other = fixture("old-style/model").replace_filename("weights.safetensors");
  const tenon::error failure = testing::error_of([&] { return tenon::tflite::open(other); });
  CHECK(failure.code() == tenon::errc::wrong_format);
  CHECK(testing::contains(failure.message(), "a safetensors file"));
  CHECK(failure.where().file == tenon::detail::path_text(other));
}
