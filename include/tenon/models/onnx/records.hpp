#pragma once

// The fields of ONNX's messages that a program needs, picked out of the wire bytes. `whole` is the model,
// from whose start errors count. A message that comes in several `parts` is their merger, as in protobuf.

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/codecs/registry/class_scope.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/models/onnx/flat_graph.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

using wire_parts = std::vector<std::string_view>;

/// A new last item, to assign to. One that is given to `push_back` goes through the stack, and the processor
/// stalls when it reads in one piece what it has just written in several.
template <class Item>
TENON_HOT_INLINE inline Item& added_to(std::vector<Item>& list) {
  return list.emplace_back();
}

/// Calls `take(field, cursor)` for each record. It returns false for one that it did not read.
TENON_HOT_INLINE inline void scan_fields(std::string_view message, const std::string_view& whole,
                                         const auto& take) {
  for (wire::cursor from(message, whole); !from.done();) {
    const wire::tag field = from.next_tag();
    if (!take(field, from)) from.skip(field, onnx_group_depth);
  }
}

/// Where the values of a field go: the last one to a string, or all of them to a list.
template <std::uint32_t Number, class Target>
struct field_target {
  Target& to;

  TENON_HOT_INLINE bool take(const wire::tag& field, wire::cursor& from) const {
    if (field.number != Number) return false;
    if constexpr (std::same_as<Target, wire_parts>) {
      const std::string_view value = from.delimited(field);
      added_to(to) = value;
    } else if constexpr (std::same_as<Target, std::string_view>) {
      to = from.delimited(field);
    } else {
      to = from.integer(field);
    }
    return true;
  }
};

template <std::uint32_t Number, class Target>
field_target<Number, Target> field_to(Target& target) {
  return {target};
}

void pick_fields(std::string_view message, const std::string_view& whole, auto... targets) {
  for (wire::cursor from(message, whole); !from.done();) {
    const wire::tag field = from.next_tag();
    if (!(targets.take(field, from) || ...)) from.skip(field, onnx_group_depth);
  }
}

/// The opset of each domain.
using onnx_imports = std::map<std::string_view, int>;

/// Of a domain that is imported twice, the higher opset holds.
inline onnx_imports scan_imports(const wire_parts& imports, const std::string_view& whole) {
  onnx_imports opsets;
  for (const std::string_view message : imports) {
    std::string_view domain;
    std::int64_t version = 0;
    pick_fields(message, whole, field_to<1>(domain), field_to<2>(version));
    int& opset = opsets[plain_domain(domain)];
    opset = static_cast<int>(std::clamp<std::int64_t>(version, opset, std::numeric_limits<int>::max()));
  }
  return opsets;
}

struct onnx_model_record {
  std::int64_t ir_version = 0;
  wire_parts graph, functions;
  onnx_imports imports;

  explicit onnx_model_record(const std::string_view& whole) {
    wire_parts listed;
    pick_fields(whole, whole, field_to<1>(ir_version), field_to<7>(graph), field_to<8>(listed),
                field_to<25>(functions));
    imports = scan_imports(listed, whole);
    if (ir_version < 3) imports.emplace("", 1);
  }
};

struct onnx_graph_record {
  wire_parts nodes, initializers, sparse_initializers, inputs, outputs;

  onnx_graph_record(std::span<const std::string_view> parts, const std::string_view& whole) {
    for (const std::string_view part : parts) {
      pick_fields(part, whole, field_to<1>(nodes), field_to<5>(initializers), field_to<11>(inputs),
                  field_to<12>(outputs), field_to<15>(sparse_initializers));
    }
  }
};

inline constexpr std::uint32_t onnx_node_output_field = 2;

/// It is reused from node to node. Input names go straight to a list of the caller's.
struct onnx_node_record {
  std::string_view name, op, domain, overload;
  wire_parts outputs, attributes;

  void scan(std::string_view message, const std::string_view& whole, wire_parts& inputs) {
    name = op = domain = overload = {};
    outputs.clear();
    attributes.clear();
    pick_fields(message, whole, field_to<1>(inputs), field_to<onnx_node_output_field>(outputs),
                field_to<3>(name), field_to<4>(op), field_to<5>(attributes), field_to<7>(domain),
                field_to<8>(overload));
    domain = plain_domain(domain);
    for (std::size_t i = 0; name.empty() && i < outputs.size(); ++i) name = outputs[i];
  }
};

