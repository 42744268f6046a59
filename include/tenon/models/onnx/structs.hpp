#pragma once

#include <tenon/codecs/registry/registry.hpp>

#include <span>

namespace tenon::detail {

/// The structs of a registry.
struct onnx_structs {
  std::span<const registered_name> names;
  std::span<const class_scope> scopes;

  template <class... Classes>
  static onnx_structs of(registry<Classes...> /*tag*/) {
    return {name_table_of<Classes...>, scopes_of<Classes...>};
  }
};

}  // namespace tenon::detail
