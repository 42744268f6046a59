#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/values/absent_members.hpp>
#include <tenon/params/values/text_values.hpp>
#include <tenon/params/values/value_filler.hpp>
#include <tenon/params/values/values.hpp>
#include <tenon/reflect/layout.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

TENON_DECL std::shared_ptr<const value_store> values_in(const weight_file& file) {
  if (index_of(file).values) return index_of(file).values;
  return located_in({.file = index_of(file).file},
                    [&] { return std::make_shared<metadata_values>(file.metadata()); });
}

TENON_DECL error no_value_under(const value_store& store, std::string_view prefix) {
  // Compare the prefix with as many leading parts of each key as it has itself.
  const auto dots = std::count(prefix.begin(), prefix.end(), '.');
  std::vector<std::string_view> starts;
  for (std::size_t i = 0; i < store.size(); ++i) {
    std::size_t end = store.key(i).find('.');
    for (auto left = dots; left > 0 && end != std::string_view::npos; --left)
      end = store.key(i).find('.', end + 1);
    if (starts.empty() || starts.back() != store.key(i).substr(0, end))
      starts.push_back(store.key(i).substr(0, end));
  }
  return {errc::missing, {"no value is under the prefix ", quote(prefix), suggestion(prefix, starts)}};
}

/// Looks up the keys that a type's field paths name.
class value_binder {
 public:
  static void bind_root(const weight_file& file, const schema& type, void* object,
                        const params::values_options& options) {
    located_in({.file = index_of(file).file}, [&] {
      value_binder binder(file, options);
      const bool is_group = type.is_message() || type.kind == schema_kind::map;
      if (is_group && binder.offered_.empty() && !options.prefix.empty())
        throw no_value_under(*binder.store_, options.prefix);
      const bool given = binder.bind(type, object, "", 0);
      if (!given && !is_group && type.kind != schema_kind::optional) throw binder.missing("");
      binder.absences_.refuse_near_misses(binder.unnamed(), options.prefix, binder.named_.empty());
    });
  }

 private:
  value_binder(const weight_file& file, const params::values_options& options)
      : store_(values_in(file)), options_(options) {
    for (std::size_t i = 0; i < store_->size(); ++i) {
      const auto path = under_prefix(store_->key(i), options.prefix);
      if (!path || offered_.emplace(*path, i).second) continue;
      throw error_at({.path = store_->key(i)}, errc::duplicate, {"two values stand for ", quote(*path)});
    }
  }

  /// Whether the file had anything for the object.
  bool bind(const schema& type, void* object, const std::string& path, std::size_t depth) {
    if (depth > options_.limits.depth)
      throw past_limit("the nesting of this key", "depth", options_.limits.depth, where(path));
    const auto own = offered_.find(path);
    const schema* group = group_in(type);
    // A key may have a value and also keys below it. Only a list could be filled from either; it takes the
    // value.
    if (group != nullptr && (own == offered_.end() || !takes_a_value(type)) &&
        (group->kind == schema_kind::sequence ? items_below(path) != 0 : has_keys_below(path))) {
      bind_group(type, object, path, depth + 1);
      return true;
    }
    if (own != offered_.end()) {
      named_.insert(own->second);
      read(own->second, type, object);
      return true;
    }
    if (type.kind == schema_kind::message)
      bind_group(type, object, path, depth + 1);  // Reports its required fields.
    return false;
  }

