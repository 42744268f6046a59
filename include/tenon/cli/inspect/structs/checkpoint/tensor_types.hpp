#pragma once

// The C++ type for tensors. It holds each of their values exactly.

#include <tenon/cli/inspect/structs/checkpoint/name_tree.hpp>
#include <tenon/params.hpp>

#include <string>
#include <string_view>

namespace structs {

inline constexpr std::string_view float_type = "tenon::tensor<float>";
inline constexpr std::string_view view_type = "tenon::stored_view";
inline constexpr std::string_view any_type = "tenon::any_tensor";

/// Empty for a dtype that C++ has no type for, such as FP8.
inline std::string element_type(tenon::dtype type) {
  const std::string name(name_of(type));
  switch (type) {
    using enum tenon::dtype;
    case boolean:
      return "bool";
    case int8:
    case int16:
    case int32:
    case int64:
    case uint8:
    case uint16:
    case uint32:
    case uint64:
      return "std::" + name + "_t";
    case float16:
    case bfloat16:
      return "tenon::" + name;
    case float32:
      return "float";
    case float64:
      return "double";
    case complex64:
      return "std::complex<float>";
    case complex128:
      return "std::complex<double>";
    case string:
      return "std::string";
    default:
      return {};
  }
}

/// Floats of every width get one type, so that the header loads the model however it was saved. Only float64
/// needs another, and so do the 8-bit floats, which mean nothing without their scales.
inline std::string tensor_type(const name_nodes& tensors, bool views) {
  tenon::dtype widest = tensors.empty() ? tenon::dtype::float32 : tensors.front()->entry->dtype;
  for (const name_node* tensor : tensors) {
    const tenon::dtype type = tensor->entry->dtype;
    if (type == tenon::dtype::float16 || type == tenon::dtype::bfloat16) {
      if (is_lossless(widest, tenon::dtype::float32)) widest = tenon::dtype::float32;
    } else if (is_lossless(widest, type)) {
      widest = type;
    }
  }
  const std::string element = element_type(widest);
  bool holds_all = !element.empty();
  for (const name_node* tensor : tensors) holds_all = holds_all && is_lossless(tensor->entry->dtype, widest);
  if (views && widest != tenon::dtype::string) {
    const bool integers = holds_all && tenon::detail::facts_of(widest).kind < tenon::detail::dtype_kind::real;
    return integers ? "tenon::tensor_view<const " + element + '>' : std::string(view_type);
  }
  return holds_all ? "tenon::tensor<" + element + '>' : std::string(any_type);
}

}  // namespace structs
