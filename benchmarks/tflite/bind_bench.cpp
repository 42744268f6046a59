// The C++ side of peer.py.
//   bind_bench FILE...      Prints the processor seconds from each file to a bound program, and to freeing
//   it. bind_bench --list FILE  Prints each step's op and inputs. It fails if a weight was copied.

#include <tenon/tflite.hpp>

#include <support/timing.hpp>

#include <cstddef>
#include <ctime>
#include <iostream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace {

template <bool Depthwise>
struct conv {
  static constexpr std::string_view class_name = Depthwise ? "DEPTHWISE_CONV_2D" : "CONV_2D";
  tenon::input<0> x;
  tenon::input<1> filter;
  tenon::input<2> bias;
  int stride_w = 1, stride_h = 1;
  std::string padding, fused_activation_function;

  [[nodiscard]] std::vector<tenon::edge> edges() const { return {x.from, filter.from, bias.from}; }
};

struct add {
  static constexpr std::string_view class_name = "ADD";
  tenon::input<0> a;
  tenon::input<1> b;

  [[nodiscard]] std::vector<tenon::edge> edges() const { return {a.from, b.from}; }
};

struct logistic {
  static constexpr std::string_view class_name = "LOGISTIC";
  tenon::input<0> x;

  [[nodiscard]] std::vector<tenon::edge> edges() const { return {x.from}; }
};

using ops = tenon::registry<conv<false>, conv<true>, add, logistic>;

int list(const char* path) {
  const tenon::detail::stored_file file(path);
  const std::string_view bytes = file.bytes();
  const auto program = tenon::tflite::read_bytes<ops>(bytes);
  for (const auto& constant : program.constants) {
    const auto* first = reinterpret_cast<const char*>(constant.value.bytes.data());
    if (first < bytes.data() || first >= bytes.data() + bytes.size()) return 1;
  }
  for (const auto& step : program.steps) {
    std::cout << tenon::class_name_of(step.op);
    for (const tenon::edge from : std::visit([](const auto& op) { return op.edges(); }, step.op))
      std::cout << ' ' << program.tensor_at(from).name;
    std::cout << '\n';
  }
  return 0;
}

double seconds_to_bind(const char* path) {
  const std::clock_t start = std::clock();
  timing::keep(tenon::tflite::read<ops>(path));
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

}  // namespace

int main(int count, char** arguments) {
  if (count == 3 && arguments[1] == std::string_view("--list")) return list(arguments[2]);
  for (int i = 1; i < count; ++i) {
    std::vector<double> samples(5);
    for (double& sample : samples) sample = seconds_to_bind(arguments[i]);
    std::cout << timing::median(samples) << '\n';
  }
}
