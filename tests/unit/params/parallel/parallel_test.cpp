#include <tenon/load.hpp>
#include <tenon/npz.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/threads.hpp>

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <thread>
#include <vector>

#include "support/mock_device.hpp"
#include "unit/params/weights/support.hpp"

using namespace testing;
using tenon::memory_order;
namespace params = tenon::params;

namespace parallel_test {

using tensor = tenon::tensor<float>;
using tensor_map = std::map<std::string, tensor>;

struct fused {
  tensor both{};
};

/// A pool of the program's own, which counts the tasks and runs the last first.
struct backwards {
  std::size_t& tasks;

  void operator()(std::size_t count, const std::function<void(std::size_t)>& task) const {
    tasks += count;
    while (count-- > 0) task(count);
  }
};

/// Entries `0` to `9` of one element, of which `4` and `7` cannot be read.
tenon::weight_file partly_damaged() {
  std::vector<tenon::weight_entry> entries;
  entries.reserve(10);
  for (int i = 0; i < 10; ++i) entries.push_back({.name = std::to_string(i), .shape = {1}});
  return {entries, [](const tenon::weight_entry& entry) {
            return floats(entry.name == "4" || entry.name == "7" ? 0 : 1, 5);
          }};
}

/// Each report of progress, then the error.
names events_of(const tenon::weight_file& file, tenon::load_options options, std::uint64_t cancel_at) {
  names events;
  options.progress = [&, caller = std::this_thread::get_id()](const tenon::progress& now) {
    events.push_back(std::this_thread::get_id() == caller ? std::to_string(now.done) : "another thread");
    return now.done != cancel_at;
  };
  tensor_map loaded;
  events.push_back(message_of([&] { params::load(file, loaded, options); }));
  CHECK(loaded.empty());
  return events;
}

bool same_elements(const tensor& a, const tensor& b) {
  return a.shape() == b.shape() && std::equal(a.begin(), a.end(), b.begin());
}

}  // namespace parallel_test

template <>
struct tenon::describe<parallel_test::fused> {
  static constexpr std::tuple fields{field<&parallel_test::fused::both>.joined("a", "b").transposed()};
};

using namespace parallel_test;

TEST_CASE("threads runs each task once") {
  for (const std::size_t count : {0U, 1U, 3U, 64U}) {
    std::vector<int> runs(10);
    const tenon::threads pool(count);
    pool(runs.size(), [&](std::size_t i) { ++runs[i]; });
    pool(0, [&](std::size_t i) { ++runs[i]; });
    CHECK(runs == std::vector(10, 1));
  }
}

TEST_CASE("threads load from a file what one thread does, also where they share a tensor") {
  const scratch_folder folder;
  const tensor large = counting({1030, 2050});
  const tensor small = counting({3, 2050});
  tenon::safetensors::write(folder / "m", {{"a", small}, {"b", large}});
  const tenon::weight_file file = tenon::safetensors::open(folder / "m");

  tensor_map loaded;
  params::load(file, loaded, {.parallel = tenon::threads(4)});
  CHECK(same_elements(loaded["a"], small));
  CHECK(same_elements(loaded["b"], large));

  fused alone;
  fused shared;
  params::load(file, alone);
  params::load(file, shared, {.parallel = tenon::threads(4)});
  CHECK(same_elements(shared.both, alone.both));
  CHECK(shared.both.at({2049, 1032}) == large.at({1029, 2049}));
}

