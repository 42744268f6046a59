// From an ONNX file to a bound program, beside libprotobuf's parse alone: with generated classes and an
// Arena, of bytes that are in memory already. Both times include freeing the result.

#include <tenon/onnx.hpp>

#include <google/protobuf/arena.h>
#include <onnx.pb.h>
#include <support/timing.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace {

struct conv {
  static constexpr std::string_view class_name = "Conv";
  tenon::input<0> x;
  tenon::input<1> weights;
  std::vector<int> pads, strides;
};

struct leaky_relu {
  static constexpr std::string_view class_name = "LeakyRelu";
  tenon::input<0> x;
  float alpha = 0.01F;
};

struct relu {
  static constexpr std::string_view class_name = "Relu";
  tenon::input<0> x;
};

struct add {
  static constexpr std::string_view class_name = "Add";
  tenon::input<0> a;
  tenon::input<1> b;
};

using ops = tenon::registry<conv, leaky_relu, relu, add>;

enum class style {
  exported,  ///< Residual blocks, with names and attributes as PyTorch writes them.
  terse,     ///< A chain whose short names cost libprotobuf no allocation.
};

void add_integers(onnx_peer::NodeProto& node, const char* name, std::initializer_list<std::int64_t> values) {
  onnx_peer::AttributeProto& attribute = *node.add_attribute();
  attribute.set_name(name);
  attribute.set_type(onnx_peer::AttributeProto::INTS);
  for (const std::int64_t value : values) attribute.add_ints(value);
}

void add_node(onnx_peer::GraphProto& graph, style names) {
  constexpr std::array block{"Conv", "LeakyRelu", "Add", "Relu"};
  const int i = graph.node_size();
  const auto result_of = [&](int node) { return node < 0 ? "x" : graph.node(node).output(0); };
  const std::string op = names == style::terse ? "LeakyRelu" : block[static_cast<std::size_t>(i % 4)];
  onnx_peer::NodeProto& node = *graph.add_node();
  node.set_op_type(op);
  node.set_name(names == style::terse ? 'n' + std::to_string(i)
                                      : "/layers." + std::to_string(i / 4) + '/' + op);
  node.add_output(names == style::terse ? 'v' + std::to_string(i) : node.name() + "_output_0");
  node.add_input(result_of(i - 1));
  if (op == "Add") node.add_input(result_of(i - 3));
  if (op == "LeakyRelu") {
    onnx_peer::AttributeProto& alpha = *node.add_attribute();
    alpha.set_name("alpha");
    alpha.set_type(onnx_peer::AttributeProto::FLOAT);
    alpha.set_f(0.125F);
  }
  if (op == "Conv") {
    node.add_input("weight");
    add_integers(node, "dilations", {1, 1});
    add_integers(node, "kernel_shape", {3, 3});
    add_integers(node, "pads", {1, 1, 1, 1});
    add_integers(node, "strides", {1, 1});
  }
}

class model_file {
 public:
  model_file(int nodes, style names)
      : path_(std::filesystem::temp_directory_path() / ("tenon-bind-" + std::to_string(nodes) + ".onnx")) {
    google::protobuf::Arena arena;
    onnx_peer::ModelProto& model = *google::protobuf::Arena::Create<onnx_peer::ModelProto>(&arena);
    model.set_ir_version(10);
    model.add_opset_import()->set_version(18);
    onnx_peer::GraphProto& graph = *model.mutable_graph();
    graph.add_input()->set_name("x");
    onnx_peer::TensorProto& weight = *graph.add_initializer();
    weight.set_name("weight");
    weight.set_data_type(onnx_peer::TensorProto::FLOAT);
    for (const int extent : {1, 1, 3, 3}) weight.add_dims(extent);
    weight.set_raw_data(std::string(9 * sizeof(float), '\0'));
    while (graph.node_size() < nodes) add_node(graph, names);
    graph.add_output()->set_name(graph.node(nodes - 1).output(0));
    bytes_ = model.SerializeAsString();
    std::ofstream(path_, std::ios::binary) << bytes_;
    check_against(graph);
  }
  model_file(const model_file&) = delete;
  model_file& operator=(const model_file&) = delete;
  ~model_file() { std::filesystem::remove(path_); }

  [[nodiscard]] std::size_t size() const { return bytes_.size(); }

  void bind() const { timing::keep(tenon::onnx::read<ops>(path_)); }

  void parse() const {
    google::protobuf::Arena arena;
    if (!google::protobuf::Arena::Create<onnx_peer::ModelProto>(&arena)->ParseFromString(bytes_)) {
      throw std::logic_error("libprotobuf refused the model");
    }
  }

 private:
  void check_against(const onnx_peer::GraphProto& graph) const {
    const auto program = tenon::onnx::read<ops>(path_);
    std::size_t previous = program.inputs.at(0).node;
    const auto same = [&](const tenon::onnx::step<ops>& step, const onnx_peer::NodeProto& node) {
      const auto* leaky = std::get_if<leaky_relu>(&step.op);
      const bool fed =
          leaky == nullptr || (leaky->x.from.node == previous && leaky->alpha == node.attribute(0).f());
      previous = step.node;
      return fed && step.name == node.name() && tenon::class_name_of(step.op) == node.op_type();
    };
    if (!std::equal(program.steps.begin(), program.steps.end(), graph.node().begin(), graph.node().end(),
                    same)) {
      throw std::logic_error("the program is not the graph");
    }
  }

  std::filesystem::path path_;
  std::string bytes_;
};

}  // namespace

int main() {
  std::printf("%-12s %12s %10s %12s %10s %12s\n", "milliseconds", "libprotobuf", "tenon", "as fast (2)",
              "10 x nodes", "growth (12)");
  for (const style names : {style::exported, style::terse}) {
    const model_file small(100'000, names);
    const auto both = timing::median_seconds({[&] { small.parse(); }, [&] { small.bind(); }});
    const model_file large(1'000'000, names);
    const auto sizes = timing::median_seconds({[&] { small.bind(); }, [&] { large.bind(); }}, {.rounds = 5});
    std::printf("%-12s %12.1f %10.1f %12.2f %10.1f %12.1f\n", names == style::terse ? "terse" : "exported",
                both[0] * 1e3, both[1] * 1e3, both[0] / both[1], sizes[1] * 1e3, sizes[1] / sizes[0]);
  }
  const model_file tiny(4, style::terse);
  const auto both = timing::median_seconds({[&] { tiny.parse(); }, [&] { tiny.bind(); }});
  std::printf("%zu bytes: libprotobuf %.1f microseconds, tenon %.1f with opening the file\n", tiny.size(),
              both[0] * 1e6, both[1] * 1e6);
}
