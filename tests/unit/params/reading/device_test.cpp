#include <tenon/gguf.hpp>
#include <tenon/params.hpp>

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "support/mock_device.hpp"
#include "unit/params/weights/support.hpp"

using namespace testing;

namespace device_test {

using host = tenon::tensor<float>;
using device = device_tensor<float>;
using block_device = device_tensor<float, true>;

template <class Tensor>
struct layer {
  Tensor plain;
  Tensor joined;
  Tensor turned;
  Tensor both;
};

struct fused_blocks {
  block_device both;
};

template <class Tensor>
struct turned {
  Tensor weight;
};

std::string text_of(const std::vector<std::byte>& bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace device_test

template <class Tensor>
struct tenon::describe<device_test::layer<Tensor>> {
  using self = device_test::layer<Tensor>;
  static constexpr std::tuple fields{field<&self::plain>.name("a"), field<&self::joined>.joined("a", "b"),
                                     field<&self::turned>.name("b").transposed(),
                                     field<&self::both>.joined("a", "b").transposed()};
};

template <>
struct tenon::describe<device_test::fused_blocks> {
  static constexpr std::tuple fields{field<&device_test::fused_blocks::both>.joined("a", "b")};
};

template <class Tensor>
struct tenon::describe<device_test::turned<Tensor>> {
  static constexpr std::tuple fields{field<&device_test::turned<Tensor>::weight>.transposed()};
};

TEST_CASE("a device gets what the host does: converted, joined and transposed, from any format") {
  using namespace device_test;
  const scratch_folder folder;
  const host a = counting({3, 40});
  const host b = counting({6, 40}, tenon::memory_order::column_major);
  for (const char* name : {"m.safetensors", "m.pt", "m.npz", "m.gguf", "m.dynet", "m.json"}) {
    CAPTURE(name);
    tenon::params::write(folder / name, {{"a", a}, {"b", b}},
                         {.allow_lossy = true, .dtype = tenon::dtype::float16});
    layer<host> expected;
    layer<device> loaded;
    tenon::params::load(folder / name, expected);
    tenon::params::load(folder / name, loaded);
    CHECK(loaded.plain.on_host() == a);
    CHECK(loaded.joined.on_host() == expected.joined);
    CHECK(loaded.turned.on_host() == expected.turned);
    CHECK(loaded.both.on_host() == expected.both);
    CHECK(expected.both.at({39, 8}) == b.at({5, 39}));
  }
}

TEST_CASE("a large tensor reaches a device and leaves it in bounded pieces") {
  using namespace device_test;
  const scratch_folder folder;
  const host large = counting({1100, 1000});
  tenon::params::save(folder / "a.safetensors", large);
  device_meter::reset();
  device loaded;
  tenon::params::load(folder / "a.safetensors", loaded);
  CHECK(device_meter::get().uploads == 2);
  CHECK(device_meter::get().uploaded == large.size() * sizeof(float));
  tenon::params::save(folder / "b.safetensors", loaded);
  CHECK(read_file(folder / "b.safetensors") == read_file(folder / "a.safetensors"));
  CHECK(device_meter::get().largest_transfer <= 4U << 20U);
  CHECK(device_meter::get().most_staged <= 4U << 20U);
  CHECK(device_meter::get().staged == 0);
}

TEST_CASE("tall blocks that are transposed reach a device in bounded pieces") {
  using namespace device_test;
  const scratch_folder folder;
  std::string blocks;
  for (int i = 0; i < 11111; ++i) blocks += q8_blocks({1, 2, 3});
  tenon::gguf::write(folder / "m.gguf", {{"weight", q8_view(blocks, {33333, 32})}});
  turned<host> expected;
  turned<device> loaded;
  tenon::params::load(folder / "m.gguf", expected);
  device_meter::reset();
  tenon::params::load(folder / "m.gguf", loaded);
  CHECK(device_meter::get().most_staged <= 4U << 20U);
  CHECK(loaded.weight.on_host() == expected.weight);
}

TEST_CASE("a device's tensors are saved converted and transposed, as the host's are") {
  using namespace device_test;
  const scratch_folder folder;
  const host a = counting({3, 4});
  const host b = counting({2, 4});
  layer<host> on_host;
  layer<device> on_device;
  tenon::params::load({{"a", a}, {"b", b}}, on_host);
  tenon::params::load({{"a", a}, {"b", b}}, on_device);
  for (const std::string extension : {".safetensors", ".npz", ".dynet"}) {
    const tenon::save_options options{.allow_lossy = true, .dtype = tenon::dtype::bfloat16};
    tenon::params::save(folder / ("host" + extension), on_host, options);
    tenon::params::save(folder / ("device" + extension), on_device, options);
    CHECK(read_file(folder / ("device" + extension)) == read_file(folder / ("host" + extension)));
  }
}

TEST_CASE("copy and read take a device on either side") {
  using namespace device_test;
  const host columns = counting({3, 5}, tenon::memory_order::column_major);
  device_tensor<double> wide;
  tenon::copy(columns, wide);
  CHECK(wide.on_host().at({2, 1}) == 5);
  host back;
  CHECK(error_of([&] { tenon::copy(wide, back); }).code() == tenon::errc::type_mismatch);
  tenon::copy(wide, back, {.allow_lossy = true});
  CHECK(back == columns);
  CHECK(tensor_in<device>({{"w", columns}}, "w").on_host() == columns);
}

TEST_CASE("a sized tensor on a device must match, and a cancelled load stops uploading") {
  using namespace device_test;
  const host small = counting({2});
  const host other = counting({3});
  std::map<std::string, device> loaded;
  tenon::params::load({{"a", small}, {"b", small}}, loaded);
  CHECK(error_of([&] { tenon::params::load({{"a", small}, {"b", other}}, loaded); }).code() ==
        tenon::errc::shape_mismatch);
  device_meter::reset();
  const auto stop = [](const tenon::progress& now) { return now.done == 0; };
  CHECK(error_of([&] {
          tenon::params::load({{"a", small}, {"b", small}}, loaded, {.progress = stop});
        }).code() == tenon::errc::cancelled);
  CHECK(device_meter::get().uploads == 1);
}

TEST_CASE("a type with resize_blocks gets blocks as they are stored, and saves them so") {
  using namespace device_test;
  const scratch_folder folder;
  const std::string a = q8_blocks({1, 2});
  const std::string b = q8_blocks({3});
  const host plain = counting({1, 32});
  tenon::gguf::write(folder / "m.gguf", {{"a", q8_view(a, {2, 32})}, {"b", q8_view(b, {1, 32})}});
  fused_blocks kept;
  tenon::params::load(folder / "m.gguf", kept);
  CHECK(kept.both.blocks() == tenon::block_format::q8_0);
  CHECK(text_of(kept.both.bytes()) == a + b);
  CHECK(tenon::params::plan(folder / "m.gguf", fused_blocks{}).at(0).bytes == a.size() + b.size());

  tenon::params::save(folder / "saved.gguf", kept);
  CHECK(tenon::gguf::open(folder / "saved.gguf").entries().at(0).blocks == tenon::block_format::q8_0);
  CHECK(tensor_in<host>(tenon::gguf::open(folder / "saved.gguf"), "both").at({2, 31}) == 3);

  const tenon::weight_file unlike{{"a", q8_view(a, {2, 32})}, {"b", plain}};
  CHECK(tensor_in<device>(unlike, "a").on_host().at({1, 0}) == 2);
  CHECK(tensor_in<block_device>(unlike, "b").on_host() == plain);
  CHECK(contains(message_of([&] { tenon::params::load(unlike, kept); }), "Q8_0 and plain"));
}
