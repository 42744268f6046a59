#pragma once

// Puts one value of a file into an object, using the object's schema.

#include <tenon/base/wording.hpp>
#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/error.hpp>
#include <tenon/params/values/value_store.hpp>
#include <tenon/reflect/scalars.hpp>
#include <tenon/reflect/schema.hpp>
#include <tenon/tensor/float16.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// A scalar from a file, or the start of a list.
struct value_piece {
  schema_kind kind;
  wide_integer integer{};  ///< Or a boolean.
  double real = 0;
  std::string_view text{};

  [[nodiscard]] std::string shown() const {
    switch (kind) {
      case schema_kind::boolean:
        return integer.magnitude != 0 ? "true" : "false";
      case schema_kind::integer:
        return std::string(integer.negative ? "-" : "").append(std::to_string(integer.magnitude));
      case schema_kind::floating:
        return "a floating-point number";
      case schema_kind::string:
        return in_quotes(text);
      default:
        return kind == schema_kind::sequence ? "a list" : "null";
    }
  }
};

TENON_COLD inline error unexpected_piece(std::string_view wanted, const value_piece& found,
                                         errc code = errc::type_mismatch) {
  return {code, std::string("expected ").append(wanted).append(", found ").append(found.shown())};
}

TENON_COLD inline error wrong_length(const sequence_schema& type, std::string_view found) {
  return {errc::shape_mismatch, std::string("expected a list of ")
                                    .append(std::to_string(type.fixed_length))
                                    .append(", found ")
                                    .append(found)};
}

inline void fill_integer(const schema& type, void* object, value_piece piece) {
  // Past 2^53 a float may have been rounded on its way in.
  if (piece.kind == schema_kind::floating && ieee<double>::is_finite(piece.real) && piece.real > -0x1p53 &&
      piece.real < 0x1p53 && static_cast<double>(static_cast<std::int64_t>(piece.real)) == piece.real) {
    piece = {schema_kind::integer, wide_integer::of(static_cast<std::int64_t>(piece.real))};
  }
  if (piece.kind != schema_kind::integer) throw unexpected_piece("an integer", piece);
  if (!fits(type, piece.integer))
    throw unexpected_piece("an integer from " + range_of(type), piece, errc::out_of_range);
  store_integer(type, object, piece.integer.bits());
}

inline void fill_real(const schema& type, void* object, const value_piece& piece) {
  if (piece.kind != schema_kind::floating && piece.kind != schema_kind::integer)
    throw unexpected_piece("a number", piece);
  const double whole = static_cast<double>(piece.integer.magnitude) * (piece.integer.negative ? -1 : 1);
  const double real = piece.kind == schema_kind::integer ? whole : piece.real;
  if (type.size == sizeof(double)) return store_as(object, real);
  const auto narrow = static_cast<float>(real);
  if (!ieee<float>::is_finite(narrow) && ieee<double>::is_finite(real))
    throw error(errc::out_of_range, "this number does not fit a float");
  store_as(object, narrow);
}

/// By its word, or by its number, as GGUF stores enums.
inline void fill_enum(const enum_schema& type, void* object, const value_piece& piece) {
  if (piece.kind == schema_kind::string) {
    if (const enumerator* found = find_enumerator(type.values, piece.text))
      return store_integer(type, object, static_cast<std::uint64_t>(found->number));
  } else {
    fill_integer(type, object, piece);
    const auto number = static_cast<std::int64_t>(load_integer(type, object));
    if (type.open || find_enumerator(type.values, number) != nullptr) return;
  }
  std::string listed;
  for (const enumerator& known : type.values) listed.append(listed.empty() ? "" : ", ").append(known.name);
  throw unexpected_piece("one of " + excerpt(listed), piece, errc::unknown_name);
}

/// The first alternative that has the given kind, or else the first that can convert it.
inline const alternative_schema* alternative_for(const variant_schema& type, schema_kind kind) {
  const auto rate = [&](const alternative_schema& one) {
    const schema_kind own = one.type->kind;
    const bool takes = kind == schema_kind::string
                           ? own == schema_kind::enumeration || own == schema_kind::bytes
                           : kind == schema_kind::integer && own == schema_kind::floating;
    return fit::graded(own == kind, takes);
  };
  return best_of(type, rate).alternative;
}

class value_filler final : public value_sink {
 public:
  value_filler(const schema& type, void* object) : type_(type), object_(object) {}

