#pragma once

// Python's unpickler, without anything that would import or call code.

#include <tenon/base/limits.hpp>
#include <tenon/base/sizes.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/pickle_input.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/formats/pytorch/pickle_opcodes.hpp>
#include <tenon/formats/pytorch/pickle_stack.hpp>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pickle {

/// Reads pickles that follow one another. It owns their objects, which refer to `bytes`.
class machine {
 public:
  machine(std::string_view bytes, const limits& bounds) : in_(bytes, bounds), stack_(in_, bounds) {}

  /// Reads the next pickle, and gives its result.
  const object& load() {
    stack_.restart();
    for (opcode code = next(); code != opcode::stop; code = next()) execute(code);
    return stack_.pop();
  }

  /// The same for the pickle at the start of `rest`, which it takes off.
  const object& load_from(std::string_view& rest) {
    in_.restart(rest);
    const object& result = load();
    rest.remove_prefix(in_.position());
    return result;
  }

  /// A new object, which the machine owns.
  object& make(kind which) { return stack_.make(which); }

  /// As in Python, it gives the object that a persistent id stands for. Without it, or if it gives null, the
  /// id becomes an object of the kind `persistent`.
  std::function<object*(const object& id)> persistent_load;

  /// Runs an opcode that the machine lacks, or gives false.
  std::function<bool(char code, input& in, stack& objects)> other_opcodes;

  [[nodiscard]] std::size_t position() const { return in_.position(); }
  [[nodiscard]] std::size_t object_count() const { return stack_.object_count(); }
  [[nodiscard]] bool dropped_a_call() const { return stack_.dropped_a_call; }
  [[nodiscard]] const std::vector<const object*>& persistent_objects() const { return persistent_; }

 private:
  opcode next() { return static_cast<opcode>(in_.take(1).front()); }

  void execute(opcode code) {
    stack_.running = code;
    // clang-format off
    switch (code) {
      case opcode::proto:            return check_protocol(in_.number(1));
      case opcode::frame:            return void(in_.take(8));

      case opcode::mark:             return stack_.mark();
      case opcode::pop:              return stack_.discard();
      case opcode::pop_mark:         return stack_.discard_marked();
      case opcode::dup:              return stack_.push(stack_.top());
      case opcode::binput:           return stack_.remember(capped_size(in_.number(1)));
      case opcode::long_binput:      return stack_.remember(capped_size(in_.number(4)));
      case opcode::memoize:          return stack_.remember_next();
      case opcode::binget:           return stack_.recall(capped_size(in_.number(1)));
      case opcode::long_binget:      return stack_.recall(capped_size(in_.number(4)));

      case opcode::none:             return number({kind::none});
      case opcode::newfalse:         return number({kind::boolean, 0});
      case opcode::newtrue:          return number({kind::boolean, 1});
      case opcode::binint1:          return number({kind::integer, in_.number(1)});
      case opcode::binint2:          return number({kind::integer, in_.number(2)});
      case opcode::binint:           return number(binary_integer(in_.take(4)));
      case opcode::long1:            return long_number(in_.counted(1));
      case opcode::long4:            return long_number(in_.counted(4));
      case opcode::decimal_int:
      case opcode::decimal_long:     return number(in_.decimal_integer());
      case opcode::binfloat:         return number({kind::real, in_.big_endian_number()});

      case opcode::short_binstring:
      case opcode::short_binunicode: return string(kind::text, in_.counted(1));
      case opcode::binstring:
      case opcode::binunicode:       return string(kind::text, in_.counted(4));
      case opcode::binunicode8:      return string(kind::text, in_.counted(8));
      case opcode::short_binbytes:   return string(kind::bytes, in_.counted(1));
      case opcode::binbytes:         return string(kind::bytes, in_.counted(4));
      case opcode::binbytes8:
      case opcode::bytearray8:       return string(kind::bytes, in_.counted(8));

      case opcode::empty_tuple:      return container(kind::tuple, 0);
      case opcode::tuple1:           return container(kind::tuple, 1);
      case opcode::tuple2:           return container(kind::tuple, 2);
      case opcode::tuple3:           return container(kind::tuple, 3);
      case opcode::tuple:            return container(kind::tuple, stack_.unmark());
      case opcode::empty_list:       return container(kind::list, 0);
      case opcode::list:             return container(kind::list, stack_.unmark());
      case opcode::empty_dict:       return container(kind::dict, 0);
      case opcode::dict:             return container(kind::dict, stack_.unmark());
      case opcode::empty_set:        return container(kind::set, 0);
      case opcode::frozenset:        return container(kind::set, stack_.unmark());
      case opcode::append:           return extend(kind::list, 1);
      case opcode::appends:          return extend(kind::list, stack_.unmark());
      case opcode::setitem:          return extend(kind::dict, 2);
      case opcode::setitems:         return extend(kind::dict, stack_.unmark());
      case opcode::additems:         return extend(kind::set, stack_.unmark());

      case opcode::global:           string(kind::text, in_.line());
                                     string(kind::text, in_.line());
                                     return global();
      case opcode::stack_global:     return global();
      case opcode::reduce:           return call(false);
      case opcode::newobj:           return call(true);
      case opcode::newobj_ex:        return call_with_keywords();
      case opcode::obj:              return call_marked();
      case opcode::build:            return build();
      case opcode::binpersid:        return persistent();
      default:                       return execute_other(static_cast<char>(code));
    }
    // clang-format on
  }

