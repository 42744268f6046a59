#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/key_order.hpp>
#include <tenon/codecs/config/keys.hpp>
#include <tenon/codecs/config/reader.hpp>
#include <tenon/codecs/json/scanner.hpp>
#include <tenon/codecs/json/tree_parser.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A fast path that fills strings, integers, lists, maps and plain structs straight from the text. Any other
/// value is parsed into a config for `config_reader`, which defines what all of them mean. This class words
/// no error: after any exception the caller reads the whole text that way.
class json_direct_reader {
 public:
  json_direct_reader(std::string_view text, const json::read_options& options)
      : text_(text),
        options_(options),
        parser_(text, options.limits, options.progress, nullptr),
        others_(options) {}

  void read(const schema& type, void* object) {
    value(type, object, 0);
    in_.peek();
    require(in_.offset() == in_.size());
  }

 private:
  [[noreturn]] TENON_COLD TENON_NOINLINE static void give_up() {
    throw error(errc::syntax, "the text needs the general reader");
  }

  static void require(bool holds) {
    if (!holds) give_up();
  }

  /// Constructing a short string is faster than assigning it. It needs no memory, so it cannot throw.
  TENON_HOT_INLINE static void set_string(std::string& target, std::string_view text) {
    if (text.size() > std::string().capacity()) return store_string(&target, text);
    std::destroy_at(&target);
    std::construct_at(&target, text);
  }

  /// `depth` counts the lists and objects that are open.
  TENON_HOT_INLINE void value(const schema& type, void* object, std::size_t depth) {
    if (type.kind == schema_kind::string && in_.peek() == '"')
      return set_string(string_at(object), in_.string_view(decoded_));
    other_value(type, object, depth);
  }

  void other_value(const schema& type, void* object, std::size_t depth) {
    const char first = in_.peek();
    if (std::uint64_t count = 0; type.kind == schema_kind::integer && in_.take_count(count)) {
      require(count <= largest_value(type));
      return store_integer(type, object, count);
    }
    if (type.kind == schema_kind::sequence && first == '[')
      return list(type.as<sequence_schema>(), object, depth);
    if (type.kind == schema_kind::optional && first != 'n')
      return other_value(*type.as<optional_schema>().content, type.as<optional_schema>().emplace(object),
                         depth);
    if (first == '{' && type.kind == schema_kind::map &&
        type.as<map_schema>().key->kind == schema_kind::string)
      return map(type.as<map_schema>(), object, depth);
    if (first == '{' && type.kind == schema_kind::message && is_plain(type.as<message_schema>().layout()))
      return message(type.as<message_schema>().layout(), object, depth);
    through_config(&type, object, depth);
  }

  /// With no type, the value is only checked.
  TENON_NOINLINE void through_config(const schema* type, void* object, std::size_t depth) {
    config item = parser_.any_value(depth);
    if (type != nullptr) others_.read(*type, object, item);
    discard(item);
  }

  /// Whether a first item follows.
  TENON_HOT_INLINE bool open(char bracket, char closing, std::size_t depth) {
    require(depth < options_.limits.depth);
    in_.take(bracket);
    return !in_.take(closing);
  }

  /// Whether another item follows.
  TENON_HOT_INLINE bool next(char closing) {
    if (in_.take(',')) return true;
    require(in_.take(closing));
    return false;
  }

  /// Valid until the next string.
  TENON_HOT_INLINE std::string_view key() {
    require(in_.peek() == '"');
    const std::string_view name = in_.string_view(decoded_);
    require(in_.take(':'));
    return name;
  }

  void list(const sequence_schema& type, void* object, std::size_t depth) {
    const std::size_t start = in_.offset();
    const auto length = static_cast<std::size_t>(type.fixed_length);
    std::size_t reserved = std::size_t{1} << 15U;
    std::size_t count = 0;
    if (type.fixed_length < 0) type.clear(object);
    for (bool more = open('[', ']', depth); more; more = next(']'), ++count) {
      require(count != length);
      if (count == reserved) {
        // A list this long is likely to be most of the text. Capacity that is never used costs no pages.
        const std::size_t to_come = (in_.size() - in_.offset()) / ((in_.offset() - start) / count);
        reserved += std::clamp(to_come + to_come / 8, count / 2, 9 * count);
        type.reserve(object, reserved);
      }
      type.append(object, count, [&](void* item) { value(*type.element, item, depth + 1); });
    }
    require(type.fixed_length < 0 || count == length);
  }

  /// A map of numbers, such as a vocabulary, is passed over once to sort its keys.
  void map(const map_schema& type, void* object, std::size_t depth) {
    type.clear(object);
    std::vector<key_start> numbers;
    std::size_t count = 0;
    for (bool more = open('{', '}', depth); more; more = next('}')) {
      require(++count <= options_.limits.keys);
      const std::size_t position = in_.offset();
      const std::string_view name = key();
      if (const char first = in_.peek(); first >= '0' && first <= '9') {
        const bool is_decoded = name.data() == decoded_.data();
        numbers.push_back(
            key_start::of(name, position, is_decoded ? name.size() : readable_from(name.data())));
        in_.skip_bare_value();
      } else {
        value(*type.value, type.slot(object, name), depth + 1);
      }
    }
    const std::size_t end = in_.offset();
    sort_keys(numbers);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      if (constexpr std::size_t ahead = 16; i + ahead < numbers.size())
        prefetch_line(text_.data() + numbers[i + ahead].position);
      in_.move_to(numbers[i].position);
      value(*type.value, type.slot(object, key()), depth + 1);
    }
    in_.move_to(end);
    require(type.length(object) == count);
  }

  [[nodiscard]] std::size_t readable_from(const char* at) const {
    return static_cast<std::size_t>(text_.data() + text_.size() - at);
  }

  static bool is_plain(const message_layout& layout) {
    return !layout.unknown_offset && !layout.has_dotted_names && !layout.absent_means_zero &&
           layout.weights.empty() && layout.fields.size() <= 64 &&
           std::none_of(layout.fields.begin(), layout.fields.end(),
                        [](const field_schema& field) { return field.oneof != 0; });
  }

  void message(const message_layout& layout, void* object, std::size_t depth) {
    std::uint64_t met = 0;
    std::set<std::string> ignored;
    std::size_t count = 0;
    for (bool more = open('{', '}', depth); more; more = next('}')) {
      require(++count <= options_.limits.keys);
      const std::string_view name = key();
      const field_schema* field = field_for_key(layout, name);
      if (field == nullptr) {
        require(options_.unknown == unknown::ignore && ignored.emplace(name).second);
        through_config(nullptr, nullptr, depth + 1);
        continue;
      }
      require((met & member_bit(layout.index_of(*field))) == 0);
      met |= member_bit(layout.index_of(*field));
      if (in_.peek() != 'n' || takes_null(*field->type)) {
        value(*field->type, field->in(object), depth + 1);
      } else {
        require(null_is_absent(options_, *field) && !field->required);
        in_.skip_bare_value();
      }
    }
    for (const field_schema& field : layout.fields)
      require(!field.required || (met & member_bit(layout.index_of(field))) != 0);
  }

  std::string_view text_;
  const json::read_options& options_;
  json_parser parser_;
  json_scanner& in_ = parser_.scanner();
  config_reader others_;
  std::string decoded_;
};

}  // namespace tenon::detail
