#pragma once

// What each op of a model stands for: a struct of the registry, a local function, or nothing known.

#include <tenon/error.hpp>
#include <tenon/models/onnx/flat_graph.hpp>
#include <tenon/models/onnx/op_facts.hpp>
#include <tenon/models/onnx/records.hpp>
#include <tenon/models/onnx/scope.hpp>
#include <tenon/models/onnx/structs.hpp>
#include <tenon/reflect/schema.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

class onnx_catalog {
 public:
  struct meaning {
    std::uint32_t op = 0;  ///< In the flat graph's `ops`.
    onnx_source source = onnx_source::step;
    const onnx_function* function = nullptr;
    bool is_inlined = false;
    bool trains_by_default = false;
  };

  onnx_catalog(const onnx_model_record& model, const std::string_view& whole, onnx_structs structs,
               std::vector<onnx_op>& ops)
      : structs_(structs), ops_(ops) {
    for (const std::string_view message : model.functions) add_function(message, whole);
  }

  const meaning& find(const onnx_node_record& node, const onnx_imports& imports) {
    const key wanted{{node.domain, node.op, node.overload}, reinterpret_cast<std::uintptr_t>(&imports)};
    // A graph has few distinct ops, so most nodes need one comparison.
    const auto*& recent = recent_[cheap_hash(node.op) % recent_.size()];
    if (recent == nullptr || !is_same(recent->first, wanted)) {
      auto found = known_.find(wanted);
      if (found == known_.end()) found = known_.emplace(wanted, decide(wanted.first, imports)).first;
      recent = &*found;
    }
    return recent->second;
  }

 private:
  using identity = std::array<std::string_view, 3>;  // Domain, name and overload.
  using key = std::pair<identity, std::uintptr_t>;

  static bool is_same(const key& a, const key& b) {
    const auto same = [&](std::size_t i) {
      return a.first[i].empty() ? b.first[i].empty() : same_name(a.first[i], b.first[i]);
    };
    return a.second == b.second && same(1) && same(0) && same(2);
  }

  static std::size_t cheap_hash(std::string_view op) {
    const auto at = [&](std::size_t i) {
      return static_cast<std::size_t>(static_cast<unsigned char>(op[i]));
    };
    return op.empty() ? 0 : op.size() + 5 * at(0) + 17 * at(op.size() / 2) + 43 * at(op.size() - 1);
  }

  static std::string full_name(const identity& op) {
    std::string name(op[0]);
    name.append(name.empty() ? "" : ".").append(op[1]);
    return op[2].empty() ? name : name.append(":").append(op[2]);
  }

  void add_function(std::string_view message, const std::string_view& whole) {
    identity id;
    pick_fields(message, whole, field_to<10>(id[0]), field_to<1>(id[1]), field_to<13>(id[2]));
    id[0] = plain_domain(id[0]);
    const auto [place, is_new] = functions_.try_emplace(id);
    if (!is_new) throw error(errc::duplicate, "two functions are named " + in_quotes(full_name(id)));
    onnx_function& function = place->second;
    wire_parts imports;
    wire_parts defaults;
    pick_fields(message, whole, field_to<4>(function.inputs), field_to<5>(function.outputs),
                field_to<7>(function.nodes), field_to<9>(imports), field_to<11>(defaults));
    function.size = message.size();
    function.imports = scan_imports(imports, whole);
    located_in({.path = id[1]}, [&] {
      for (const std::string_view attribute : defaults) {
        function.defaults.items.push_back({onnx_attribute_record(attribute, whole).attribute});
      }
      function.defaults.close("attributes");
    });
  }

  meaning decide(const identity& id, const onnx_imports& imports) {
    onnx_op& op = ops_.emplace_back(onnx_op{id[0], id[1], full_name(id)});
    meaning result{static_cast<std::uint32_t>(ops_.size() - 1)};
    const auto imported = imports.find(op.domain);
    op.opset = imported != imports.end() ? imported->second : implied_opset(op.domain);
    // A struct cannot tell overloads apart, so a call that names one never uses a struct.
    if (op.opset && id[2].empty()) {
      if (op.full_name == "Constant") return {result.op, onnx_source::constant};
      if (op.full_name == "Identity") return {result.op, onnx_source::identity};
      choose_struct(op);
      result.trains_by_default = has_is_test(op.full_name, *op.opset);
    }
    if (const auto local = functions_.find(id); local != functions_.end()) result.function = &local->second;
    result.is_inlined = result.function != nullptr && !op.kind;
    return result;
  }

  void choose_struct(onnx_op& op) const {
    for (const registered_name& entry : structs_.names) {
      const class_scope& scope = structs_.scopes[entry.index];
      if (entry.name != op.name || !scope.meets({op.domain, *op.opset, *op.opset})) continue;
      op.kind = entry.index;
      if (!scope.states_versions) op.changed_at = silent_change(op.full_name, *op.opset);
    }
  }

  onnx_structs structs_;
  std::vector<onnx_op>& ops_;
  std::map<identity, onnx_function> functions_;
  std::map<key, meaning> known_;
  std::array<const std::pair<const key, meaning>*, 256> recent_{};
};

/// `"Pad" at opset 19 (node "a"; the registry has opsets 2 to 10)`
inline std::string describe_unknown(const onnx_op& op, std::string_view node, onnx_structs structs) {
  std::string text =
      in_quotes(op.full_name) +
      (op.opset ? " at opset " + std::to_string(*op.opset) : " of a domain that is not imported") +
      " (node " + in_quotes(node);
  const char* lead = "; the registry has opsets ";
  for (const registered_name& entry : structs.names) {
    const class_scope& scope = structs.scopes[entry.index];
    if (!op.opset || entry.name != op.name || scope.domain != op.domain) continue;
    text += std::exchange(lead, " and ") + std::to_string(scope.first) +
            (scope.last == std::numeric_limits<int>::max() ? " on" : " to " + std::to_string(scope.last));
  }
  return text + ')';
}

/// Advice when just one op is unknown: the domain that a struct of that name should declare, or a similar
/// name.
inline std::string advice_on(const onnx_op& op, onnx_structs structs) {
  std::vector<std::string_view> names;
  bool in_other_domain = false;
  for (const registered_name& entry : structs.names) {
    if (entry.name == op.name && structs.scopes[entry.index].domain == op.domain) return {};
    in_other_domain = in_other_domain || entry.name == op.name;
    names.push_back(entry.name);
  }
  return in_other_domain ? "; the registry has that name only in another domain" : suggestion(op.name, names);
}

}  // namespace tenon::detail