inline std::string_view value_info_name(std::string_view message, const std::string_view& whole) {
  std::string_view name;
  pick_fields(message, whole, field_to<1>(name));
  return name;
}

/// The field of an AttributeProto that holds the value of each type.
inline constexpr std::array<std::uint32_t, 15> onnx_attribute_fields{0, 2,  3,  4,  5,  6,  7, 8,
                                                                     9, 10, 11, 22, 23, 14, 15};

/// The records that hold the value of an attribute whose type is a message, or a list of messages or strings.
inline wire_parts value_parts(const onnx_attribute& attribute, const std::string_view& whole) {
  return onnx_values_of(onnx_attribute_fields[static_cast<std::size_t>(attribute.type)],
                        {&attribute.bytes, 1}, whole);
}

/// Calls `take(bits)` for each number in one record of a list, packed or not.
TENON_HOT_INLINE inline void scan_numbers(const wire::tag& field, wire::cursor& from, wire::wire_type type,
                                          const std::string_view& whole, const auto& take) {
  if (field.type == type) return take(from.number(type));
  for (wire::cursor run(from.numbers(field, type), whole); !run.done();) take(run.number(type));
}

class onnx_attribute_record {
 public:
  onnx_attribute attribute;
  std::string_view reference;  ///< The attribute of the enclosing function that this one stands for.

  TENON_HOT_INLINE onnx_attribute_record(std::string_view message, const std::string_view& whole)
      : attribute{.bytes = message} {
    for (wire::cursor from(message, whole); !from.done();) {
      const wire::tag field = from.next_tag();
      if (!take(field, from, whole)) from.skip(field, onnx_group_depth);
    }
    using enum onnx_attribute_type;
    // Before IR 2 there is no type, and the field that is set decides.
    if (type_ == 0) type_ = type_held_in(last_field_);
    if (type_ < 0 || type_ > static_cast<std::int64_t>(types)) refuse_type(type_, attribute.name);
    attribute.type = static_cast<onnx_attribute_type>(type_);
    if (attribute.type == word) attribute.bytes = text_;
    if (attribute.type == integer) attribute.number = integer_;
    if (attribute.type == real) attribute.number = real_bits_;
  }

 private:
  static std::int64_t type_held_in(std::uint32_t field) {
    return std::find(onnx_attribute_fields.begin(), onnx_attribute_fields.end(), field) -
           onnx_attribute_fields.begin();
  }

  [[noreturn]] TENON_COLD static void refuse_type(std::int64_t type, std::string_view name) {
    throw error(errc::unsupported, {"the attribute type ", type, " is unknown"}, {.path = excerpt(name)});
  }

  TENON_HOT_INLINE void add_integer(std::uint64_t bits) {
    if (attribute.count++ == 0) attribute.number = static_cast<std::int64_t>(bits);
    if (attribute.number != static_cast<std::int64_t>(bits)) attribute.all_equal = false;
  }

  TENON_HOT_INLINE bool take(const wire::tag& field, wire::cursor& from, const std::string_view& whole) {
    if (field_to<1>(attribute.name).take(field, from) || field_to<20>(type_).take(field, from) ||
        field_to<21>(reference).take(field, from)) {
      return true;
    }
    if ((field.number <= 15 && field.number != 12 && field.number != 13) || field.number == 22 ||
        field.number == 23) {
      last_field_ = field.number;
    }
    if (field.number == 2) {
      from.expect(field, wire::wire_type::fixed32);
      real_bits_ = static_cast<std::uint32_t>(from.number(field.type));
      return true;
    }
    if (field.number == 8) {
      scan_numbers(field, from, wire::wire_type::varint, whole,
                   [&](std::uint64_t bits) { add_integer(bits); });
      return true;
    }
    return field_to<3>(integer_).take(field, from) || field_to<4>(text_).take(field, from);
  }

  std::int64_t type_ = 0;
  std::int64_t integer_ = 0;
  std::uint32_t real_bits_ = 0;
  std::uint32_t last_field_ = 0;
  std::string_view text_;
};

}  // namespace tenon::detail
