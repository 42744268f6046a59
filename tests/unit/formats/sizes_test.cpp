// Sizes that a 32-bit `std::size_t` cannot hold. The suites of zip, HDF5, ONNX and PyTorch have more.

#include <tenon/formats/any_format.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>

#include "unit/params/weights/support.hpp"

using namespace testing;

TEST_CASE("an extent of 2^32 + 4 is an error, and is not read as 4") {
  using namespace std::string_literals;
  struct edit {
    std::string name;
    std::string from;
    std::string to;
  };
  const floats values{1, 2, 3, 4};
  for (const edit& each :
       {edit{"x.gguf", "w\1\0\0\0\4\0\0\0\0"s, "w\1\0\0\0\4\0\0\0\1"s},
        edit{"x.npy", "(4,), }         ", "(4294967300,), }"}, edit{"x.dynet", "{4}", "{4294967300}"},
        edit{"x.safetensors", "[4]", "[4294967300]"}, edit{"x.json", "[4]", "[4294967300]"}}) {
    CAPTURE(each.name);
    const scratch_folder folder;
    const auto path = folder / each.name;
    tenon::params::write(path, {{"w", values}});
    const std::string sound = read_file(path);
    REQUIRE(contains(sound, each.from));
    std::string edited = replaced(sound, each.from, each.to);
    if (each.name == "x.safetensors") edited[0] = static_cast<char>(edited[0] + 9);  // The header's length.
    write_file(path, edited);
    const tenon::error failure = error_of([&] { return read_all(tenon::params::open(path)); });
    CHECK_FALSE(failure.where().file.empty());
    CHECK((failure.code() == tenon::errc::limit) == (sizeof(std::size_t) == 4));
  }
}

TEST_CASE("a 32-bit program refuses a file of 2 GiB or more, and does not read a part of it" *
          needs_system{sizeof(std::size_t) == 4}) {
  const scratch_folder folder;
  const floats values{1};
  const auto path = folder / "x.safetensors";
  tenon::params::write(path, {{"w", values}});
  const std::uint64_t sound_size = std::filesystem::file_size(path);
  for (const std::uint64_t size : {std::uint64_t{1} << 31U, (std::uint64_t{1} << 32U) + sound_size}) {
    std::filesystem::resize_file(path, size);
    const tenon::error failure = error_of([&] { return tenon::params::open(path); });
    CHECK(failure.code() == tenon::errc::limit);
    CHECK(failure.where().file == tenon::detail::path_text(path));
  }
}
