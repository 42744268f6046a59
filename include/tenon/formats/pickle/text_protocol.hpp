#pragma once

// The opcodes that only protocol 0 has. It was Python 2's default, and spells each argument as a line of
// text.

#include <tenon/base/read_real.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/formats/pytorch/pickle_input.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/formats/pytorch/pickle_stack.hpp>

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <iterator>
#include <string>
#include <string_view>

namespace tenon::detail::pickle {

class text_protocol {
 public:
  /// The objects refer to the strings that are added to `texts`.
  text_protocol(input& in, stack& objects, std::deque<std::string>& texts)
      : in_(in), stack_(objects), texts_(texts) {}

  /// False for an opcode that is not one of these.
  bool execute(char code) {
    // clang-format off
    switch (code) {
      case 'p': stack_.remember(slot()); break;
      case 'g': stack_.recall(slot()); break;
      case 'F': push_real(in_.line()); break;
      case 'S': push_string(in_.line()); break;
      case 'V': push_unicode(in_.unicode_line()); break;
      case 'i': push_instance(); break;
      default:  return false;
    }
    // clang-format on
    return true;
  }

 private:
  std::size_t slot() {
    const integer number = in_.decimal_integer();
    if (number.kind != kind::integer || number.bits > UINT32_MAX) throw in_.malformed("has a malformed slot");
    return static_cast<std::uint32_t>(number.bits);
  }

  void push_real(std::string_view digits) {
    const real_reading<double> number = read_real<double>(digits);
    if (digits.empty() || number.length != digits.size()) throw in_.malformed("has a malformed float");
    stack_.push_new(kind::real).bits = number.bits;
  }

  /// Takes `count` digits off `rest`.
  std::uint32_t hexadecimal(std::string_view& rest, std::size_t count) const {
    std::uint32_t value = 0;
    if (rest.size() < count ||
        std::from_chars(rest.data(), rest.data() + count, value, 16).ptr != rest.data() + count ||
        value > 0x10FFFF)
      throw in_.malformed("has a malformed escape");
    rest.remove_prefix(count);
    return value;
  }

  static char take(std::string_view& rest) {
    const char first = rest.front();
    rest.remove_prefix(1);
    return first;
  }

  /// What follows a backslash in a string.
  char escaped(std::string_view& rest) const {
    constexpr std::string_view letters = R"(nrt\'")";
    constexpr std::string_view meanings = "\n\r\t\\'\"";
    const char letter = rest.empty() ? ' ' : take(rest);
    if (letter == 'x') return static_cast<char>(hexadecimal(rest, 2));
    if (letters.find(letter) == std::string_view::npos) throw in_.malformed("has a malformed escape");
    return meanings[letters.find(letter)];
  }

  /// Bytes, as `repr` spells them.
  void push_string(std::string_view rest) {
    if (rest.size() < 2 || rest.front() != rest.back() || (rest.front() != '\'' && rest.front() != '"'))
      throw in_.malformed("has a string without quotes");
    rest = rest.substr(1, rest.size() - 2);
    std::string& text = texts_.emplace_back();
    while (!rest.empty()) {
      const char next = take(rest);
      text += next == '\\' ? escaped(rest) : next;
    }
    stack_.push_new(kind::text).text = text;
  }

  /// Latin-1, with escapes for other characters.
  void push_unicode(std::string_view rest) {
    std::string& text = texts_.emplace_back();
    while (!rest.empty()) {
      std::uint32_t code = static_cast<unsigned char>(take(rest));
      if (code == '\\' && (rest.starts_with('u') || rest.starts_with('U'))) {
        const std::size_t digits = take(rest) == 'u' ? 4 : 8;
        code = hexadecimal(rest, digits);
      }
      put_utf8(std::back_inserter(text), code);
    }
    stack_.push_new(kind::text).text = text;
  }

  /// An instance of an old-style class, whose arguments follow a mark.
  void push_instance() {
    object& module = stack_.make(kind::text);
    module.text = in_.line();
    object& type = stack_.make(kind::global);
    type.text = in_.line();
    type.head = &module;
    object& arguments = stack_.make(kind::tuple);
    stack_.move_top(stack_.unmark(), arguments.items);
    object& made = stack_.push_new(kind::call);
    made.head = &type;
    made.arguments = &arguments;
    made.constructed = true;
  }

  input& in_;
  stack& stack_;
  std::deque<std::string>& texts_;
};

}  // namespace tenon::detail::pickle
