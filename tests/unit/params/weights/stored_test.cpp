#include <tenon/params/save/writing.hpp>
#include <tenon/weights.hpp>

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace stored_test {

/// What a writer receives for the first entry of `file`.
std::string fed_bytes(const tenon::weight_file& file, tenon::detail::feed_options options) {
  std::string bytes;
  const auto append = [&](std::string_view part) { bytes += part; };
  const tenon::progress_callback unreported;
  tenon::detail::weight_feed(file, unreported, options)
      .write(0, file.entries()[0].dtype, tenon::memory_order::row_major, append);
  return bytes;
}

std::string bytes_of(const floats& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

/// Like a store that must parse or inflate: it has no elements in place.
struct dense_only_store final : tenon::detail::weight_store {
  explicit dense_only_store(tenon::weight_file file) : original(std::move(file)) {}

  void fill(std::size_t index, const tenon::weight_entry& /*entry*/,
            const tenon::detail::tensor_target& to) const override {
    REQUIRE_FALSE(to.strides);
    read_entry(tenon::detail::index_of(original), index, box_of(to));
  }

  tenon::weight_file original;
};

/// Fills every other item of a list from `values`, by way of a `dense_only_store`.
template <class To, class From>
std::vector<To> spread(const std::vector<From>& values) {
  const tenon::weight_file file{{"w", values}};
  tenon::detail::weight_index index = tenon::detail::index_of(file);
  index.store = std::make_shared<dense_only_store>(file);
  std::vector<To> result(2 * values.size());
  read_entry(index, 0,
             tenon::detail::box_of({.data = result.data(),
                                    .type = tenon::dtype_of<To>,
                                    .shape = {values.size()},
                                    .strides = tenon::extents{2}}));
  return result;
}

}  // namespace stored_test

using namespace stored_test;

TEST_CASE("a strided entry is stored as it lies, read and written gathered, and has no plain view") {
  const auto matrix = counting({2, 3});
  const tenon::weight_file whole{{"w", matrix}};
  const tenon::weight_file file{{"w", whole.stored("w").slice(1, 1, 2)}};
  CHECK(file.stored("w").bytes.data() == static_cast<const void*>(matrix.data() + 1));
  CHECK(file.stored("w").strides == tenon::extents{3, 1});
  CHECK(tensor_in<floats>(file, "w") == floats{1, 2, 4, 5});
  CHECK(fed_bytes(file, {.keeps_blocks = true}) == bytes_of({1, 2, 4, 5}));
  CHECK(contains(message_of([&] { return file.view<float>("w"); }), "its elements are not contiguous"));
}

TEST_CASE("a target with gaps is filled from a store that can fill only dense ones") {
  using strings = std::vector<std::string>;
  CHECK(spread<double>(std::vector{1, -2, 3}) == std::vector<double>{1, 0, -2, 0, 3, 0});
  CHECK(spread<std::string>(strings{"a", "b"}) == strings{"a", "", "b", ""});
  CHECK(spread<float>(floats{}).empty());
}

TEST_CASE("a writer chooses whether blocks pass through or arrive as floats") {
  const std::string blocks = q8_blocks({1, 2, 3, 4});
  const tenon::weight_file file{{"w", q8_view(blocks, {2, 64}).slice(1, 32, 32)}};
  CHECK(file.entries()[0].blocks == tenon::block_format::q8_0);
  CHECK(fed_bytes(file, {.keeps_blocks = true}) == q8_blocks({2, 4}));
  floats decoded(32, 2);
  decoded.resize(64, 4);
  CHECK(fed_bytes(file, {}) == bytes_of(decoded));
  CHECK(contains(message_of([&] { return file.view<float>("w"); }), "it is stored as Q8_0 blocks"));
}

TEST_CASE("blocks that tenon does not decode are still stored and passed through") {
  const std::string block(66, 'x');
  const tenon::weight_file file{{"w", tenon::stored_view{.blocks = tenon::block_format::iq2_xxs,
                                                         .shape = {256},
                                                         .bytes = std::as_bytes(std::span(block))}}};
  CHECK(file.stored("w").bytes.size() == 66);
  CHECK(fed_bytes(file, {.keeps_blocks = true}) == block);
  CHECK(contains(message_of([&] { return fed_bytes(file, {}); }), "IQ2_XXS"));
  CHECK(contains(message_of([&] { return tensor_in(file, "w"); }), "IQ2_XXS"));
}

TEST_CASE("an unreadable entry is neither stored nor written") {
  const floats values{1};
  const auto file = with_unreadable({{"a", values}, {"b", values}}, "b", "it is sparse");
  CHECK(message_of([&] { return file.stored("b"); }) == "b: cannot read this tensor: it is sparse");
  CHECK(message_of([&] { return fed_bytes(file, {.keeps_blocks = true}); }) ==
        "b: cannot read this tensor: it is sparse");
}
