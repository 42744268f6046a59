#include <tenon/hdf5.hpp>

#include <complex>
#include <cstddef>
#include <string>
#include <vector>

#include "support.hpp"

using namespace testing;

namespace {

tenon::weight_file image_of(const std::string& bytes, const tenon::open_options& options = {}) {
  return tenon::detail::open_hdf5(tenon::detail::stored_file::in_memory(bytes), options);
}

tenon::tensor<float> as_floats(const tenon::weight_file& file, const char* name,
                               tenon::memory_order order = tenon::memory_order::row_major) {
  tenon::tensor<float> values({0}, order);
  file.read(name, values, {.allow_lossy = true});
  return values;
}

}  // namespace

TEST_CASE("chunks are put together, whatever their shape and filters") {
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("chunks.h5"));
  for (const char* name : {"edges", "deep", "all", "odd", "halves"}) {
    CAPTURE(name);
    CHECK(as_floats(file, name) == counting({5, 7, 3}));
  }
  CHECK(as_floats(file, "long") == counting({3001}));
  CHECK(as_floats(file, "summed") == counting({2501}));
  CHECK(tensor_in<floats>(file, "holes") == floats{7, 7, 1, 7, 7});
  CHECK(tensor_in<floats>(file, "untouched") == floats{0, 0, 0});
  CHECK(contains(file.find("lzf")->unreadable, "the filter 32000, lzf"));
  CHECK(contains(message_of([&] { return file.stored("edges"); }), "cannot view"));
}

TEST_CASE("a damaged chunk or header fails its checksum") {
  const std::string chunks =
      replaced(read_file(hdf5_fixture("chunks.h5")), "\x09\xC3\x09\xC4", "\x09\xC3\x09\xC5");
  const tenon::error failure = error_of([&] { return as_floats(image_of(chunks), "summed"); });
  CHECK(failure.where().path == "summed");
  CHECK(contains(failure.message(), "a chunk fails its checksum"));
  CHECK(as_floats(image_of(chunks, {.skip_checksums = true}), "summed")[2500] == 2501);

  const std::string links = replaced(read_file(hdf5_fixture("ordered.h5")), "link 07", "link 0x");
  CHECK(contains(message_of([&] { return image_of(links); }), "fails its checksum"));
  CHECK(image_of(links, {.skip_checksums = true}).find("link 0x") != nullptr);
}

TEST_CASE("absent chunks count against limits.constant_bytes") {
  const std::string bytes = read_file(hdf5_fixture("chunks.h5"));
  CHECK(error_of([&] { return image_of(bytes, {.limits = {.constant_bytes = 11}}); }).code() ==
        tenon::errc::limit);
}

TEST_CASE("links and attributes are found in fractal heaps") {
  for (const std::string name : {"ordered.h5", "latest_many.h5"}) {
    CAPTURE(name);
    const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture(name));
    REQUIRE(file.entries().size() == 63);
    CHECK(file.entries()[3].name == (name == "ordered.h5" ? "link 60" : "link 02"));
    using complexes = std::vector<std::complex<float>>;
    CHECK(tensor_in<complexes>(file, "层") == complexes{0, 1, 2, 3, 4, 5});
    CHECK(tensor_in<tenon::tensor<bool>>(file, "link 33") ==
          tenon::tensor<bool>({2, 3}, {false, true, true, true, true, true}));
    spelled_values expected{{"huge", '"' + std::string(5000, 'x') + '"'}};
    for (const char digit : std::string("012345678")) expected[{'a', digit}] = digit;
    CHECK(attributes_in(file) == expected);
  }
  CHECK(tensor_in<floats>(tenon::hdf5::open(hdf5_fixture("non_ascii.h5")), "层8") == floats{8});
}

TEST_CASE("the chunk indexes of a later libver are refused by name") {
  CHECK(contains(tenon::hdf5::open(hdf5_fixture("latest_many.h5")).find("chunked")->unreadable,
                 "a fixed array"));
}
