#pragma once

// An option of a node, builtin or custom, and how it becomes the value of a member.

#include <tenon/error.hpp>
#include <tenon/formats/tflite/schema.hpp>
#include <tenon/graph/attributes.hpp>
#include <tenon/reflect/bytes.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace tenon::detail {

struct tflite_value {
  /// `word` is an enum's value. `other` is one that only the raw bytes of custom options give.
  enum class form : std::uint8_t { boolean, integer, real, text, word, tensor_type, list, nothing, other };

  form kind = form::other;
  std::int64_t whole = 0;  ///< Also the number of a word or a type.
  double real = 0;
  std::string_view text{};  ///< Also the name of a word or a type. It is empty for a word that has none.
};

struct tflite_option {
  std::string_view name{};
  tflite_value value{};
  std::size_t first_item = 0;  ///< Of a list, in `tflite_node_options::items`.
  std::size_t item_count = 0;
  bool is_builtin = false;
  bool is_default = false;
  bool names_subgraphs = false;
};

/// The options of one node. It is reused, so that a node needs no allocation.
struct tflite_node_options {
  std::vector<tflite_option> options;
  std::vector<tflite_value> items;

  [[nodiscard]] std::span<const tflite_value> items_of(const tflite_option& option) const {
    return std::span(items).subspan(option.first_item, option.item_count);
  }
};

/// An option as `attribute_as` sees it.
class tflite_option_reader {
 public:
  using form = tflite_value::form;

  explicit tflite_option_reader(const tflite_value& value, std::span<const tflite_value> items = {})
      : value_(value), items_(items) {}

  template <class T>
  [[nodiscard]] auto single() const {
    if constexpr (std::integral<T>) {
      expect(value_.kind == form::boolean || value_.kind == form::integer || is_word(), "an integer");
      return value_.whole;
    } else if constexpr (std::floating_point<T>) {
      expect(value_.kind == form::real || value_.kind == form::integer, "a number");
      return value_.kind == form::real ? value_.real : static_cast<double>(value_.whole);
    } else if constexpr (std::same_as<T, dtype>) {
      return type();
    } else {
      static_assert(any_of_types<T, std::string, bytes> || std::is_enum_v<T>,
                    "tenon: no option has this member's type; make it a tenon::input, or .skip() it in "
                    "tenon::describe<T>");
      return word();
    }
  }

  template <class T>
  [[nodiscard]] auto list() const {
    std::vector<decltype(single<T>())> all;
    if constexpr (std::same_as<T, std::uint8_t>) {
      if (value_.kind == form::text) {
        for (const char byte : value_.text) all.push_back(static_cast<std::uint8_t>(byte));
        return all;
      }
    }
    expect(value_.kind == form::list, "a list");
    all.reserve(items_.size());
    for (const tflite_value& item : items_) all.push_back(tflite_option_reader(item).single<T>());
    return all;
  }

  template <class T>
  [[nodiscard]] bool is_nothing() const {
    return value_.kind == form::nothing;
  }

 private:
  [[nodiscard]] bool is_word() const { return value_.kind == form::word || value_.kind == form::tensor_type; }

  [[nodiscard]] std::string_view word() const {
    expect(value_.kind == form::text || is_word(), "a string");
    if (is_word() && value_.text.empty())
      throw error(errc::unsupported, {"the value ", value_.whole, " has no name that tenon knows"});
    return value_.text;
  }

  [[nodiscard]] dtype type() const {
    expect(value_.kind == form::tensor_type, "a type");
    const auto elements = tflite_type_numbered(static_cast<std::uint8_t>(value_.whole)).elements;
    if (!elements) throw error(errc::unsupported, {"the type ", word(), " has no tenon::dtype"});
    return *elements;
  }

  void expect(bool fits, const char* wanted) const {
    if (fits) return;
    constexpr std::array found{
        "a bool",   "an integer", "a real number",
        "a string", "an enum",    "a type",
        "a list",   "null",       "a value that only a member named custom_options can take"};
    throw error(errc::type_mismatch,
                {"expected ", wanted, ", found ", found[static_cast<std::size_t>(value_.kind)]});
  }

  const tflite_value& value_;
  std::span<const tflite_value> items_;
};

}  // namespace tenon::detail
