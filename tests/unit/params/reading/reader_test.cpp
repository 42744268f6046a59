#include <tenon/params.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "unit/params/weights/support.hpp"

#if defined(__linux__) && defined(__GLIBC__)
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#endif

using namespace testing;

namespace reader_test {

using tensors = std::map<std::string, tenon::tensor<float>>;

/// Tensors of sizes around those at which the reader changes its ways.
tensors mixed_sizes() {
  std::mt19937 random(7);
  tensors model;
  for (const std::size_t size : {0U, 1U, 1023U, 1025U, 5'000U, 70'000U, 1'100'000U}) {
    for (int i = 0; i < (size < 2000 ? 40 : 1); ++i) {
      tenon::tensor<float>& added = model[std::to_string(random())] = counting({size});
      if (size != 0) added[0] = static_cast<float>(model.size());
    }
  }
  return model;
}

bool same_values(const tensors& a, const tensors& b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(), [](const auto& x, const auto& y) {
    return x.first == y.first &&
           std::equal(x.second.begin(), x.second.end(), y.second.begin(), y.second.end());
  });
}

struct backwards {
  floats second;
  floats first;
};

struct mixed {
  tenon::tensor<double> widened;
  tenon::stored_view viewed;
  std::vector<floats> rows;
};

}  // namespace reader_test

TEST_CASE("a direct load gives what an ordinary one does") {
  using namespace reader_test;
  const scratch_folder folder;
  const tensors model = mixed_sizes();
  for (const char* name : {"m.safetensors", "m.pt"}) {
    tenon::params::save(folder / name, model);
    for (const bool direct : {false, true}) {
      tensors loaded;
      tenon::params::load(folder / name, loaded, {.direct = direct});
      CHECK(same_values(loaded, model));
    }
  }
}

TEST_CASE("entries are read in the order of the file, not of the members") {
  const scratch_folder folder;
  const floats first(3);
  const floats second(5);
  tenon::params::write(folder / "m.gguf", {{"first", first}, {"second", second}});
  std::vector<std::uint64_t> reports;
  tenon::params::load(folder / "m.gguf", reader_test::backwards{},
                      {.progress = [&](const tenon::progress& now) { reports.push_back(now.done); }});
  CHECK(reports == std::vector<std::uint64_t>{0, 3, 8});
}

TEST_CASE("damage anywhere in a member is found, whether it is copied, converted or transposed") {
  const scratch_folder folder;
  const tenon::tensor<float> large = counting({300, 1000});
  for (const char* name : {"m.pt", "m.npz"}) {
    tenon::params::save(folder / name, large);
    const std::string sound = read_file(folder / name);
    for (const std::size_t place : {2'000U, 600'000U, 1'199'000U}) {
      std::string damaged = sound;
      damaged[place] = static_cast<char>(~damaged[place]);
      const auto path = folder.file("damaged", damaged);
      const auto fails = [&](auto&& to) {
        return contains(message_of([&] { tenon::params::load(path, to); }), "CRC");
      };
      CHECK(fails(floats{}));
      CHECK(fails(std::vector<double>{}));
      CHECK(fails(tenon::tensor<float>({0}, tenon::memory_order::column_major)));
      CHECK(contains(
          message_of([&] { tenon::params::write(folder / "copy.gguf", tenon::params::open(path)); }), "CRC"));
    }
  }
}

TEST_CASE("tensors start at a multiple of 64 bytes, and large ones on a huge page") {
  const auto address = [](const auto& tensor) { return reinterpret_cast<std::uintptr_t>(tensor.data()); };
  for (const std::size_t size : {1U, 3U, 100U, 1001U}) {
    CHECK(address(tenon::tensor<char>({size})) % 64 == 0);
    CHECK(address(tenon::any_tensor(tenon::dtype::float16, {size})) % 64 == 0);
  }
  CHECK(address(tenon::tensor<float>({1U << 19U})) % (2U << 20U) == 0);
}

