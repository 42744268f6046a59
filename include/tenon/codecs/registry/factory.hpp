#pragma once

#include <tenon/codecs/config/from_config.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/codecs/config/to_config.hpp>
#include <tenon/codecs/registry/class_name.hpp>
#include <tenon/codecs/registry/registry.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

template <class Base>
class factory_layers;

// Without RTTI, a compiler refuses `typeid` even in a template that is never used.
#ifdef __cpp_rtti
template <class T>
inline constexpr bool has_rtti = true;

template <class T>
const std::type_info& type_of_class() {
  return typeid(T);
}

const std::type_info& type_of_object(const auto& object) { return typeid(object); }
#else
template <class T>
inline constexpr bool has_rtti = false;

template <class T>
const std::type_info& type_of_class();
const std::type_info& type_of_object(const auto& object);
#endif

}  // namespace detail

/// A registry that is filled at run time, of classes that derive from `Base`.
template <class Base>
class factory {
  static_assert(std::has_virtual_destructor_v<Base>,
                "tenon: give the factory's base class a virtual destructor");
  static_assert(detail::has_rtti<Base>, "tenon: a factory needs RTTI; without it, use a tenon::registry");

 public:
  using base_type = Base;

  /// Adds a class, or every class of a registry. A name that is taken is an error.
  template <class T>
  factory& add() {
    if constexpr (detail::registry_type<T>) {
      [this]<class... Classes>(registry<Classes...>) { (this->add<Classes>(), ...); }(T{});
    } else {
      static_assert(std::derived_from<T, Base>,
                    "tenon: this class must derive publicly from the factory's base");
      insert({detail::checked_names<T>(), rating_table<T>(), nullptr, nullptr},
             {&detail::type_of_class<T>(), &make<T>, &describe_object<T>});
    }
    return *this;
  }

  /// The `class_name` of each class, in the order of adding.
  [[nodiscard]] std::vector<std::string_view> names() const {
    std::vector<std::string_view> all;
    all.reserve(classes_.size());
    for (const detail::alternative_schema& known : classes_) all.push_back(known.names.front());
    return all;
  }

  [[nodiscard]] bool contains(std::string_view name) const { return table().find(name) != nullptr; }

  /// By the dynamic type of `object`.
  [[nodiscard]] std::string_view class_name_of(const Base& object) const {
    return classes_[index_of(object)].names.front();
  }

  [[nodiscard]] std::unique_ptr<Base> from_config(const config& tagged,
                                                  const json::read_options& options = {}) const {
    if (make_inner_) return make_inner_(tagged);
    detail::config_reader reader(options);
    return make_by(tagged, reader).object;
  }

  [[nodiscard]] config to_config(const Base& object, const json::write_options& options = {}) const {
    const std::size_t index = index_of(object);
    config body = entries_[index].describe(dynamic_cast<const void*>(&object), options, *this);
    const std::string_view key = table().class_key;
    return key.empty() ? detail::with_tag(classes_[index].names.front(), std::move(body))
                       : detail::with_class_key(key, classes_[index].names, std::move(body));
  }

 private:
  friend class detail::factory_layers<Base>;

  struct made_object {
    std::unique_ptr<Base> object{};
    void* whole = nullptr;  ///< The same object, as its own class.
    std::string_view class_name{};
  };

  struct entry {
    const std::type_info* type;
    made_object (*make)(const config&, detail::config_reader&, const factory&);
    config (*describe)(const void*, const json::write_options&, const factory&);
  };

  // With `new`, so that the class need not be movable.
  template <class T>
  static made_object make(const config& body, [[maybe_unused]] detail::config_reader& reader,
                          [[maybe_unused]] const factory& self) {
    T* object = nullptr;
    if constexpr (requires { T::from_config(body, self); }) {
      object = new T(T::from_config(body, self));
    } else {
      object = new T(detail::make_from_config<T>(body, reader));
    }
    return {std::unique_ptr<Base>(object), object, T::class_name};
  }

  /// The table by which a config without a class name is rated. It reads nothing.
  template <class T>
  static const detail::schema* rating_table() {
    if constexpr (detail::made_whole<T> || !reflected<T>) {
      static constexpr detail::reading_schema by_settings{
          {detail::schema_kind::custom}, nullptr, false, false, detail::settings_schema<T>()};
      return &by_settings;
    } else {
      return detail::schema_of<detail::config_reading, T>();
    }
  }

  /// The classes as the alternatives of a variant, so that a reader chooses among them in the same way.
  [[nodiscard]] detail::variant_schema table() const {
    return {{detail::schema_kind::variant}, classes_, nullptr, detail::class_key_of<Base>()};
  }

  made_object make_by(const config& tagged, detail::config_reader& reader) const {
    try {
      const detail::variant_schema all = table();
      const detail::alternative_schema& chosen = reader.choose(all, tagged);
      const entry& found = entries_[static_cast<std::size_t>(&chosen - classes_.data())];
      made_object made;
      reader.inside(all, chosen, tagged, [&](const config& body) { made = found.make(body, reader, *this); });
      return made;
    } catch (...) {
      reader.path.rethrow_located();
    }
  }

  template <class T>
  static config describe_object(const void* address, [[maybe_unused]] const json::write_options& options,
                                [[maybe_unused]] const factory& self) {
    [[maybe_unused]] const T& object = *static_cast<const T*>(address);
    if constexpr (requires { object.get_config(self); }) {
      return object.get_config(self);
    } else if constexpr (detail::has_get_config<T> || detail::built_from_settings<T> || reflected<T>) {
      return tenon::to_config(object, options);
    } else {  // Not a compile error, since a program may only ever read.
      throw error(errc::unsupported,
                  {"the class ", detail::quote(T::class_name), " needs `tenon::config get_config() const`"});
    }
  }

  void insert(const detail::alternative_schema& named, const entry& added) {
    for (const std::string_view name : named.names) {
      if (contains(name)) throw error(errc::duplicate, {"the class name ", detail::quote(name), " is taken"});
    }
    classes_.push_back(named);
    entries_.push_back(added);
  }

  [[nodiscard]] std::size_t index_of(const Base& object) const {
    const std::type_info& type = detail::type_of_object(object);
    for (std::size_t i = 0; i < entries_.size(); ++i) {
      if (*entries_[i].type == type) return i;
    }
    throw error(errc::unknown_name,
                {"the class of this object, ", type.name(), ", has not been added to the factory"});
  }

  std::vector<detail::alternative_schema> classes_;
  std::vector<entry> entries_;  // One for each of `classes_`.
  /// Set while a model is read, so that the objects which hooks make follow the model's rules too.
  std::function<std::unique_ptr<Base>(const config&)> make_inner_;
};

}  // namespace tenon
