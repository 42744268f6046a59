#include <tenon/hdf5.hpp>
#include <tenon/params/values/values.hpp>

#include <complex>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support.hpp"

using namespace testing;
using tenon::errc;

TEST_CASE("datasets are named by their paths, in a file or in an archive") {
  for (const char* name : {"small.h5", "stored.keras", "deflated.keras"}) {
    CAPTURE(name);
    const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture(name));
    CHECK(names_in(file) == names{"dense/kernel"});
    CHECK(tensor_in<tenon::tensor<float>>(file, "dense/kernel") == counting({2, 3}));
    CHECK(attributes_in(file) == spelled_values{{"names", R"(["a","","ccc",])"},
                                                {"fixed", R"(["a","ccc",])"},
                                                {"none", "[]"},
                                                {"dense.name", "\"é\""},
                                                {"dense/kernel.scale", "0.500000"}});
  }
}

namespace {

struct layer_attributes {
  std::string name;
};

}  // namespace

TEST_CASE("attributes bind as values") {
  namespace params = tenon::params;
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("small.h5"));
  CHECK(params::values<layer_attributes>(file, {.prefix = "dense"}).name == "é");
  CHECK(params::values<names>(file, {.prefix = "names"}) == names{"a", "", "ccc"});
  CHECK(params::values<float>(file, {.prefix = "dense/kernel.scale"}) == 0.5F);
}

TEST_CASE("a stored member is read in place, wherever it lies") {
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("stored.keras"));
  CHECK(contains(message_of([&] { return file.view<float>("dense/kernel"); }), "misaligned"));
}

TEST_CASE("addresses count from the end of a user block") {
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("user_block.h5"));
  CHECK(tensor_in<floats>(file, "w") == floats{0, 1, 2, 3, 4, 5});
  CHECK(attributes_in(file) == spelled_values{{"names", R"(["a","bb",])"}});
}

TEST_CASE("numbers of every kind and byte order keep their dtype and values") {
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("types.h5"));
  for (const char* name :
       {"float16", "bfloat16", "float32", "float64", "int16", "uint64", "complex64", "complex128"}) {
    CAPTURE(name);
    std::vector<std::complex<double>> values;
    file.read(name, values, {.allow_lossy = true});
    CHECK(name_of(file.find(name)->dtype) == name);
    CHECK(values == std::vector<std::complex<double>>{0, 1, 2, 3, 4, 5});
  }
  CHECK(tensor_in<tenon::tensor<bool>>(file, "bool") ==
        tenon::tensor<bool>({2, 3}, {false, true, true, true, true, true}));
  CHECK(tensor_in<tenon::tensor<int>>(file, "scalar") == tenon::tensor<int>({}, {-3}));
  CHECK(tensor_in(file, "empty").shape() == tenon::extents{0, 3});
  CHECK(attributes_in(file) == spelled_values{{"table", "[[1,-2,],[3,4,],]"},
                                              {"flag", "true"},
                                              {"large", "18446744073709551615"},
                                              {"null", "null"},
                                              {"pair", "<attribute of complex numbers>"},
                                              {"bfloat16.dtype", "\"bfloat16\""}});
}

TEST_CASE("what cannot be read is listed with the reason, and the rest stays readable") {
  const tenon::weight_file file = tenon::hdf5::open(hdf5_fixture("unreadable.h5"));
  const std::pair<const char*, const char*> reasons[]{
      {"unwritten", "never written"},
      {"elsewhere", "another file"},
      {"text", "strings"},
      {"record", "records"},
      {"long", "floats of an unusual layout"},
      {"typed", "shares its type"},
      {"soft", "a soft link to \"/plain\""},
      {"links/outside", "an external link to the file \"small.h5\""},
      {"second", "a second link to a group"},
  };
  for (const auto& reason : reasons) {
    const tenon::error failure = error_of([&] { return tensor_in(file, reason.first); });
    CAPTURE(failure.what());
    CHECK(failure.code() == errc::unsupported);
    CHECK(contains(failure.message(), reason.second));
  }
  for (const char* name : {"plain", "again", "links/inside", "chunked", "gzip", "ordered/w"})
    CHECK(tensor_in<tenon::tensor<float>>(file, name) == counting({2, 3}));
  CHECK(file.entries().size() == std::size(reasons) + 6);
}

TEST_CASE("a later version of the format is refused, with the way to rewrite the file") {
  std::string bytes = read_file(hdf5_fixture("latest.h5"));
  const auto open = [&] {
    return tenon::detail::open_hdf5(tenon::detail::stored_file::in_memory(bytes), {});
  };
  CHECK(tensor_in<tenon::tensor<float>>(open(), "w") == counting({2, 3}));
  bytes[8] = 4;
  const tenon::error failure = error_of(open);
  CHECK(failure.code() == errc::unsupported);
  CHECK(contains(failure.message(), "superblock of version 4"));
  CHECK(contains(failure.message(), "h5py's default settings"));
}

TEST_CASE("groups are listed with their strings") {
  namespace detail = tenon::detail;
  const auto groups = detail::open_hdf5_with_groups(
                          detail::whole_hdf5_image(detail::stored_file(hdf5_fixture("small.h5"))), {})
                          .groups;
  REQUIRE(groups.size() == 2);
  using texts = decltype(groups[0].texts);
  CHECK(groups[0].texts == texts{{"names", {"a", "", "ccc"}}, {"fixed", {"a", "ccc"}}, {"none", {}}});
  CHECK(groups[1].path == "dense");
  CHECK(groups[1].texts == texts{{"name", {"é"}}});
}
