// Times tenon::pad_into and its peers, each as a multiple of a memcpy of the output's size.
// Usage: pad_benchmark [PART OF A CASE'S NAME]

#include <tenon/pad.hpp>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "../support/timing.hpp"
#include "peers.hpp"

namespace {

struct example {
  std::string name;
  std::size_t element_size;
  std::vector<std::size_t> shape;
  std::vector<std::size_t> widths;
  double target;
};

tenon::pad_options options_of(const job& work) {
  const std::vector<std::ptrdiff_t> widths(work.widths.begin(), work.widths.end());
  return {.begin = widths, .end = widths, .mode = work.mode};
}

template <class T>
task with_tenon(const job& work) {
  const tenon::pad_options how = options_of(work);
  const tenon::tensor_view input(static_cast<const T*>(work.input), work.shape);
  const tenon::tensor_view output(static_cast<T*>(work.output), tenon::padded_shape(work.shape, how));
  return [=] { tenon::pad_into(input, output, how); };
}

void compare(const example& row, tenon::pad_mode mode) {
  job work{row.element_size, row.shape, row.widths, mode};
  const std::size_t size =
      tenon::detail::checked_product(tenon::padded_shape(row.shape, options_of(work)), row.element_size);
  // As large as the output, so that memcpy reads the same memory as the others.
  std::vector<std::uint8_t> input(size);
  std::vector<std::uint8_t> output(size);
  std::ranges::generate(input, [random = std::minstd_rand()]() mutable { return random() % 64; });
  work.input = input.data();
  work.output = output.data();

  const std::vector<task> contenders{
      row.element_size == 1 ? with_tenon<std::uint8_t>(work) : with_tenon<float>(work), with_eigen(work),
      with_xnnpack(work), with_opencv(work)};
  contenders[0]();
  const std::vector<std::uint8_t> expected = output;
  std::vector<task> tasks{[&] {
    std::memcpy(output.data(), input.data(), size);
    timing::keep(output);
  }};
  for (const task& contender : contenders) {
    if (!contender) continue;
    std::ranges::fill(output, 0xff);
    contender();
    if (output != expected) throw std::runtime_error(row.name + ": the outputs differ");
    tasks.push_back(contender);
  }

  // Samples far shorter than a time slice are seldom interrupted, so their median holds on a busy machine.
  const timing::options sampling{.rounds = size > 100'000'000 ? 7U : 101U, .sample_seconds = 0.0002};
  const std::vector<double> seconds = timing::median_seconds(tasks, sampling);
  std::printf("| %-18s | %-10s | %9.1f | %6.2f |", row.name.c_str(), std::string(name_of(mode)).c_str(),
              seconds[0] * 1e6, row.target);
  auto next = seconds.begin() + 1;
  for (const task& contender : contenders) {
    if (contender) {
      std::printf(" %7.2f |", *next++ / seconds[0]);
    } else {
      std::printf(" %7s |", "");
    }
  }
  std::puts("");
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<example> examples{
      {"f32 1x224x224x3", 4, {1, 224, 224, 3}, {0, 3, 3, 0}, 1.1},
      {"f32 1x64x56x56", 4, {1, 64, 56, 56}, {0, 0, 1, 1}, 1.25},
      {"f32 1x512x7x7", 4, {1, 512, 7, 7}, {0, 0, 1, 1}, 2.2},
      {"f32 1x56x56x64", 4, {1, 56, 56, 64}, {0, 1, 1, 0}, 1.1},
      {"u8 1080x1920x3", 1, {1080, 1920, 3}, {16, 16, 0}, 1.1},
      {"f32 16x160000", 4, {16, 160000}, {0, 200}, 1.1},
      {"f32 1x8x16x32x32", 4, {1, 8, 16, 32, 32}, {0, 0, 1, 1, 1}, 1.2},
      {"f32 64x1024x1024", 4, {64, 1024, 1024}, {0, 2, 2}, 1.2},
  };
  std::puts(
      "| Input              | Mode       | memcpy us | Target |   tenon |   Eigen | XNNPACK |  OpenCV |");
  std::puts(
      "|--------------------|------------|-----------|--------|---------|---------|---------|---------|");
  for (const example& row : examples) {
    if (argc > 1 && row.name.find(argv[1]) == std::string::npos) continue;
    for (const auto mode : {tenon::pad_mode::constant, tenon::pad_mode::edge, tenon::pad_mode::reflection}) {
      compare(row, mode);
    }
  }
}
