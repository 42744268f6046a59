#pragma once

// Types as run-time tables. The formats work on a `schema` and a `void*`, so that each is compiled once and a
// new struct costs only its table.

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/describe.hpp>
#include <tenon/reflect/enumerators.hpp>
#include <tenon/reflect/unknown_fields.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// Owns an object of any type, or none.
struct erased_deleter {
  void (*destroy)(void* object) = nullptr;
  void operator()(void* object) const { destroy(object); }
};
using erased_object = std::unique_ptr<void, erased_deleter>;

enum class schema_kind : std::uint8_t {
  boolean,
  integer,
  floating,
  string,  ///< A `std::string`.
  bytes,   ///< A `std::string` too, as the base of `tenon::bytes`.
  enumeration,
  message,
  optional,
  sequence,
  map,
  variant,
  built,   ///< A class that is made from a settings struct.
  null,    ///< `std::monostate`.
  custom,  ///< Known only to the format that put it there.
};

struct schema {
  schema_kind kind;
  std::uint8_t size = 0;  ///< In bytes, of a boolean, a number or an enum.
  bool is_signed = false;

  /// The full table: `optional_schema` for `schema_kind::optional`, and so on.
  template <std::derived_from<schema> Full>
  [[nodiscard]] constexpr const Full& as() const {
    return static_cast<const Full&>(*this);
  }

  [[nodiscard]] constexpr bool is_scalar() const { return kind <= schema_kind::enumeration; }
  [[nodiscard]] constexpr bool is_message() const {
    return kind == schema_kind::message || kind == schema_kind::built;
  }
  [[nodiscard]] constexpr bool is_repeated() const {
    return kind == schema_kind::sequence || kind == schema_kind::map;
  }
  /// Whether it is a sequence of no fixed length.
  [[nodiscard]] constexpr bool is_vector() const;
};

/// What a format's own tables start with, if it compares objects by them.
struct comparable_schema : schema {
  bool (*equal)(const schema& type, const void* a, const void* b);
};

struct enum_schema : schema {
  std::span<const enumerator> values;
  bool open;
};

/// Up to eight bytes from the start of a name, the first in the lowest bits, to be compared in one step.
class name_prefix {
 public:
  static constexpr std::size_t longest = 8;

  constexpr explicit name_prefix(std::string_view name) {
    for (std::size_t i = 0; i < name.size() && i < longest; ++i) {
      bytes_ |= std::uint64_t{static_cast<unsigned char>(name[i])} << 8 * i;
      mask_ |= std::uint64_t{0xff} << 8 * i;
    }
  }

  [[nodiscard]] constexpr bool starts(std::uint64_t word) const { return (word & mask_) == bytes_; }

 private:
  std::uint64_t bytes_ = 0;
  std::uint64_t mask_ = 0;
};

struct field_schema : field_info {
  const schema* type;
  std::size_t offset;
  std::uint64_t bit = ~std::uint64_t{0};  ///< This member's bit in `message_layout::filled`.
  name_prefix prefix{name};

  [[nodiscard]] void* in(void* object) const { return static_cast<char*>(object) + offset; }
  [[nodiscard]] const void* in(const void* object) const { return static_cast<const char*>(object) + offset; }
};

/// `==` without a call to the C library, which would cost more than comparing a field's short name.
inline bool same_name(std::string_view a, std::string_view b) {
  const std::size_t size = a.size();
  if (size != b.size() || a[0] != b[0]) return false;
  if (size < 4) return a[size / 2] == b[size / 2] && a[size - 1] == b[size - 1];
  for (std::size_t i = 0; i + 4 < size; i += 4) {
    if (std::memcmp(&a[i], &b[i], 4) != 0) return false;
  }
  return std::memcmp(&a[size - 4], &b[size - 4], 4) == 0;
}

/// The members from the 64th on share the last bit.
constexpr std::uint64_t member_bit(std::size_t index) {
  return std::uint64_t{1} << (index < 63 ? index : 63);
}