  void execute_other(char code) {
    if (!other_opcodes || !other_opcodes(code, in_, stack_)) throw unknown(static_cast<unsigned char>(code));
  }

  void check_protocol(std::uint64_t version) const {
    if (version > 5) throw in_.malformed("has a protocol newer than 5", errc::unsupported);
  }

  [[nodiscard]] TENON_COLD error unknown(unsigned char code) const {
    if (std::string_view("FPSVgip").find(static_cast<char>(code)) != std::string_view::npos)
      return in_.malformed("uses protocol 0, which is not supported", errc::unsupported);
    return in_.malformed(text_from({"has the unknown opcode ", code}));
  }

  void number(integer value) { stack_.push_new(value.kind).bits = value.bits; }
  void long_number(std::string_view bytes) {
    number(binary_integer(bytes));
    if (stack_.top().kind == kind::huge_integer) stack_.top().text = bytes;
  }
  void string(kind which, std::string_view text) { stack_.push_new(which).text = text; }

  void container(kind which, std::size_t count) {
    object& made = stack_.make(which);
    fill(made, which, count);
    stack_.push(made);
  }

  /// The result of a call may be a container too, as an `OrderedDict` is.
  void extend(kind which, std::size_t count) {
    object& target = stack_.below(count);
    const bool fits = target.kind == kind::call
                          ? target.items.empty() || target.keyed == (which == kind::dict)
                          : target.kind == which;
    if (!fits) throw in_.malformed("adds items to what cannot hold them");
    fill(target, which, count);
  }

  void fill(object& target, kind which, std::size_t count) {
    target.keyed = which == kind::dict;
    if (target.keyed && count % 2 != 0) throw in_.malformed("has a key without a value");
    stack_.move_top(count, target.items);
  }

  void global() {
    const object& name = stack_.pop();
    const object& module = stack_.pop();
    if (name.kind != kind::text || module.kind != kind::text)
      throw in_.malformed("has a name that is no text");
    object& made = stack_.push_new(kind::global);
    made.text = name.text;
    made.head = &module;
  }

  void call(bool constructed) {
    const object& arguments = stack_.pop();
    const object& callable = stack_.pop();
    if (arguments.kind != kind::tuple) throw in_.malformed("has arguments that are no tuple");
    object& made = stack_.push_new(kind::call);
    made.head = &callable;
    made.arguments = &arguments;
    made.constructed = constructed;
  }

  /// Keyword arguments are kept as the object's initial state, since they mostly become attributes.
  void call_with_keywords() {
    const object& keywords = stack_.pop();
    call(true);
    stack_.top().state = &keywords;
  }

  /// A class and its arguments, as Python 2 wrote an instance of an old-style class.
  void call_marked() {
    const std::size_t count = stack_.unmark();
    if (count == 0) throw in_.malformed("has an instance without a class");
    container(kind::tuple, count - 1);
    call(true);
  }

  void build() {
    const object& state = stack_.pop();
    object& target = stack_.top();
    if (target.kind != kind::call) throw in_.malformed("sets the state of what has none");
    target.state = &state;
  }

  void persistent() {
    const object& id = stack_.pop();
    if (object* const known = persistent_load ? persistent_load(id) : nullptr) return stack_.push(*known);
    object& made = stack_.push_new(kind::persistent);
    made.head = &id;
    persistent_.push_back(&made);
  }

  input in_;
  stack stack_;
  std::vector<const object*> persistent_;
};

}  // namespace tenon::detail::pickle