TEST_CASE("a plan lists what the members will hold, reads nothing, and changes nothing") {
  const std::vector<tenon::weight_entry> entries{
      {.name = "rows.0", .shape = {2}},
      {.name = "viewed", .dtype = tenon::dtype::float16, .shape = {4}},
      {.name = "widened", .shape = {2, 3}}};
  static const std::string bytes(8, '\0');
  const tenon::weight_file file(entries, [](const tenon::weight_entry& entry) -> const std::string& {
    CHECK(entry.name == "viewed");  // A view needs its address.
    return bytes;
  });
  reader_test::mixed model;
  const tenon::params::load_plan plan = tenon::params::plan(file, model);
  REQUIRE(plan.size() == 3);
  CHECK(plan[0].name == "widened");
  CHECK(plan[0].dtype == tenon::dtype::float64);
  CHECK(plan[0].shape == tenon::extents{2, 3});
  CHECK(plan[0].bytes == 48);
  CHECK_FALSE(plan[0].mapped);
  CHECK(plan[1].bytes == 8);
  CHECK(plan[1].mapped);
  CHECK(plan[2].name == "rows.0");
  CHECK(model.rows.empty());
  CHECK(model.widened.size() == 0);
  CHECK(tenon::params::plan(file, std::as_const(model)).size() == 3);
  CHECK(error_of([&] { return tenon::params::plan(file, reader_test::backwards{}); }).code() ==
        tenon::errc::missing);
}

#if defined(__linux__) && defined(__GLIBC__)

namespace reader_test {

enum class direct_reads { allowed, refused_at_open, refused_at_read };
direct_reads file_system = direct_reads::allowed;
int refusals = 0;

}  // namespace reader_test

// These stand in for the C library's, as a file system that has no direct reads would behave.
// NOLINTBEGIN(cert-dcl50-cpp, readability-inconsistent-declaration-parameter-name)
extern "C" int open64(const char* path, int flags, ...) {
  using namespace reader_test;
  if ((flags & O_DIRECT) != 0 && file_system == direct_reads::refused_at_open) {
    ++refusals;
    errno = EINVAL;
    return -1;
  }
  std::va_list rest;
  va_start(rest, flags);
  const unsigned mode =
      (flags & O_CREAT) != 0 || (flags & O_TMPFILE) == O_TMPFILE ? va_arg(rest, unsigned) : 0;
  va_end(rest);
  return ::openat(AT_FDCWD, path, flags, mode);
}

extern "C" ssize_t pread64(int handle, void* to, size_t size, off64_t offset) {
  using namespace reader_test;
  if (file_system == direct_reads::refused_at_read && (::fcntl(handle, F_GETFL) & O_DIRECT) != 0) {
    ++refusals;
    errno = EINVAL;
    return -1;
  }
  const ::iovec piece{to, size};
  return ::preadv(handle, &piece, 1, offset);
}
// NOLINTEND(cert-dcl50-cpp, readability-inconsistent-declaration-parameter-name)

TEST_CASE("a file system that refuses direct reads still loads") {
  using namespace reader_test;
  const scratch_folder folder;
  const tensors model{{"w", counting({100'000})}};
  tenon::params::save(folder / "m.safetensors", model);
  const bool opens_directly = tenon::detail::descriptor::try_open(folder / "m.safetensors", true).has_value();
  for (const direct_reads how : {direct_reads::refused_at_open, direct_reads::refused_at_read}) {
    file_system = how;
    refusals = 0;
    tensors loaded;
    tenon::params::load(folder / "m.safetensors", loaded, {.direct = true});
    file_system = direct_reads::allowed;
    CHECK(same_values(loaded, model));
    CHECK(refusals == (opens_directly || how == direct_reads::refused_at_open ? 1 : 0));
  }
}

TEST_CASE("prefetch brings a binding's pages into memory") {
  const scratch_folder folder;
  tenon::params::save(folder / "m.safetensors", counting({1U << 20U}));
  tenon::stored_view view;
  const tenon::params::binding keep = tenon::params::bind(folder / "m.safetensors", view);
  const int handle = ::open((folder / "m.safetensors").c_str(), O_RDONLY);
  ::posix_fadvise(handle, 0, 0, POSIX_FADV_DONTNEED);
  ::close(handle);
  keep.prefetch();
  const auto page = static_cast<std::size_t>(::sysconf(_SC_PAGESIZE));
  std::vector<unsigned char> resident(view.bytes.size() / page);
  const std::byte* const start =
      view.bytes.data() - reinterpret_cast<std::uintptr_t>(view.bytes.data()) % page;
  REQUIRE(::mincore(const_cast<std::byte*>(start), resident.size() * page, resident.data()) == 0);
  CHECK(std::all_of(resident.begin(), resident.end(), [](unsigned char state) { return (state & 1U) != 0; }));
}

#endif