namespace wire {
struct shortcut_table;
}

struct message_layout {
  /// Numbered fields by number, then the others in declaration order. Weights and skipped fields are left
  /// out.
  std::vector<field_schema> fields{};
  /// The tensor members, in a format that can hold their values.
  std::vector<field_schema> weights{};
  std::optional<std::size_t> unknown_offset{};
  bool presets_oneof = false;  ///< Whether a member of a oneof is set by default.
  /// Whether a protobuf reader has work to do at the end of a message: a field is required or may have a
  /// fixed length, or one of the next two flags is set.
  bool needs_finishing = false;
  bool notes_given_in_protobuf = false;  ///< Whether the struct has `unknown_fields` and is not `proto3`.
  bool absent_means_zero = false;        ///< Whether it is `proto3` and has an initializer that is not zero.
  bool readers_know_defaults = false;    ///< Whether it is `proto2`.
  bool has_dotted_names = false;         ///< Whether a name or an alias has a dot.
  /// Returns a bit for each member of `object` that may be set, so that a writer can skip the absent, empty
  /// and zero ones in one call. Null if the format does not use it.
  std::uint64_t (*filled)(const void* object) = nullptr;
  std::uint64_t filled_by_default = 0;
  const wire::shortcut_table* shortcuts = nullptr;  ///< Only in the tables of the wire format.

  /// Fields mostly come in order, so the search starts at `hint`, the one found before.
  [[nodiscard]] const field_schema* find(std::string_view name, const field_schema* hint = nullptr) const {
    const field_schema* const end = fields.data() + fields.size();
    for (const field_schema* next = hint != nullptr ? hint : fields.data(); next != end; ++next) {
      if (same_name(next->name, name)) return next;
    }
    for (const field_schema& field : fields) {
      if (field.answers_to(name)) return &field;
    }
    return nullptr;
  }

  [[nodiscard]] std::size_t index_of(const field_schema& field) const {
    return static_cast<std::size_t>(&field - fields.data());
  }

  /// In `given_fields`, the weights come after the fields.
  [[nodiscard]] std::size_t index_of_weight(const field_schema& weight) const {
    return fields.size() + static_cast<std::size_t>(&weight - weights.data());
  }

  [[nodiscard]] TENON_DECL std::vector<std::string_view> names() const;

  /// The `unknown_fields` member of `object`, if it has one.
  [[nodiscard]] const unknown_fields* unknown_in(const void* object) const {
    if (!unknown_offset) return nullptr;
    return reinterpret_cast<const unknown_fields*>(static_cast<const char*>(object) + *unknown_offset);
  }
  [[nodiscard]] unknown_fields* unknown_in(void* object) const {
    return const_cast<unknown_fields*>(unknown_in(static_cast<const void*>(object)));
  }

  /// Null unless `object` has `unknown_fields` and was read from a file.
  [[nodiscard]] const given_fields* given_in(const void* object) const {
    const unknown_fields* kept = unknown_in(object);
    return kept != nullptr && unknown_store::given(*kept).was_read() ? &unknown_store::given(*kept) : nullptr;
  }
};

struct message_schema : schema {
  const message_layout& (*layout)();  ///< A function, because a struct may contain itself.
  const void* (*defaults)();          ///< A value-initialized object, made on first use.
};

struct optional_schema : schema {
  const schema* content;
  const void* (*get)(const void* holder);  ///< Null when absent.
  void* (*emplace)(void* holder);          ///< Replaces any value with a fresh one.
  void (*reset)(void* holder);

  void* get_or_emplace(void* holder) const {
    const void* present = get(holder);
    return present != nullptr ? const_cast<void*>(present) : emplace(holder);
  }
};

