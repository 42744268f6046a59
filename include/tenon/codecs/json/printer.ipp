#pragma once

#include <tenon/codecs/json/printer.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/tensor/float16.hpp>

#include <array>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

class json_printer {
 public:
  explicit json_printer(std::size_t indent) : indent_(indent) {}

  std::string document(const config& root) && {
    try {
      any_value(root);
    } catch (...) {
      path_.rethrow_located();
    }
    if (indent_ != 0) text_ += '\n';
    return std::move(text_);
  }

 private:
  void any_value(const config& item) {
    switch (item.type()) {
      case config::value_t::object:
        return object(members_of(item));
      case config::value_t::array:
        return array(item);
      case config::value_t::string:
        return append_json_string(text_, text_of(item));
      case config::value_t::number_float:
        text_ += json_real(item.get<double>());
        return;
      case config::value_t::number_integer:
        text_ += std::to_string(item.get<std::int64_t>());
        return;
      case config::value_t::number_unsigned:
        text_ += std::to_string(item.get<std::uint64_t>());
        return;
      case config::value_t::boolean:
        text_ += item.get<bool>() ? "true" : "false";
        return;
      case config::value_t::null:
        text_ += "null";
        return;
      default:
        throw error(errc::unsupported, {"JSON has no ", item.type_name(), " values"});
    }
  }

  void object(const config::object_t& members) {
    text_ += '{';
    for (const auto& [key, content] : members) {
      if (&key != &members.front().first) text_ += ',';
      path_.enter(key);
      new_line();
      append_json_string(text_, key);
      text_ += indent_ == 0 ? ":" : ": ";
      any_value(content);
      path_.leave();
    }
    if (!members.empty()) new_line();
    text_ += '}';
  }

  void array(const config& items) {
    text_ += '[';
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (i != 0) text_ += ',';
      path_.enter(i);
      new_line();
      any_value(items[i]);
      path_.leave();
    }
    if (!items.empty()) new_line();
    text_ += ']';
  }

  void new_line() {
    if (indent_ != 0) text_.append(1, '\n').append(indent_ * path_.depth(), ' ');
  }

  std::size_t indent_;
  config_path path_;
  std::string text_;
};

TENON_DECL std::string print_json(const config& root, std::size_t indent) {
  return json_printer(indent).document(root);
}

TENON_DECL std::string shown(const config& item) {
  if (item.is_string()) return in_quotes(text_of(item));
  if (item.is_array()) return text_from({"a list of ", item.size()});
  return item.is_object() ? "an object" : print_json(item, 0);
}

TENON_DECL error unexpected_value(std::string_view wanted, const config& found) {
  return {errc::type_mismatch, text_from({"expected ", wanted, ", found ", shown(found)})};
}

}  // namespace tenon::detail