  [[nodiscard]] TENON_COLD error missing(const std::string& path) const {
    const std::string key = key_of(path);
    std::vector<std::string_view> keys(store_->size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = store_->key(i);
    return {errc::missing, text_from({"no value has the key ", quote(key), suggestion(key, keys)})};
  }

  /// The struct, map or list in `type` that longer keys could fill; null if there is none.
  static const schema* group_in(const schema& type) {
    if (type.kind == schema_kind::optional) return group_in(*type.as<optional_schema>().content);
    if (type.kind != schema_kind::variant) return type.is_message() || type.is_repeated() ? &type : nullptr;
    for (const alternative_schema& one : type.as<variant_schema>().alternatives) {
      if (group_in(*one.type) != nullptr) return one.type;
    }
    return nullptr;
  }

  static bool takes_a_value(const schema& type) {
    if (type.kind == schema_kind::optional) return takes_a_value(*type.as<optional_schema>().content);
    return !type.is_message() && type.kind != schema_kind::map;
  }

  [[nodiscard]] bool has_keys_below(const std::string& path) const {
    const std::string start = child_name(path, "");
    auto next = offered_.lower_bound(start);
    if (next != offered_.end() && next->first == start) ++next;
    return next != offered_.end() && next->first.starts_with(start);
  }

  /// Counts only the numbered keys below `path`. There may be others, such as GGUF's `count`.
  [[nodiscard]] std::size_t items_below(const std::string& path) const {
    std::size_t count = 0;
    for (const std::string_view child : children_of(offered_, path, false)) {
      if (integer_key<std::size_t>(child)) ++count;
    }
    return count;
  }

  [[nodiscard]] std::string key_of(const std::string& path) const {
    return with_prefix(options_.prefix, path);
  }

  [[nodiscard]] location where(const std::string& path) const { return {.path = excerpt(key_of(path))}; }

  void read(std::size_t index, const schema& type, void* object) const {
    value_filler filler(type, object);
    try {
      store_->read(index, filler);
    } catch (const error& failure) {
      throw relocated(filler.located(failure), {.path = store_->key(index)});
    }
  }

  /// Of the alternatives that keys below `path` could fill, the first that takes the most of them.
  [[nodiscard]] const alternative_schema& best_group(const variant_schema& type,
                                                     const std::string& path) const {
    return *best_of(type, [&](const alternative_schema& one) {
              const schema* group = group_in(*one.type);
              return group == nullptr ? fit{fitness::none} : fit{.keys = keys_for(*group, path)};
            }).alternative;
  }

  /// How many of the names just below `path` the group has a place for.
  [[nodiscard]] std::size_t keys_for(const schema& group, const std::string& path) const {
    if (group.kind == schema_kind::sequence) return items_below(path);
    if (group.kind == schema_kind::map) return children_of(offered_, path, false).size();
    if (group.kind == schema_kind::built) return keys_for(*group.as<built_schema>().settings, path);
    std::size_t count = 0;
    for (const field_schema& field : group.as<message_schema>().layout().fields)
      count += is_offered(offered_, name_for(field, path)) ? 1U : 0U;
    return count;
  }

  /// The first of the field's name and aliases that the file has.
  [[nodiscard]] std::string name_for(const field_schema& field, const std::string& path) const {
    std::string name = child_name(path, field.name);
    for (const std::string_view alias : field.aliases()) {
      if (!is_offered(offered_, name) && is_offered(offered_, child_name(path, alias)))
        name = child_name(path, alias);
    }
    return name;
  }

  /// The keys that no member has taken.
  [[nodiscard]] string_set unnamed() const {
    string_set keys;
    for (const auto& [key, position] : offered_) {
      if (!named_.contains(position)) keys.insert(keys.end(), key);
    }
    return keys;
  }

  void bind_group(const schema& type, void* object, const std::string& path, std::size_t depth) {
    switch (type.kind) {
      case schema_kind::optional: {
        const auto& optional = type.as<optional_schema>();
        return bind_group(*optional.content, optional.emplace(object), path, depth);
      }
      case schema_kind::variant: {
        const alternative_schema& best = best_group(type.as<variant_schema>(), path);
        return bind_group(*best.type, best.emplace(object), path, depth);
      }
      case schema_kind::built: {
        const auto& built = type.as<built_schema>();
        const erased_object settings = built.make_settings();
        bind_group(*built.settings, settings.get(), path, depth);
        return built.build(object, settings.get());
      }
      case schema_kind::sequence:
        return bind_items(type.as<sequence_schema>(), object, path, depth);
      case schema_kind::map:
        return bind_map(type.as<map_schema>(), object, path, depth);
      default:
        return bind_fields(type.as<message_schema>().layout(), object, path, depth);
    }
  }

  void bind_fields(const message_layout& layout, void* object, const std::string& path, std::size_t depth) {
    for (const field_schema& field : layout.fields) {
      const std::string name = name_for(field, path);
      const bool given = bind(*field.type, field.in(object), name, depth);
      if (!given && field.required) throw missing(name);
      if (!given) absences_.add(path, field, group_in(*field.type) != nullptr);
      if (given && field.oneof != 0) clear_preset_rivals(layout, field, object);
    }
    for (const field_schema& field : layout.fields) {
      if (field.oneof != 0) check_alone_in_oneof(layout, field, object);
    }
  }

  /// From the keys `path.0`, `path.1` and so on.
  void bind_items(const sequence_schema& type, void* object, const std::string& path, std::size_t depth) {
    const std::size_t length = items_below(path);
    if (type.fixed_length >= 0 && static_cast<std::size_t>(type.fixed_length) != length)
      throw relocated(wrong_length(type, text_from({"one of ", length})), {.path = key_of(path)});
    type.clear(object);
    for (std::size_t i = 0; i < length; ++i) {
      const std::string name = child_name(path, std::to_string(i));
      type.append(object, i, [&](void* item) {
        if (!bind(*type.element, item, name, depth)) throw missing(name);
      });
    }
  }

  void bind_map(const map_schema& type, void* object, const std::string& path, std::size_t depth) {
    const std::vector<field_schema>& parts = type.entry->layout().fields;
    type.clear(object);
    for (const std::string_view key : children_of(offered_, path, group_in(*type.value) == nullptr)) {
      const std::string name = child_name(path, key);
      const erased_object entry = type.make_entry();
      located_in({.path = key_of(name)}, [&] {
        value_filler filler(*type.key, parts[0].in(entry.get()));
        const auto number = type.key->size == 0 ? std::nullopt : integer_key<std::int64_t>(key);
        number ? filler.signed_integer(*number) : filler.text(key);
      });
      if (bind(*type.value, parts[1].in(entry.get()), name, depth)) type.insert(object, entry.get());
    }
  }

  std::shared_ptr<const value_store> store_;
  const params::values_options& options_;
  offered_weights offered_;
  std::set<std::size_t> named_;  // The positions of the keys that were read.
  absent_members absences_;
};

TENON_DECL void bind_values(const weight_file& file, const schema& type, void* object,
                            const params::values_options& options) {
  value_binder::bind_root(file, type, object, options);
}

}  // namespace tenon::detail