TEST_CASE("a lent pool gets several tasks for one large tensor, whatever its layout") {
  std::string blocks;
  for (int i = 0; i < 70'001; ++i) blocks += q8_blocks({static_cast<char>(i % 101)});
  const tensor columns = counting({2050, 1030, 1}, memory_order::column_major);
  const tenon::weight_file file{{"blocks", q8_view(blocks, {1, 32 * 70'001})}, {"columns", columns}};
  for (const tenon::weight_entry& entry : file.entries()) {
    std::size_t tasks = 0;
    tensor loaded;
    params::load(file, loaded, {.prefix = entry.name, .parallel = backwards{tasks}});
    CHECK(tasks > 1);
    CHECK(same_elements(loaded, tensor_in<tensor>(file, entry.name)));
  }
}

TEST_CASE("an empty function lends no threads") {
  const std::function<void(std::size_t, const std::function<void(std::size_t)>&)> none;
  const tensor large = counting({2050, 1030});
  tensor loaded;
  params::load({{"large", large}}, loaded, {.parallel = none});
  CHECK(same_elements(loaded, large));
}

TEST_CASE("errors, progress and cancellation are those of one thread") {
  const tenon::weight_file file = partly_damaged();
  const names failed{"0", "1", "2", "3", "4", "4: a tensor of shape [1] takes 4 bytes, and there are 0"};
  const names cancelled{"0", "1", "2", "cancelled by the progress callback"};
  std::size_t tasks = 0;
  for (const tenon::load_options& options :
       {tenon::load_options{}, {.parallel = tenon::threads(4)}, {.parallel = backwards{tasks}}}) {
    CHECK(events_of(file, options, 99) == failed);
    CHECK(events_of(file, options, 2) == cancelled);
  }
}

TEST_CASE("members that share their elements end with the last entry, as on one thread") {
  const floats first{1};
  const floats second{2};
  floats tied(1);
  std::map<std::string, std::span<float>> handles{{"a", tied}, {"b", tied}};
  std::size_t tasks = 0;
  params::load({{"a", first}, {"b", second}}, handles, {.parallel = backwards{tasks}});
  CHECK(tied == second);
}

TEST_CASE("threads may load from one file by prefix at once") {
  const floats values{1};
  const tenon::weight_file file{{"3.w", values}, {"1.w", values}, {"2.w", values}, {"0.w", values}};
  std::vector<tensor_map> layers(4);
  tenon::threads(4)(4, [&](std::size_t i) { params::load(file, layers[i], {.prefix = std::to_string(i)}); });
  CHECK(layers == std::vector(4, tensor_map{{"w", tensor({1}, {1})}}));
}

namespace parallel_test {

struct handle {
  std::shared_ptr<std::vector<float>> values;
};

}  // namespace parallel_test

template <>
struct tenon::tensor_traits<parallel_test::handle> {
  static float* data(const parallel_test::handle& t) { return t.values->data(); }
  static extents shape(const parallel_test::handle& t) { return {t.values->size()}; }
  static void resize(parallel_test::handle& t, std::span<const std::size_t> shape) {
    *t.values = std::vector<float>(shape[0]);
  }
};

TEST_CASE("handles of one tensor take entries of different sizes in turn") {
  const std::vector<float> small(100, 1);
  const std::vector<float> large(5000, 2);
  const auto tied = std::make_shared<std::vector<float>>();
  std::map<std::string, parallel_test::handle> handles{{"a", {tied}}, {"b", {tied}}};
  params::load({{"a", large}, {"b", small}}, handles, {.parallel = tenon::threads(2)});
  CHECK(*tied == small);
}

TEST_CASE("threads upload separate ranges through bounded staging, and only the caller resizes") {
  const scratch_folder folder;
  const tensor large = counting({2100, 1000});
  const tensor small = counting({3, 1000});
  tenon::safetensors::write(folder / "m", {{"a", large}, {"b", small}, {"c", small}, {"d", large}});
  device_meter::reset();
  std::map<std::string, device_tensor<float>> loaded;
  params::load(tenon::safetensors::open(folder / "m"), loaded,
               {.parallel = tenon::threads(8), .direct = true});
  CHECK(same_elements(loaded["c"].on_host(), small));
  CHECK(same_elements(loaded["d"].on_host(), large));
  CHECK(loaded["d"].resized_on() == std::this_thread::get_id());
  CHECK(device_meter::get().uploaded == 2 * (large.size() + small.size()) * sizeof(float));
  CHECK(device_meter::get().most_staged <= 8 * (4U << 20U));
}

TEST_CASE("threads share the checksum of one member") {
  const scratch_folder folder;
  const tensor large = counting({2100, 1000});
  tenon::npz::write(folder / "m.npz", {{"a", large}});
  tensor loaded;
  params::load(tenon::npz::open(folder / "m.npz"), loaded, {.parallel = tenon::threads(3)});
  CHECK(same_elements(loaded, large));
  std::string bytes = read_file(folder / "m.npz");
  bytes[5'000'000] = static_cast<char>(~bytes[5'000'000]);
  const tenon::weight_file damaged = tenon::npz::open(folder.file("damaged.npz", bytes));
  CHECK(contains(message_of([&] { params::load(damaged, loaded, {.parallel = tenon::threads(3)}); }), "CRC"));
}
