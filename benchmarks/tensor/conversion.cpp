// Reading matrices as float, and into the other memory order, beside a memcpy of the result. The file is open
// and in the page cache, and the destinations exist.

#include <tenon/safetensors.hpp>

#include <cstddef>
#include <cstring>
#include <string>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

using tenon::memory_order;

constexpr std::size_t values_in_all = std::size_t{64} << 20U;

/// Small enough for every dtype to hold, and different from its neighbours along both axes.
float value_at(std::size_t offset) { return static_cast<float>(offset % 251); }

struct matrices {
  tenon::extents shape;
  std::size_t size = shape[0] * shape[1];
  std::size_t count = (values_in_all + size / 2) / size;
  std::vector<float> copied = std::vector<float>(count * size, 1);
  std::vector<float> result = std::vector<float>(count * size, 1);
};

template <class Stored>
void write_file(const report::scratch_file& file, const matrices& all) {
  tenon::tensor<Stored> matrix(all.shape);
  for (std::size_t i = 0; i < all.size; ++i) matrix[i] = static_cast<Stored>(value_at(i));
  std::vector<tenon::named_tensor> tensors;
  while (tensors.size() < all.count) tensors.emplace_back(std::to_string(tensors.size()), matrix);
  tenon::safetensors::write(file.path, tenon::weight_file(tensors));
}

void compare(const tenon::weight_file& file, matrices& all, memory_order order, double target) {
  const auto matrix = [&](std::size_t i) {
    return tenon::tensor_view(&all.result[i * all.size], all.shape, order);
  };
  const auto copy = [&] {
    for (std::size_t i = 0; i < all.count; ++i)
      std::memcpy(matrix(i).data(), &all.copied[i * all.size], all.size * sizeof(float));
    timing::keep(all.result);
  };
  const auto read = [&] {
    for (std::size_t i = 0; i < all.count; ++i) file.read(std::to_string(i), matrix(i));
  };
  const std::vector<double> seconds = timing::median_seconds({copy, read}, {.rounds = 5});
  for (std::size_t i = 0; i < all.size; i += 97) {
    report::require(matrix(all.count - 1).at({i / all.shape[1], i % all.shape[1]}) == value_at(i),
                    "a value differs");
  }
  const std::string what = std::to_string(all.shape[0]) + " x " + std::to_string(all.shape[1]) + ' ' +
                           std::string(name_of(file.entries().front().dtype)) + " into float" +
                           (order == memory_order::row_major ? "" : " of the other order");
  report::at_most(what.c_str(), seconds[1] / seconds[0], target);
}

template <class Stored>
void compare_orders(matrices& all) {
  const report::scratch_file scratch("conversion.safetensors");
  write_file<Stored>(scratch, all);
  const tenon::weight_file file = tenon::safetensors::open(scratch.path);
  if (sizeof(Stored) < sizeof(float)) compare(file, all, memory_order::row_major, 1.1);
  compare(file, all, memory_order::column_major, 2.2);
}

}  // namespace

int main() {
  // In the last shape, neither rows nor columns are whole cache lines.
  for (const tenon::extents& shape : {tenon::extents{2048, 4096}, {4096, 11008}, {50257, 770}}) {
    matrices all{shape};
    compare_orders<tenon::bfloat16>(all);
    compare_orders<tenon::float16>(all);
    compare_orders<float>(all);
  }
}