  void null() override { put({schema_kind::null}); }
  void boolean(bool value) override { put({schema_kind::boolean, {value ? 1U : 0U}}); }
  void signed_integer(std::int64_t value) override { put({schema_kind::integer, wide_integer::of(value)}); }
  void unsigned_integer(std::uint64_t value) override { put({schema_kind::integer, {value}}); }
  void real(double value) override { put({.kind = schema_kind::floating, .real = value}); }
  void text(std::string_view value) override { put({.kind = schema_kind::string, .text = value}); }
  void begin_list() override { put({schema_kind::sequence}); }

  void opaque(std::string_view type_name) override {
    if (!lists_.empty()) ++lists_.back().length;
    throw error(errc::unsupported,
                {"this value is of the type ", quote(type_name), ", which tenon does not decode"});
  }

  void end_list() override {
    const open_list list = lists_.back();
    lists_.pop_back();
    if (list.type->fixed_length > static_cast<std::ptrdiff_t>(list.length))
      throw wrong_length(*list.type, text_from({"one of ", list.length}));
  }

  /// `failure`, with the path of the item that was being filled.
  [[nodiscard]] TENON_COLD error located(error failure) const {
    for (std::size_t i = lists_.size(); i-- > 0;) {
      if (lists_[i].length != 0) failure = relocated(failure, {.index = lists_[i].length - 1});
    }
    return failure;
  }

 private:
  struct open_list {
    const sequence_schema* type;
    void* object;
    std::size_t length = 0;
  };

  void put(const value_piece& piece) {
    if (lists_.empty()) {
      const bool holds_null = type_.kind == schema_kind::optional || type_.kind == schema_kind::null ||
                              (type_.kind == schema_kind::variant &&
                               alternative_for(type_.as<variant_schema>(), schema_kind::null) != nullptr);
      if (piece.kind == schema_kind::null && !holds_null)
        throw error(errc::type_mismatch, "this value is null, which only an optional can hold");
      fill(type_, object_, piece);
      return;
    }
    const open_list list = lists_.back();
    ++lists_.back().length;
    if (list.type->fixed_length == static_cast<std::ptrdiff_t>(list.length))
      throw wrong_length(*list.type, "a longer one");
    list.type->append(list.object, list.length, [&](void* item) { fill(*list.type->element, item, piece); });
  }

  void fill(const schema& type, void* object, const value_piece& piece) {
    switch (type.kind) {
      case schema_kind::boolean:
        if (piece.kind != type.kind) throw unexpected_piece("true or false", piece);
        return store_as(object, piece.integer.magnitude != 0);
      case schema_kind::integer:
        return fill_integer(type, object, piece);
      case schema_kind::floating:
        return fill_real(type, object, piece);
      case schema_kind::string:
      case schema_kind::bytes:
        if (piece.kind != schema_kind::string) throw unexpected_piece("a string", piece);
        string_at(object) = piece.text;
        return;
      case schema_kind::enumeration:
        return fill_enum(type.as<enum_schema>(), object, piece);
      case schema_kind::optional: {
        const auto& optional = type.as<optional_schema>();
        if (piece.kind == schema_kind::null) return optional.reset(object);
        return fill(*optional.content, optional.emplace(object), piece);
      }
      case schema_kind::sequence:
        return fill_sequence(type.as<sequence_schema>(), object, piece);
      case schema_kind::variant: {
        const alternative_schema* chosen = alternative_for(type.as<variant_schema>(), piece.kind);
        if (chosen == nullptr) throw unexpected_piece("one of the variant's alternatives", piece);
        return fill(*chosen->type, chosen->emplace(object), piece);
      }
      default:
        if (piece.kind != type.kind)
          throw unexpected_piece(type.kind == schema_kind::null ? "null" : "values under this key", piece);
    }
  }

  void fill_sequence(const sequence_schema& type, void* object, const value_piece& piece) {
    type.clear(object);
    if (piece.kind == schema_kind::sequence) return lists_.push_back({&type, object});
    // As in a config, one value stands for a list of one, and only a number fills an array.
    if (type.fixed_length >= 0 && piece.kind != schema_kind::integer && piece.kind != schema_kind::floating)
      throw unexpected_piece(text_from({"a list of ", type.fixed_length}), piece);
    const std::size_t copies = type.fixed_length < 0 ? 1 : static_cast<std::size_t>(type.fixed_length);
    for (std::size_t i = 0; i < copies; ++i)
      type.append(object, i, [&](void* item) { fill(*type.element, item, piece); });
  }

  const schema& type_;
  void* object_;
  std::vector<open_list> lists_;
};

}  // namespace tenon::detail
