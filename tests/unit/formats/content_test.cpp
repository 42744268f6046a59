#include <tenon/params.hpp>

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace {

/// A safetensors file of one byte named `w`, whose header is padded to `length`.
std::string safetensors_with_header_of(std::size_t length, const std::string& leading_blanks = "") {
  std::string bytes;
  for (unsigned shift = 0; shift < 64; shift += 8)
    bytes += static_cast<char>(std::uint64_t{length} >> shift & 0xFFU);
  bytes += leading_blanks + R"({"w":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}})";
  bytes.resize(8 + length, ' ');
  return bytes + '.';
}

}  // namespace

TEST_CASE("a file opens by its content under the extension of any other format") {
  const scratch_folder folder;
  const std::vector<std::string> extensions{
      ".safetensors", ".safetensors.index.json", ".npy", ".dynet", ".json", ".gguf", ".pt", ".npz"};
  for (const std::string& own : extensions) {
    tenon::params::save(folder / ("saved" + own), floats{1, 2}, {.prefix = "w"});
    for (const std::string& other : extensions) {
      INFO(own, " as ", other);
      const auto file = tenon::params::open(folder.file("copy" + other, read_file(folder / ("saved" + own))));
      CHECK(tensor_in<floats>(file, file.entries().at(0).name) == floats{1, 2});
    }
  }
}

TEST_CASE("safetensors opens whatever other magic its header's length spells") {
  // As bytes, these are "{", "[", a pickle, gzip, an ONNX model, "a:" and a byte order mark.
  for (const std::size_t length : {0x7BU, 0x5BU, 0x0280U, 0x088B1FU, 0x3A0808U, 0x3A61U, 0xBFBBEFU}) {
    for (const char* blanks : {"", " \n"}) {
      CAPTURE(length);
      const std::string bytes = safetensors_with_header_of(length, blanks);
      CHECK(names_in(tenon::params::open_bytes(bytes)) == names{"w"});
    }
  }
}

TEST_CASE("an HDF5 file is known whatever its user block holds") {
  const scratch_folder folder;
  const std::string whole = read_file(source("tests/unit/formats/hdf5/fixtures/small.h5"));
  for (std::string block : {"", R"({"note": 1})", "<html>", "name: 1"}) {
    CAPTURE(block);
    block.resize(512, ' ');
    const auto path = folder.file("blob", block + whole);
    CHECK(tenon::identify(path) == tenon::file_kind::hdf5);
    CHECK(names_in(tenon::params::open(path)) == names{"dense/kernel"});
  }
}

TEST_CASE("text opens after a byte order mark and blank lines") {
  const scratch_folder folder;
  for (const char* name : {"m.dynet", "m.json", "m.safetensors.index.json"}) {
    tenon::params::save(folder / name, floats{1}, {.prefix = "w"});
    const auto path = folder.file("blob", "\xEF\xBB\xBF\r\n\n " + read_file(folder / name));
    CHECK(names_in(tenon::params::open(path)) == names{"w"});
  }
}

TEST_CASE("a file without tensors opens") {
  const scratch_folder folder;
  for (const char* name :
       {"m.dynet", "m.json", "m.safetensors", "m.safetensors.index.json", "m.npz", "m.pt", "m.gguf"}) {
    CAPTURE(std::string(name));
    tenon::params::write(folder / name, tenon::weight_file());
    CHECK(tenon::params::open(folder / name).entries().empty());
  }
  CHECK(tenon::params::open(folder.file("blank.dynet", "\n\n\n")).entries().empty());
  CHECK(tenon::params::open(folder.file("no_groups", "[]")).entries().empty());
}

TEST_CASE("an index opens although it has the keys of a model") {
  const scratch_folder folder;
  tenon::params::save(folder / "a.safetensors", floats{1}, {.prefix = "w/vars"});
  const auto index = folder.file(
      "index", R"({"library": "x", "class_name": "y", "weight_map": {"w/vars": "a.safetensors"}})");
  CHECK(names_in(tenon::params::open(index)) == names{"w/vars"});
  CHECK(names_in(tenon::safetensors::open(index)) == names{"w/vars"});
}

TEST_CASE("the extension chooses whose error a file of no known kind gets") {
  const scratch_folder folder;
  const auto refusal = [&](const char* name, const char* content = "some words") {
    const tenon::error failure = error_of([&] { return tenon::params::open(folder.file(name, content)); });
    CHECK(failure.code() == tenon::errc::wrong_format);
    CHECK(failure.where().file == tenon::detail::path_text(folder / name));
    return failure.message();
  };
  CHECK(contains(refusal("m.safetensors"), "not a safetensors file"));
  CHECK(contains(refusal("m.GGUF"), "not a GGUF file"));
  CHECK(contains(refusal("m.pth"), "not a PyTorch checkpoint"));
  CHECK(contains(refusal("m.npz"), "not an .npz file"));
  CHECK(contains(refusal("m.h5"), "not an HDF5 file"));
  CHECK(contains(refusal("m.onnx"), "not a binary ONNX model"));
  CHECK(refusal("m.txt") == "this is a file of no kind that tenon knows");
  CHECK(refusal("m.txt", "node {}") == "this is a TensorFlow graph");
  CHECK(contains(refusal("m.onnx", "version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
  CHECK(contains(refusal("m.txt", "22 serialization::archive 14"), "Boost archive from DyNet 1"));
}

TEST_CASE("every kind has a name of its own") {
  for (int kind = 1; kind <= static_cast<int>(tenon::file_kind::proto_schema); ++kind)
    CHECK(name_of(static_cast<tenon::file_kind>(kind)) != name_of(tenon::file_kind::unknown));
}
