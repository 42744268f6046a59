#pragma once

// The entries of the tables in schema.hpp. They depend on the type alone, so all formats share them.

#include <tenon/reflect/categories.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

namespace tenon::detail {

template <class T>
struct erased {
  static T& self(void* object) { return *static_cast<T*>(object); }
  static const T& self(const void* object) { return *static_cast<const T*>(object); }

  static void destroy(void* object) { delete static_cast<T*>(object); }
  static erased_object make() { return {new T(), {&destroy}}; }
  static const void* defaults() {
    static const void* const object = new T();  // Never destroyed, like the tables.
    return object;
  }

  static const void* get(const void* holder) {
    return self(holder) ? std::addressof(*self(holder)) : nullptr;
  }
  static void* emplace(void* holder) { return std::addressof(detail::emplace_content(self(holder))); }
  static void reset(void* holder) { self(holder).reset(); }

  static std::size_t length(const void* container) { return std::size(self(container)); }
  static void clear([[maybe_unused]] void* container) {
    if constexpr (fixed_length<T> < 0) self(container).clear();
  }
  static const void* at(const void* sequence, std::size_t index) {
    if constexpr (std::same_as<T, std::vector<bool>>) {
      static constexpr std::array<bool, 2> bits{false, true};
      return &bits[self(sequence)[index] ? 1 : 0];
    } else {
      return std::data(self(sequence)) + index;
    }
  }
  static void* slot(void* sequence, [[maybe_unused]] std::size_t index) {
    if constexpr (fixed_length<T> < 0) {
      // A long vector grows by half instead of doubling, because it is most of the peak memory of a read.
      T& items = self(sequence);
      if (items.size() == items.capacity() && items.size() >= 64)
        items.reserve(items.size() + items.size() / 2);
      return std::addressof(items.emplace_back());
    } else {
      return std::data(self(sequence)) + index;
    }
  }
  static void reserve([[maybe_unused]] void* sequence, [[maybe_unused]] std::size_t length) {
    if constexpr (fixed_length<T> < 0) self(sequence).reserve(length);
  }
  static void push_text(void* sequence, std::string_view text) { self(sequence).emplace_back(text); }
  static void push_bit(void* sequence, bool bit) { self(sequence).push_back(bit); }

  static std::size_t index(const void* variant) { return self(variant).index(); }
  template <std::size_t Index>
  static void* emplace_alternative(void* variant) {
    return std::addressof(self(variant).template emplace<Index>(std::variant_alternative_t<Index, T>{}));
  }
  template <std::size_t Index>
  static const void* get_alternative(const void* variant) {
    return std::get_if<Index>(&self(variant));
  }
};

template <map_type Map>
struct erased_map : erased<Map> {
  using erased<Map>::self;
  using key_type = typename Map::key_type;

  struct entry {
    key_type key;
    typename Map::mapped_type value;
  };

  static void insert(void* map, void* moved) {
    entry& next = *static_cast<entry*>(moved);
    self(map).insert_or_assign(self(map).end(), std::move(next.key), std::move(next.value));
  }

  static void* slot([[maybe_unused]] void* map, [[maybe_unused]] std::string_view key) {
    if constexpr (std::derived_from<key_type, std::string>) {
      const std::size_t size = self(map).size();
      auto& value = self(map)
                        .emplace_hint(self(map).end(), std::piecewise_construct,
                                      std::tuple(key.data(), key.size()), std::tuple())
                        ->second;
      if (self(map).size() == size) value = typename Map::mapped_type();
      return std::addressof(value);
    } else {
      return nullptr;
    }
  }

  static void append_items(const void* map, std::vector<map_item>& all) {
    for (const auto& [key, value] : self(map)) all.push_back({&key, std::addressof(value)});
    if constexpr (!requires { requires std::same_as<typename Map::key_compare, std::less<key_type>>; }) {
      sort_last_items(all, self(map).size(), [](const void* a, const void* b) {
        return erased<key_type>::self(a) < erased<key_type>::self(b);
      });
    }
  }
};

/// `Holder` is `T` itself, or a variant that can hold one: then `T` needs no default constructor.
template <built_from_settings T, class Holder>
struct erased_built {
  using settings = typename T::settings;

  static void* whole(void* holder) { return holder; }
  static const void* whole(const void* holder) { return holder; }

  static erased_object settings_of(const void* holder) {
    if constexpr (variant_type<Holder>) {
      return erased_built<T, T>::settings_of(std::get_if<T>(&erased<Holder>::self(holder)));
    } else {
      return {new settings(erased<T>::self(holder).get_settings()), {&erased<settings>::destroy}};
    }
  }
  static void build(void* holder, void* from) {
    erased<Holder>::self(holder) = T(std::move(erased<settings>::self(from)));
  }
};

}  // namespace tenon::detail
