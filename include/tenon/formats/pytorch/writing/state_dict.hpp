#pragma once

// Writes the pickle of a dict of tensors, in protocol 2: `weights_only` refuses the later ones.

#include <tenon/formats/pytorch/dtypes.hpp>
#include <tenon/formats/pytorch/writing/pickler.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::detail::checkpoint {

class state_dict_pickler {
 public:
  state_dict_pickler() { out_.put(opcode::empty_dict); }

  /// `shape` counts PyTorch's elements, which fill the storage `key` in row-major order.
  void add(std::string_view name, const torch_dtype& type, const extents& shape, std::string_view key) {
    const bool untyped = type.storage.empty();
    out_.text(name);
    out_.global("torch._utils", untyped ? "_rebuild_tensor_v3" : "_rebuild_tensor_v2");
    out_.put(opcode::mark);
    storage(type, key, element_count(shape));
    size(0);  // The offset.
    sizes(shape);
    sizes(strides_of(shape, memory_order::row_major));
    out_.put(opcode::newfalse);  // requires_grad
    no_hooks();
    if (untyped) out_.global("torch", type.name);
    out_.put(opcode::tuple);
    out_.put(opcode::reduce);
    out_.put(opcode::setitem);
  }

  /// Adds the keys and values of another dict.
  void add_items(const object& dict) {
    for (std::size_t i = 0; i < dict.items.size(); ++i) {
      out_.add(*dict.items[i]);
      if (i % 2 == 1) out_.put(opcode::setitem);
    }
  }

  [[nodiscard]] std::string finished() const { return out_.finished(); }

 private:
  using opcode = pickle::opcode;

  void storage(const torch_dtype& type, std::string_view key, std::size_t count) {
    const bool untyped = type.storage.empty();
    out_.put(opcode::mark);
    out_.text("storage");
    out_.global(untyped ? "torch.storage" : "torch", untyped ? "UntypedStorage" : type.storage);
    out_.text(key);
    out_.text("cpu");
    size(untyped ? count * width_of(type.type) : count);
    out_.put(opcode::tuple);
    out_.put(opcode::binpersid);
  }

  void no_hooks() {
    out_.global("collections", "OrderedDict");
    out_.put(opcode::empty_tuple);
    out_.put(opcode::reduce);
  }

  void size(std::size_t value) { out_.integer(static_cast<std::int64_t>(value)); }

  void sizes(const extents& values) {
    out_.put(opcode::mark);
    for (const std::size_t value : values) size(value);
    out_.put(opcode::tuple);
  }

  pickler out_{2};
};

}  // namespace tenon::detail::checkpoint
