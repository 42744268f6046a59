#pragma once

#include <tenon/cli/inspect/tally.hpp>
#include <tenon/models/tflite/builtin_ops.hpp>
#include <tenon/models/tflite/ends.hpp>
#include <tenon/models/tflite/flow.hpp>
#include <tenon/tflite.hpp>

#include <cstddef>
#include <cstdint>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

/// A model that is being shown. Its ops need no struct, and its constants need not be readable.
struct tflite_outline {
  tenon::detail::tflite_model model;
  tenon::detail::tflite_budget budget;

  tflite_outline(const tenon::detail::stored_file& file, const tenon::limits& bounds)
      : model(file), budget(model, bounds) {}

  std::string op_name(const tenon::detail::tflite_operator& op) {
    const tenon::detail::flat_tables codes = model.root().operator_codes();
    const std::size_t code = tenon::detail::tflite_position(op.code_index(), codes.size(), "operator code");
    return budget.copy(tenon::detail::tflite_op_name({codes[code]}));
  }

  /// `int8 [?, 3], scale 0.5, zero point -128`
  std::string type_text(const tenon::detail::tflite_subgraph& graph, std::size_t position) {
    const tenon::detail::tflite_tensor tensor = graph.tensor(position);
    const tenon::tflite::tensor_info info = describe_tflite_tensor(model, graph, tensor, budget);
    std::ostringstream text;
    text << (info.dtype ? std::string(name_of(*info.dtype)) : tenon::detail::lower_case(tensor.type().name));
    if (info.shape) {
      text << " [";
      for (const std::int64_t& extent : *info.shape)
        text << (&extent == info.shape->data() ? "" : ", ") << (extent < 0 ? "?" : std::to_string(extent));
      text << ']';
    }
    if (!info.quantization) return text.str();
    const tenon::quantization& scaling = *info.quantization;
    if (scaling.scales.size() != 1)
      return text.str() + ", " + std::to_string(scaling.scales.size()) + " scales";
    text << ", scale " << scaling.scales[0] << ", zero point "
         << (scaling.zero_points.empty() ? 0 : scaling.zero_points[0]);
    return text.str();
  }

  /// Calls `use(index, subgraph, its ops)` for each subgraph. An error says which.
  void for_each_subgraph(const auto& use) {
    for (std::size_t i = 0; i < model.subgraph_count(); ++i) {
      tenon::detail::located_in({.file = model.file().name(), .path = "subgraphs", .index = i}, [&] {
        const tenon::detail::tflite_subgraph graph = model.subgraph(i);
        budget.spend(sizeof(graph));
        use(i, graph, tenon::detail::tflite_flow(graph, budget));
      });
    }
  }
};

/// Those of the first subgraph if there is no `signature`.
inline void print_ends(tflite_outline& outline, const tenon::detail::tflite_signature* signature) {
  const tenon::detail::tflite_subgraph graph = outline.model.subgraph(tenon::detail::tflite_position(
      signature != nullptr ? signature->subgraph() : 0, outline.model.subgraph_count(), "subgraph"));
  tenon::detail::tflite_ends ends(graph, outline.budget);
  if (signature != nullptr) {
    ends.follow(*signature);
    std::cout << "signature " << printable(outline.budget.copy(signature->key())) << '\n';
  }
  const auto print = [&](std::string_view side, const tenon::detail::tflite_end& end) {
    std::cout << (signature != nullptr ? "  " : "") << side << printable(outline.budget.copy(end.key)) << ": "
              << outline.type_text(graph, end.tensor) << '\n';
  };
  for (const tenon::detail::tflite_end& input : ends.inputs) print("input ", input);
  for (const tenon::detail::tflite_end& output : ends.outputs) print("output ", output);
}

inline void print_summary(tflite_outline outline) {
  tally ops;
  std::size_t nodes = 0;
  outline.for_each_subgraph([&](std::size_t /*index*/, const auto& /*graph*/, const auto& flow) {
    nodes += flow.ops.size();
    for (const auto& op : flow.ops) ++ops[outline.op_name(op.table)];
  });
  tenon::detail::located_in({.file = outline.model.file().name()}, [&] {
    const tenon::detail::tflite_root& root = outline.model.root();
    std::cout << "TensorFlow Lite model\n";
    if (!root.description().empty()) std::cout << "description: " << printable(root.description()) << '\n';
    const tenon::detail::flat_tables signatures = root.signatures();
    if (signatures.empty()) print_ends(outline, nullptr);
    for (std::size_t i = 0; i < signatures.size(); ++i) {
      const tenon::detail::tflite_signature signature{signatures[i]};
      print_ends(outline, &signature);
    }
  });
  std::cout << "nodes: " << nodes << "\nsubgraphs: " << outline.model.subgraph_count()
            << "\ndistinct ops: " << ops.size() << '\n';
  print_tally(ops);
}
