#include <tenon/hdf5.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <vector>

#include "support.hpp"

using namespace testing;
using tenon::errc;

namespace {

/// Reads all that `bytes` hold, from memory of just their size, so that a sanitizer sees any step past the
/// end.
void read_image(std::string_view bytes, const tenon::limits& bounds = {}) {
  const std::vector<char> exact(bytes.begin(), bytes.end());
  const tenon::weight_file file = tenon::detail::open_hdf5(
      tenon::detail::stored_file::in_memory({exact.data(), exact.size()}, "x.h5"), {.limits = bounds});
  read_all(file);
  tenon::detail::located_in({.file = "x.h5"}, [&] { return attributes_in(file); });
}

tenon::error refusal_of(std::string_view bytes, const tenon::limits& bounds = {}) {
  tenon::error failure = error_of([&] { read_image(bytes, bounds); });
  CHECK(failure.where().file == "x.h5");
  return failure;
}

std::string with_number(std::string bytes, std::size_t offset, std::uint64_t number) {
  std::memcpy(&bytes.at(offset), &number, sizeof number);
  return bytes;
}

std::string small_file() { return read_file(hdf5_fixture("small.h5")); }

}  // namespace

TEST_CASE("a file that is cut anywhere is called truncated") {
  const std::string whole = small_file();
  for (std::size_t size = 0; size < whole.size(); size += size < 100 ? 1 : 97) {
    CAPTURE(size);
    CHECK(refusal_of(whole.substr(0, size)).code() == errc::truncated);
  }
  CHECK(refusal_of(read_file(hdf5_fixture("stored.keras")).substr(0, 2000)).code() == errc::truncated);
}

TEST_CASE("another kind of file is named") {
  CHECK(contains(refusal_of("version https://git-lfs.github.com/spec/v1").message(), "Git LFS"));
  CHECK(refusal_of("plain words").code() == errc::wrong_format);
}

TEST_CASE("an error in an archive names the member") {
  const std::string archive = read_file(hdf5_fixture("stored.keras"));
  CHECK(contains(refusal_of(replaced(archive, "HEAP", "HEAQ")).message(),
                 "in the member \"model.weights.h5\""));
  CHECK(refusal_of(replaced(replaced(archive, "s.h5", "s.h6"), "s.h5", "s.h6")).code() == errc::missing);
}

TEST_CASE("a group that contains itself is refused") {
  const tenon::error failure = refusal_of(read_file(hdf5_fixture("cycle.h5")));
  CHECK(failure.code() == errc::cycle);
  CHECK(failure.where().path == "a/b/back");
}

TEST_CASE("a node that is its own child is refused") {
  std::string bytes = small_file();
  const std::size_t node = bytes.find("TREE");
  bytes[node + 5] = 1;
  CHECK(contains(refusal_of(with_number(bytes, node + 32, node)).message(), "at the wrong level"));
}

TEST_CASE("a dataset must lie in the file, and be as large as its shape") {
  const std::string bytes = small_file();
  const tenon::tensor<float> six = counting({2, 3});
  const std::size_t data = bytes.find(std::string_view(reinterpret_cast<const char*>(six.data()), 24));
  const std::size_t address_at = bytes.find(with_number("\3\1........", 2, data)) + 2;
  for (const std::uint64_t address : {std::uint64_t{bytes.size() - 23}, ~std::uint64_t{7}}) {
    const tenon::error failure = refusal_of(with_number(bytes, address_at, address));
    CHECK(failure.where().path == "dense/kernel");
    CHECK(contains(failure.message(), "passes the end"));
  }
  CHECK(contains(refusal_of(with_number(bytes, address_at + 8, 20)).message(), "has 20 bytes, not 24"));
}

TEST_CASE("the limits bound an HDF5 file's nesting and its index") {
  CHECK(contains(refusal_of(small_file(), {.depth = 0}).message(), "limits.depth"));
  CHECK(contains(refusal_of(small_file(), {.header_bytes = 500}).message(), "limits.header_bytes"));
}

TEST_CASE("a change to any byte gives the contents or a located error") {
  const std::string whole = small_file();
  std::size_t refusals = 0;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (whole.find_first_not_of('\0', i < 16 ? 0 : i - 16) > i + 16) continue;  // Unused space.
    for (const char flipped : {'\x01', '\xff'}) {
      std::string bytes = whole;
      bytes[i] = static_cast<char>(bytes[i] ^ flipped);
      try {
        read_image(bytes);
      } catch (const tenon::error& failure) {
        ++refusals;
        REQUIRE(failure.where().file == "x.h5");
      }
    }
  }
  CHECK(refusals > 500);
}

TEST_CASE("an extent past 32 bits is not cut down to one that fits") {
  constexpr std::size_t extent_at = 832;
  REQUIRE((with_number(small_file(), extent_at, 2) == small_file()));
  CHECK(refusal_of(with_number(small_file(), extent_at, 0x1'0000'0002)).where().path == "dense/kernel");
}
