#include <tenon/io/zip/writer.hpp>
#include <tenon/npz.hpp>

#include <bit>
#include <memory>
#include <string>
#include <vector>

#include "unit/formats/npz/cases.hpp"

using namespace testing;
using tenon::errc;
namespace npz = tenon::npz;

namespace {

std::filesystem::path fixture(const std::string& name) {
  return source("tests/unit/formats/npz/fixtures") / name;
}

}  // namespace

TEST_CASE("the corpus of .npz files gives its answers" * needs_corpus()) {
  check_cases("npz", &npz::open, "bzip2.npz");
}

TEST_CASE("stored, deflated, streamed and Zip64 archives give the same arrays") {
  for (const char* name : {"savez.npz", "savez_compressed.npz", "streamed.npz", "zip64.npz"})
    check_answer(npz::open(fixture(name)), fixture("savez.safetensors"));
  for (const char* name : {"fortran.npz", "fortran_compressed.npz"})
    check_answer(npz::open(fixture(name)), fixture("fortran.safetensors"));
  check_answer(npz::open(fixture("dtypes.npz")), fixture("dtypes.safetensors"));
}

TEST_CASE("writing gives the bytes of numpy.savez") {
  const scratch_folder folder;
  for (const std::string name : {"savez.npz", "fortran.npz", "names.npz", "empty_archive.npz"}) {
    CAPTURE(name);
    npz::write(folder / name, npz::open(fixture(name)));
    CHECK(read_file(folder / name) == read_file(fixture(name)));
  }
  npz::write(folder / "inflated.npz", npz::open(fixture("fortran_compressed.npz")));
  CHECK(read_file(folder / "inflated.npz") == read_file(fixture("fortran.npz")));
}

TEST_CASE("an array of many runs is converted and transposed as it is read") {
  const scratch_folder folder;
  const auto columns = counting({300, 7, 70}, tenon::memory_order::column_major);
  npz::write(folder / "x.npz", {{"x", columns}});
  const auto file = npz::open(folder / "x.npz");
  CHECK(tensor_in<tenon::tensor<float>>(file, "x") == columns);
  CHECK(tensor_in<tenon::tensor<double>>(file, "x")[columns.size() - 1] == 300 * 7 * 70 - 1);
}

TEST_CASE("a damaged member fails its CRC, by whichever way it is taken") {
  const scratch_folder folder;
  for (const char* name : {"bad_crc.npz", "bad_crc_compressed.npz"}) {
    const auto file = npz::open(fixture(name));
    CHECK(contains(message_of([&] { return read_all(file); }), "CRC"));
    CHECK(contains(message_of([&] { npz::write(folder / "copy.npz", file); }), "CRC"));
  }
  const auto stored = npz::open(fixture("bad_crc.npz"));
  CHECK(contains(message_of([&] { return stored.stored(stored.entries()[0].name); }), "CRC"));
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("skip_checksums reads a damaged member") {
  for (const char* name : {"bad_crc.npz", "bad_crc_compressed.npz"})
    CHECK_FALSE(read_all(npz::open(fixture(name), {.skip_checksums = true})).empty());
}

TEST_CASE("objects, strings and records are listed with their reasons") {
  const auto file = npz::open(fixture("object_among_numbers.npz"));
  CHECK(contains(file.find("config")->unreadable, "pickled"));
  CHECK(contains(file.find("name")->unreadable, "strings"));
  CHECK(contains(file.find("rec")->unreadable, "structured"));
  CHECK(contains(npz::open(fixture("bzip2.npz")).entries()[0].unreadable, "bzip2"));
}

TEST_CASE("a member that only bears the name of an array is unreadable") {
  const scratch_folder folder;
  tenon::detail::zip_writer archive(folder / "x.npz");
  archive.add("__MACOSX/._w.npy", [](const auto& put) { put("attributes"); });
  archive.commit();
  CHECK(contains(npz::open(folder / "x.npz").entries()[0].unreadable, "no .npy file"));
}

TEST_CASE("a shape that its member cannot hold is refused on opening") {
  CHECK(contains(message_of([] { return npz::open(fixture("huge_shape.npz")); }),
                 sizeof(std::size_t) == 8 ? "bytes, and its member" : "overflows"));
}

TEST_CASE("names of arrays do not make an archive another format's") {
  const scratch_folder folder;
  const floats values{1};
  npz::write(folder / "x.npz", {{"data.pkl", values}, {"model.weights.0", values}});
  CHECK(npz::open(folder / "x.npz").entries().size() == 2);
}

TEST_CASE("another kind of file is named") {
  CHECK(
      contains(message_of([] { return npz::open(source("tests/unit/formats/pytorch/fixtures/minimal.pt")); }),
               "PyTorch"));
  CHECK(contains(message_of([] { return npz::open(source("tests/unit/formats/npy/fixtures/v1.npy")); }),
                 "npy::open"));
  CHECK(error_of([] { return npz::open(source("tests/unit/io/zip/fixtures/mixed.zip")); }).code() ==
        errc::wrong_format);
}

TEST_CASE("what NumPy could not read is not written") {
  const scratch_folder folder;
  const floats values{1};
  for (const std::string& name : {std::string("\xFF"), std::string("a\0b", 3)})
    CHECK(error_of([&] { npz::write(folder / "x.npz", {{name, values}}); }).code() == errc::unsupported);
  CHECK(error_of([&] { npz::write(folder / "x.npz", {{std::string(65'532, 'a'), values}}); }).code() ==
        errc::limit);
  CHECK(error_of([&] { npz::write(folder / "x.npz", {{"words", names{"a"}}}); }).code() == errc::unsupported);
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("floats are written in the dtype that is asked for") {
  const scratch_folder folder;
  npz::write(folder / "x.npz", {{"x", floats{1.5F}}}, {.allow_lossy = true, .dtype = tenon::dtype::float16});
  CHECK(npz::open(folder / "x.npz").entries()[0].dtype == tenon::dtype::float16);
}

TEST_CASE("a big-endian dtype that NumPy lacks is swapped before it is widened") {
  const scratch_folder folder;
  const char one_and_a_half[] = {'\x3F', '\xC0'};
  tenon::detail::weight_index index{.entries = {{"x", tenon::dtype::bfloat16, {1}}}};
  const auto store = std::make_shared<tenon::detail::raw_store>();
  store->files.push_back(tenon::detail::stored_file::in_memory({one_and_a_half, 2}));
  store->places.push_back({0, 0});
  store->byte_order = std::endian::big;
  index.store = store;
  npz::write(folder / "x.npz", tenon::detail::file_of(index));
  CHECK(tensor_in<floats>(npz::open(folder / "x.npz"), "x") == floats{1.5F});
}