struct sequence_schema : schema {
  const schema* element;
  std::ptrdiff_t fixed_length;  ///< -1 for a vector.
  std::size_t (*length)(const void* sequence);
  const void* (*at)(const void* sequence, std::size_t index);
  void (*clear)(void* sequence);  ///< An array keeps its elements.
  /// Element `index` of an array, or a new last element of a vector. Null for `std::vector<bool>`.
  void* (*slot)(void* sequence, std::size_t index);
  void (*reserve)(void* sequence, std::size_t length);
  void (*push_bit)(void* sequence, bool bit);  ///< For `std::vector<bool>` alone.
  /// Makes a new last element in one step. Null unless this is a vector of strings.
  void (*push_text)(void* sequence, std::string_view text) = nullptr;

  /// Adds element `index`, the next one, which `fill(void*)` sets.
  template <std::invocable<void*> Fill>
  void append(void* sequence, std::size_t index, const Fill& fill) const {
    bool bit = false;
    fill(slot != nullptr ? slot(sequence, index) : &bit);
    if (slot == nullptr) push_bit(sequence, bit);
  }

  /// What a reader starts element `index` from, if it starts the sequence from `preset`. An array is read in
  /// place. Null stands for a value-initialized object, in both the argument and the result.
  [[nodiscard]] const void* preset_at(const void* preset, std::size_t index) const {
    return preset != nullptr && fixed_length >= 0 ? at(preset, index) : nullptr;
  }
};

constexpr bool schema::is_vector() const {
  return kind == schema_kind::sequence && as<sequence_schema>().fixed_length < 0;
}

struct map_item {
  const void* key;
  const void* value;
};

TENON_DECL void sort_last_items(std::vector<map_item>& items, std::size_t count,
                                bool (*key_is_less)(const void*, const void*));

struct map_schema : schema {
  const schema* key;
  const schema* value;
  const message_schema* entry;  ///< The schema of `make_entry`'s objects: `key` (1) and `value` (2).
  erased_object (*make_entry)();
  void (*insert)(void* map, void* entry);  ///< Moves from `entry`; a key that is there gets the new value.
  void (*clear)(void* map);
  std::size_t (*length)(const void* map);
  void (*append_items)(const void* map, std::vector<map_item>& list);  ///< Sorted by key.
  /// A fresh value under `key`, made in place. Only for a map whose keys are strings.
  void* (*slot)(void* map, std::string_view key);

  [[nodiscard]] std::vector<map_item> items(const void* map) const {
    std::vector<map_item> all;
    all.reserve(length(map));
    append_items(map, all);
    return all;
  }
};

struct alternative_schema {
  std::span<const std::string_view> names;  ///< Its class name and aliases; none if it is chosen by kind.
  const schema* type;
  void* (*emplace)(void* variant);
  const void* (*get)(const void* variant);

  [[nodiscard]] bool answers_to(std::string_view class_name) const {
    for (const std::string_view name : names) {
      if (name == class_name) return true;
    }
    return false;
  }
};

struct variant_schema : schema {
  std::span<const alternative_schema> alternatives;
  std::size_t (*index)(const void* variant);
  /// The key that names the class in JSON, beside its settings. Empty for Keras's form.
  std::string_view class_key{};

  [[nodiscard]] const alternative_schema& held(const void* variant) const {
    return alternatives[index(variant)];
  }

  [[nodiscard]] TENON_DECL std::vector<std::string_view> class_names() const;

  [[nodiscard]] bool has_classes() const {
    for (const alternative_schema& one : alternatives) {
      if (!one.names.empty()) return true;
    }
    return false;
  }

  [[nodiscard]] const alternative_schema* find(std::string_view class_name) const {
    for (const alternative_schema& alternative : alternatives) {
      if (alternative.answers_to(class_name)) return &alternative;
    }
    return nullptr;
  }
};

struct built_schema : schema {
  const message_schema* settings;
  erased_object (*make_settings)();
  erased_object (*settings_of)(const void* object);
  void (*build)(void* object, void* settings);
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/reflect/schema.ipp>
#endif
