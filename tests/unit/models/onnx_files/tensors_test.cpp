#include <cstdint>
#include <string>
#include <vector>

#include "support.hpp"

namespace onnx_testing {
namespace {

tenon::error refusal_of(onnx::tensor_proto tensor) {
  tensor.name = "w";
  const std::string bytes = tenon::pb::to_string(model_of({tensor}));
  return testing::error_of([&] { return tensor_in(tenon::params::open_bytes(bytes), "w"); });
}

onnx::sparse_tensor_proto sparse_floats(std::vector<std::int64_t> dims,
                                        const std::vector<std::int64_t>& indices) {
  return {onnx::make_tensor("s", floats(indices.size(), 7)), onnx::make_tensor("", indices), std::move(dims)};
}

TEST_CASE("typed lists give what raw data does") {
  for (const std::string family : {"types", "packed"}) {
    const tenon::weight_file raw = tenon::params::open(fixture((family + "_raw.onnx").c_str()));
    const tenon::weight_file typed = tenon::params::open(fixture((family + "_typed.onnx").c_str()));
    CHECK(raw.entries().size() >= 8);
    for (const tenon::weight_entry& entry : raw.entries())
      CHECK(tensor_in(raw, entry.name) == tensor_in(typed, entry.name));
  }
}

TEST_CASE("4-bit integers widen, the first from the low bits") {
  tenon::tensor<std::int8_t> values;
  tenon::params::open(fixture("packed_typed.onnx")).read("int4", values);
  CHECK(std::vector(values.begin(), values.end()) == std::vector<std::int8_t>{-8, 7, -1, 0, 1, -2, 3, -4, 5});
}

TEST_CASE("raw data and one run of floats are viewed where they lie") {
  const std::string bytes = tenon::pb::to_string(
      model_of({onnx::make_tensor("raw", floats{1, 2}),
                {.dims = {2}, .data_type = onnx::data_type::FLOAT, .float_data = {3, 4}, .name = "run"}}));
  const tenon::weight_file file = tenon::params::open_bytes(bytes);
  for (const char* name : {"raw", "run"}) {
    const auto* data = reinterpret_cast<const char*>(file.stored(name).bytes.data());
    CHECK((data > bytes.data() && data < bytes.data() + bytes.size()));
  }
  CHECK(values_in(file, "run") == floats{3, 4});
}

struct biased {
  tenon::tensor<float> bias;
};

TEST_CASE("load takes a model under any name, and its metadata is kept") {
  const testing::scratch_folder folder;
  onnx::model_proto model = model_of({onnx::make_tensor("bias", floats{1, 2, 3})});
  model.metadata_props = {{"author", "me"}};
  const auto path = folder.file("download", tenon::pb::to_string(model));
  biased layer;
  tenon::params::load(path, layer);
  CHECK(floats(layer.bias.begin(), layer.bias.end()) == floats{1, 2, 3});
  CHECK(tenon::params::open(path).metadata().at("author") == "me");
}

TEST_CASE("a tensor of a later type is listed, and the others stay readable") {
  const std::string bytes = tenon::pb::to_string(
      model_of({{.data_type = 99, .name = "later"},
                {.dims = std::vector<std::int64_t>(17, 1), .data_type = 1, .name = "deep"},
                onnx::make_tensor("w", floats{5})}));
  const tenon::weight_file file = tenon::params::open_bytes(bytes);
  CHECK(testing::contains(file.find("later")->unreadable, "99"));
  CHECK(testing::contains(file.find("deep")->unreadable, "16 axes"));
  CHECK(values_in(file, "w") == floats{5});
}

TEST_CASE("data that does not fit its tensor is refused") {
  using enum tenon::errc;
  using type = onnx::data_type;
  CHECK(refusal_of({.dims = {2}, .data_type = type::FLOAT, .raw_data = "1234"}).message() ==
        "float32 of shape [2] needs 8 bytes, but the tensor has 4");
  CHECK(refusal_of({.dims = {2}, .data_type = type::FLOAT, .float_data = {1}}).code() == shape_mismatch);
  CHECK(refusal_of({.dims = {2}, .data_type = type::STRING}).code() == shape_mismatch);
  CHECK(refusal_of({.dims = {-1}, .data_type = type::FLOAT}).code() == out_of_range);
  CHECK(refusal_of({.data_type = type::FLOAT, .float_data = {1}, .raw_data = "1234"}).code() == duplicate);
  CHECK(refusal_of({.data_type = type::FLOAT, .int32_data = {1}}).code() == type_mismatch);
  CHECK(refusal_of({.data_type = type::INT8, .int32_data = {128}}).code() == out_of_range);
  CHECK(refusal_of({.data_type = type::UINT16, .int32_data = {-1}}).code() == out_of_range);
  CHECK(refusal_of({.data_type = type::UINT32, .uint64_data = {1ULL << 32U}}).code() == out_of_range);
  CHECK(refusal_of({.raw_data = "1234"}).where().path == "w");
}

TEST_CASE("a sparse tensor is expanded") {
  floats dense;
  onnx::read_tensor(sparse_floats({4}, {1, 3}), dense);
  CHECK(dense == floats{0, 7, 0, 7});

  const onnx::tensor_proto nibbles{.dims = {2}, .data_type = onnx::data_type::INT4, .raw_data = "\x3F"};
  onnx::read_tensor(
      onnx::sparse_tensor_proto{nibbles, onnx::make_tensor("", std::vector<std::int64_t>{1, 2}), {3}}, dense);
  CHECK(dense == floats{0, -1, 3});
}

TEST_CASE("sparse indices must rise and stay inside the shape") {
  for (const std::vector<std::int64_t>& indices : {std::vector<std::int64_t>{1, 1}, {2, 1}, {1, 4}, {-1, 1}})
    CHECK_THROWS_AS(onnx::read_tensor(sparse_floats({4}, indices), floats()), tenon::error);
}

TEST_CASE("an extent or a sparse index past 32 bits is not cut down to one that fits") {
  CHECK(refusal_of({.dims = {0x1'0000'0001}, .data_type = onnx::data_type::FLOAT, .raw_data = "1234"})
            .where()
            .path == "w");
  CHECK_THROWS_AS(onnx::read_tensor(sparse_floats({4}, {0x1'0000'0001}), floats()), tenon::error);
}

TEST_CASE("sparse tensors share one limit") {
  onnx::model_proto model = model_of({});
  model.graph->sparse_initializer = {sparse_floats({100}, {1}), sparse_floats({100}, {2})};
  model.graph->sparse_initializer[0].values->name = "other";
  const std::string bytes = tenon::pb::to_string(model);
  CHECK(tenon::params::open_bytes(bytes, {.limits = {.constant_bytes = 800}}).entries().size() == 2);
  CHECK(testing::error_of([&] {
          return tenon::params::open_bytes(bytes, {.limits = {.constant_bytes = 799}});
        }).code() == tenon::errc::limit);
  CHECK(testing::error_of([&] {
          return tenon::params::open_bytes(bytes, {.limits = {.header_bytes = 199}});
        }).code() == tenon::errc::limit);
}

TEST_CASE("an error about external data names the model and the data file") {
  const testing::scratch_folder folder;
  std::filesystem::create_directory(folder / "inner");
  testing::write_file(folder / "outside.bin", "12345678");
  testing::write_file(folder / "inner/short.bin", "1234567");
  const auto refusal = [&](const std::string& location) {
    const auto path =
        folder.file("inner/model.onnx", tenon::pb::to_string(model_of({external_tensor(2, location)})));
    const tenon::error failure = testing::error_of([&] { return tenon::params::open(path); });
    CHECK(failure.where() == tenon::location{.file = path.string(), .path = "w"});
    CHECK(testing::contains(failure.message(), location));
    return failure.code();
  };
  CHECK(refusal("short.bin") == tenon::errc::truncated);
  CHECK(refusal("absent.bin") == tenon::errc::io);
  CHECK(refusal("../outside.bin") == tenon::errc::unsupported);
  CHECK(refusal((folder / "outside.bin").string()) == tenon::errc::unsupported);
}

TEST_CASE("bytes in memory have no external data") {
  CHECK(testing::contains(refusal_of(external_tensor(2, "w.bin")).message(), "no folder"));
}

TEST_CASE("read_tensor takes a file of one tensor") {
  const testing::scratch_folder folder;
  const std::vector<std::string> words{"a", "", "c"};
  tenon::pb::write(folder / "input_0.pb",
                   onnx::make_tensor("x", tenon::tensor_view<const std::string>(words.data(), {3})));
  tenon::tensor<std::string> read;
  onnx::read_tensor(folder / "input_0.pb", read);
  CHECK(std::vector(read.begin(), read.end()) == words);
}

TEST_CASE("a file that is cut anywhere is refused") {
  const std::string bytes = tenon::pb::to_string(model_of({onnx::make_tensor("w", floats{1, 2})}));
  for (std::size_t size = 0; size < bytes.size(); ++size)
    CHECK_THROWS_AS(static_cast<void>(tenon::params::open_bytes(std::string_view(bytes).substr(0, size))),
                    tenon::error);
}

}  // namespace
}  // namespace onnx_testing
