#pragma once

// What a pickle describes, as inert data.

#include <tenon/formats/pytorch/pickle_opcodes.hpp>

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenon::detail::pickle {

enum class kind : std::uint8_t {
  none,
  boolean,
  integer,        ///< `bits` is an int64.
  large_integer,  ///< `bits` is a uint64 that no int64 holds.
  huge_integer,   ///< Past 64 bits. `text` has its bytes, unless it was spelled in decimal.
  real,           ///< `bits` is a double.
  text,           ///< Also a string of Python 2, which may hold any bytes.
  bytes,
  tuple,
  list,
  dict,
  set,
  global,      ///< The name `text` in the module `head`.
  call,        ///< What calling `head` with `arguments` would give. It is never called.
  persistent,  ///< Something kept outside the pickle, which the tuple `head` identifies.
};

/// Objects refer to each other, perhaps in cycles, and to the bytes of the pickle. They own neither.
struct object {
  pickle::kind kind = kind::none;
  bool keyed = false;             ///< `items` are keys and values in turn.
  bool constructed = false;       ///< The call is that of a class's `__new__`, as for a named tuple.
  opcode made_by = opcode::none;  ///< It tells apart what has one kind here, such as a set and a frozen one.
  std::uint32_t number = 0;       ///< Its place among the objects of its file.
  std::uint64_t bits = 0;
  std::string_view text{};
  std::vector<const object*> items{};  ///< Those of a container, or those put into the result of a call.
  const object* head = nullptr;
  const object* arguments = nullptr;  ///< A tuple.
  const object* state = nullptr;      ///< What `__setstate__` would get; mostly a dict of attributes.

  [[nodiscard]] bool is_text(std::string_view wanted) const { return kind == kind::text && text == wanted; }
  [[nodiscard]] bool is_sequence() const { return kind == kind::tuple || kind == kind::list; }

  /// Of a global; otherwise empty.
  [[nodiscard]] std::string_view module_name() const { return kind == kind::global ? head->text : ""; }
  [[nodiscard]] std::string_view global_name() const { return kind == kind::global ? text : ""; }

  [[nodiscard]] bool is_call_of(std::string_view module, std::string_view name) const {
    return kind == kind::call && head->global_name() == name && head->module_name() == module;
  }

  /// Null if there is none.
  [[nodiscard]] const object* argument(std::size_t index) const {
    return kind == kind::call && index < arguments->items.size() ? arguments->items[index] : nullptr;
  }

  /// The item whose key is the text `key`; null if there is none.
  [[nodiscard]] const object* at(std::string_view key) const {
    for (std::size_t i = 0; keyed && i < items.size(); i += 2) {
      if (items[i]->is_text(key)) return items[i + 1];
    }
    return nullptr;
  }
};

}  // namespace tenon::detail::pickle
