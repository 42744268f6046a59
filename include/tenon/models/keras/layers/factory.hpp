#pragma once

// Reads a model into classes with virtual functions.

#include <tenon/codecs/registry/factory.hpp>
#include <tenon/models/keras/model.hpp>
#include <tenon/models/keras/read.hpp>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

template <class Base>
class factory_layers;

}  // namespace detail

namespace keras {

/// A `tenon::factory` that also knows where each class has its weights. The plain one cannot, since its
/// classes need not be of a kind that weights can be found in.
template <class Base>
class factory : public tenon::factory<Base> {
 public:
  /// Adds a class, or every class of a registry. A name that is taken is an error.
  template <class T>
  factory& add() {
    if constexpr (detail::registry_type<T>) {
      [this]<class... Classes>(registry<Classes...>) { (this->template add<Classes>(), ...); }(T{});
    } else {
      tenon::factory<Base>::template add<T>();
      classes_[T::class_name] = {&detail::factory_layers<Base>::template walk_as<T>,
                                 detail::takes_arguments<T>};
    }
    return *this;
  }

 private:
  friend class detail::factory_layers<Base>;

  std::map<std::string_view, typename detail::factory_layers<Base>::layer_class> classes_;
};

template <class Base>
struct factory_model : wiring {
  std::vector<std::unique_ptr<Base>> layers{};
  /// What `allow_missing` and `allow_unused` let pass.
  load_report report{};
};

/// What a wrapper's `inner_layers()` lists.
template <class Base>
struct inner_layer {
  std::string name;  ///< Such as "layer", "backward_layer", "cell" or "cells.0".
  const Base* layer;
};

}  // namespace keras

namespace detail {

/// Serves one read. It notes the class of each object that the factory makes, those inside wrappers too.
template <class Base>
class factory_layers {
 public:
  struct layer_class {
    void (*walk)(void* object, const std::string& name, layer_slots&, const factory_layers&) = nullptr;
    bool takes_arguments = false;
  };

  factory_layers(const keras::factory<Base>& classes, std::vector<std::unique_ptr<Base>>& layers)
      : classes_(classes), for_hooks_(classes), names_(classes.names()), layers_(layers) {
    for_hooks_.make_inner_ = [this](const config& tagged) {
      config_reader reader = reader_->sibling();
      return make(tagged, reader);
    };
  }
  factory_layers(const factory_layers&) = delete;
  factory_layers& operator=(const factory_layers&) = delete;

  [[nodiscard]] layer_list list() {
    return {[this](std::size_t /*count*/) {
              layers_.clear();
              made_.clear();
            },
            [this](const config& tagged, config_reader& reader) {
              reader_ = &reader;
              layers_.push_back(make(tagged, reader));
              return made_.at(layers_.back().get()).type.takes_arguments;
            },
            [this](std::size_t layer, layer_slots& slots) { walk(layers_[layer].get(), "", slots); }, names_,
            [this](std::string_view name) { return classes_.contains(name); }};
  }

  template <class T>
  static void walk_as(void* object, const std::string& name, layer_slots& slots,
                      [[maybe_unused]] const factory_layers& all) {
    T& layer = *static_cast<T*>(object);
    walk_weights<false>(layer, name, slots);
    if constexpr (requires { layer.inner_layers(); }) {
      for (const keras::inner_layer<Base>& inner : layer.inner_layers()) {
        if (inner.layer != nullptr) all.walk(inner.layer, child_name(name, inner.name), slots);
      }
    }
  }

 private:
  struct made_layer {
    void* object;
    layer_class type;
  };

  std::unique_ptr<Base> make(const config& tagged, config_reader& reader) {
    auto made = for_hooks_.make_by(tagged, reader);
    const auto type = classes_.classes_.find(made.class_name);
    if (type == classes_.classes_.end()) {
      throw error(errc::invalid_argument,
                  {"the class ", quote(made.class_name), " was not added through keras::factory::add"});
    }
    made_.insert_or_assign(made.object.get(), made_layer{made.whole, type->second});
    return std::move(made.object);
  }

  void walk(const Base* layer, const std::string& name, layer_slots& slots) const {
    const auto found = made_.find(layer);
    if (found == made_.end()) {
      throw error(errc::invalid_argument, {"inner_layers() lists ", quote(name),
                                           ", which was not made by the factory that from_config got"});
    }
    found->second.type.walk(found->second.object, name, slots, *this);
  }

  const keras::factory<Base>& classes_;
  tenon::factory<Base> for_hooks_;
  std::vector<std::string_view> names_;
  std::vector<std::unique_ptr<Base>>& layers_;
  const config_reader* reader_ = nullptr;  // Of the present layer.
  std::map<const Base*, made_layer> made_;
};

/// Names the base of a `keras::factory`, and the fix for a plain one.
template <class Factory>
struct layer_base {
  using type = typename Factory::base_type;
  static_assert(std::derived_from<Factory, keras::factory<type>>,
                "tenon: declare the factory as tenon::keras::factory, which finds the weights");
};

template <class T>
concept factory_type = requires { typename T::base_type; };

}  // namespace detail

namespace keras {

template <detail::factory_type Factory>
[[nodiscard]] factory_model<typename Factory::base_type> read(const std::filesystem::path& path,
                                                              const Factory& classes,
                                                              const read_options& options = {}) {
  factory_model<typename Factory::base_type> made;
  detail::factory_layers<typename detail::layer_base<Factory>::type> layers(classes, made.layers);
  made.report = detail::read_model(path, made, layers.list(), options);
  return made;
}

template <detail::factory_type Factory>
[[nodiscard]] factory_model<typename Factory::base_type> parse(std::string_view text, const Factory& classes,
                                                               const read_options& options = {}) {
  factory_model<typename Factory::base_type> made;
  detail::factory_layers<typename detail::layer_base<Factory>::type> layers(classes, made.layers);
  made.report = detail::parse_model(text, made, layers.list(), options);
  return made;
}

}  // namespace keras
}  // namespace tenon
