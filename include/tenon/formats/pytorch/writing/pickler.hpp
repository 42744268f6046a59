#pragma once

// The reverse of `pickle::machine`. It uses only what `weights_only` accepts, unless an object needs more.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/formats/pytorch/pickle_opcodes.hpp>
#include <tenon/formats/pytorch/scalars.hpp>
#include <tenon/io/zip/records.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace tenon::detail::checkpoint {

TENON_COLD inline error cannot_keep(std::string_view what) {
  return {errc::unsupported, text_from({".like cannot keep ", what, "; leave it out to write a flat dict"})};
}

class pickler {
 public:
  using opcode = pickle::opcode;

  explicit pickler(std::uint8_t protocol) { put(opcode::proto, protocol, 1); }

  /// Each of these objects is written as its substitute, wherever it occurs.
  std::map<const object*, const object*> substitutes;

  /// An object that occurs again is the same object in Python too.
  void add(const object& original) {
    const auto substitute = substitutes.find(&original);
    const object& value = substitute != substitutes.end() ? *substitute->second : original;
    if (value.kind < kind::text) return add_number(value);
    const auto [slot, is_new] = memo_.emplace(&value, unfinished);
    if (!is_new) {
      if (slot->second == unfinished)
        throw cannot_keep(text_from({name_of(value), " that is made from itself"}));
      return put(opcode::long_binget, slot->second, 4);
    }
    if (++depth_ > most_depth)
      throw error(errc::limit, {"the checkpoint's objects nest deeper than ", most_depth});
    make(value);
    slot->second = slots_++;
    put(opcode::long_binput, slot->second, 4);
    fill(value);
    --depth_;
  }

  void put(opcode code, std::uint64_t operand = 0, std::size_t width = 0) {
    bytes_ += static_cast<char>(code);
    append_little_endian(bytes_, operand, width);
  }

  void text(std::string_view value) { counted(opcode::binunicode, value); }

  void global(std::string_view module, std::string_view name) {
    put(opcode::global);
    bytes_.append(module).append("\n").append(name).append("\n");
  }

  void integer(std::int64_t value) {
    const auto bits = static_cast<std::uint64_t>(value);
    if (value >= INT32_MIN && value <= INT32_MAX) return put(opcode::binint, bits, 4);
    put(opcode::long1, 8, 1);
    append_little_endian(bytes_, bits, 8);
  }

  [[nodiscard]] std::string finished() const { return bytes_ + static_cast<char>(opcode::stop); }

 private:
  static constexpr std::size_t most_depth = 1000;  // Python's own pickler stops before that.
  static constexpr std::size_t unfinished = SIZE_MAX;

  static std::string name_of(const object& value) {
    return value.kind == kind::call ? "a " + qualified_name(*value.head) : "a container";
  }

  void counted(opcode code, std::string_view value, std::size_t width = 4) {
    if (width == 4 && std::uint64_t{value.size()} >> 31U != 0)
      throw error(errc::limit, "a string in a pickle must be shorter than 2 GiB");
    put(code, value.size(), width);
    bytes_ += value;
  }

  void add_number(const object& value) {
    switch (value.kind) {
      case kind::boolean:
        return put(value.bits != 0 ? opcode::newtrue : opcode::newfalse);
      case kind::integer:
        return integer(static_cast<std::int64_t>(value.bits));
      case kind::large_integer:
        put(opcode::long1, 9, 1);
        append_little_endian(bytes_, value.bits, 8);
        bytes_ += '\0';
        return;
      case kind::huge_integer:
        if (value.text.empty()) throw cannot_keep("an integer of more than 64 bits in protocol 1");
        return counted(value.made_by, value.text, value.made_by == opcode::long1 ? 1 : 4);
      case kind::real:
        put(opcode::binfloat);
        for (unsigned shift = 64; shift != 0; shift -= 8)
          bytes_ += static_cast<char>(value.bits >> (shift - 8));
        return;
      default:
        return put(opcode::none);
    }
  }

  void add_marked(const object& container, opcode code) {
    put(opcode::mark);
    for (const object* item : container.items) add(*item);
    put(code);
  }

  /// A container that can change starts empty, since its items may refer to it.
  void make(const object& value) {
    switch (value.kind) {
      case kind::text:
        return counted(is_python2_string(value) ? value.made_by : opcode::binunicode, value.text,
                       value.made_by == opcode::short_binstring ? 1 : 4);
      case kind::bytes:
        return value.made_by == opcode::bytearray8 ? counted(opcode::bytearray8, value.text, 8)
                                                   : counted(opcode::binbytes, value.text);
      case kind::tuple:
        return add_marked(value, opcode::tuple);
      case kind::list:
        return put(opcode::empty_list);
      case kind::dict:
        return put(opcode::empty_dict);
      case kind::set:
        return value.made_by == opcode::frozenset ? add_marked(value, opcode::frozenset)
                                                  : put(opcode::empty_set);
      case kind::global:
        if (value.made_by != opcode::stack_global) return global(value.module_name(), value.text);
        text(value.module_name());
        text(value.text);
        return put(opcode::stack_global);
      case kind::call:
        return make_call(value);
      default:
        add(*value.head);
        return put(opcode::binpersid);
    }
  }

  static bool is_python2_string(const object& value) {
    return value.made_by == opcode::short_binstring || value.made_by == opcode::binstring;
  }

  void make_call(const object& call) {
    if (call.made_by == opcode::newobj_ex)
      throw cannot_keep(text_from({name_of(call), " that is made with keyword arguments"}));
    if (call.made_by == opcode::obj) {
      put(opcode::mark);
      add(*call.head);
      for (const object* argument : call.arguments->items) add(*argument);
      return put(opcode::obj);
    }
    add(*call.head);
    add(*call.arguments);
    put(call.constructed ? opcode::newobj : opcode::reduce);
  }

  void fill(const object& value) {
    if (!value.items.empty() && value.kind != kind::tuple && value.made_by != opcode::frozenset) {
      const opcode unkeyed = value.kind == kind::set ? opcode::additems : opcode::appends;
      add_marked(value, value.keyed ? opcode::setitems : unkeyed);
    }
    if (value.state == nullptr) return;
    add(*value.state);
    put(opcode::build);
  }

  std::string bytes_;
  std::map<const object*, std::size_t> memo_;
  std::size_t slots_ = 0;
  std::size_t depth_ = 0;
};

}  // namespace tenon::detail::checkpoint
