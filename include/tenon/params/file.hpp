#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {

using weight_metadata = std::map<std::string, std::string>;

namespace detail {

/// What a format makes of a file, and what its writer takes.
struct weight_index {
  std::string file{};  ///< For errors.
  std::vector<weight_entry> entries{};
  std::shared_ptr<const weight_store> store{};
  weight_metadata metadata{};
  bool nameless = false;  ///< The one entry is named after the file, which holds no name.

  [[nodiscard]] std::size_t position_of(const weight_entry& entry) const {
    return static_cast<std::size_t>(&entry - entries.data());
  }

  [[nodiscard]] location where(std::size_t index) const {
    return {.file = file, .path = excerpt(entries[index].name)};
  }

  /// Runs `action`. An error from it names the entry, and this file unless it names another.
  template <std::invocable Action>
  auto at(std::size_t index, const Action& action) const {
    return located_in({.file = file, .path = entries[index].name}, action);
  }

  /// Resizes the destination and fills it, by any conversion.
  void read(std::size_t index, const tensor_destination& to) const {
    const weight_entry& entry = entries[index];
    at(index, [&] { store->fill(index, entry, to.prepare(entry.shape, entry.dtype)); });
  }
};

struct weight_file_access;

}  // namespace detail

/// The index of a parameter file, and the way to its tensors. Copies share the open file, and any number of
/// threads may read at once.
class weight_file {
 public:
  /// Tensors in memory, for a format's `write`.
  explicit weight_file(const std::vector<named_tensor>& tensors = {}) : weight_file(index_tensors(tensors)) {}
  weight_file(std::initializer_list<named_tensor> tensors) : weight_file(std::vector(tensors)) {}

  /// In the order of the file.
  [[nodiscard]] const std::vector<weight_entry>& entries() const& { return state_->index.entries; }
  [[nodiscard]] std::vector<weight_entry> entries() const&& { return state_->index.entries; }
  [[nodiscard]] const weight_metadata& metadata() const& { return state_->index.metadata; }
  [[nodiscard]] weight_metadata metadata() const&& { return state_->index.metadata; }

  /// Null if there is none.
  [[nodiscard]] const weight_entry* find(std::string_view name) const {
    const auto found = std::ranges::lower_bound(state_->by_name, key_of(name), {}, &keyed_position::first);
    return found != state_->by_name.end() && found->first.second == name ? &entries()[found->second]
                                                                         : nullptr;
  }

  /// Gives `tensor` the shape and values of the entry `name`.
  template <class T>
  void read(std::string_view name, T&& tensor, const copy_options& options = {}) const {
    if constexpr (detail::require_tensor<T>())
      read_into(position_of(name), detail::tensor_destination(tensor), options);
  }

  /// A view into the mapped file: valid while `*this` or a copy lives.
  template <element T>
  [[nodiscard]] tensor_view<const T> view(std::string_view name) const& {
    const detail::tensor_source source = viewable(position_of(name), dtype_of<T>, alignof(T));
    return {static_cast<const T*>(source.data), source.shape, source.order};
  }
  template <element T>
  void view(std::string_view name) const&& = delete;

 private:
  friend struct detail::weight_file_access;

  /// The hash comes first, so that sorting seldom has to fetch names, which share long prefixes.
  using name_key = std::pair<std::size_t, std::string_view>;
  using keyed_position = std::pair<name_key, std::size_t>;

  struct state {
    detail::weight_index index;
    std::vector<keyed_position> by_name;
  };

  explicit weight_file(detail::weight_index index) {
    auto made = std::make_shared<state>(state{std::move(index), {}});
    made->by_name.reserve(made->index.entries.size());
    for (const weight_entry& entry : made->index.entries)
      made->by_name.emplace_back(key_of(entry.name), made->by_name.size());
    std::ranges::sort(made->by_name);
    if (const auto twice = std::ranges::adjacent_find(made->by_name, {}, &keyed_position::first);
        twice != made->by_name.end()) {
      throw error(errc::duplicate, "two tensors have this name", made->index.where(twice->second));
    }
    state_ = std::move(made);
  }

  static name_key key_of(std::string_view name) { return {std::hash<std::string_view>()(name), name}; }

  static detail::weight_index index_tensors(const std::vector<named_tensor>& tensors) {
    detail::weight_index index;
    std::vector<detail::tensor_source> sources;
    for (const named_tensor& tensor : tensors) {
      const detail::tensor_source& source = sources.emplace_back(tensor.source_);
      index.entries.push_back({tensor.name_, source.type, source.shape, source.order});
    }
    index.store = std::make_shared<detail::memory_store>(std::move(sources));
    return index;
  }

  [[nodiscard]] std::size_t position_of(std::string_view name) const {
    if (const weight_entry* entry = find(name)) return state_->index.position_of(*entry);
    std::vector<std::string_view> names;
    for (const weight_entry& entry : entries()) names.emplace_back(entry.name);
    throw error(errc::missing,
                "no tensor is named " + detail::in_quotes(name) + detail::suggestion(name, names),
                {.file = state_->index.file});
  }

  void read_into(std::size_t position, const detail::tensor_destination& to,
                 const copy_options& options) const {
    const weight_entry& entry = entries()[position];
    state_->index.at(position, [&] {
      detail::check_conversion(entry.dtype, to.check(entry.shape, entry.dtype), options.allow_lossy);
    });
    state_->index.read(position, to);
  }

  [[nodiscard]] detail::tensor_source viewable(std::size_t position, dtype type,
                                               std::size_t alignment) const {
    const weight_entry& entry = entries()[position];
    const auto refusal = [&](errc code, const std::string& reason) {
      return error(code, "cannot view this tensor: " + reason + "; read() copies it",
                   state_->index.where(position));
    };
    if (entry.dtype != type) {
      throw refusal(errc::type_mismatch,
                    "it holds " + std::string(name_of(entry.dtype)) + ", not " + std::string(name_of(type)));
    }
    auto source = state_->index.store->in_place(position, entry);
    if (!source || source->byte_order != std::endian::native)
      throw refusal(errc::unsupported, "it is stored in another form");
    if (detail::element_count(entry.shape) == 0) source->data = nullptr;
    if (reinterpret_cast<std::uintptr_t>(source->data) % alignment != 0)
      throw refusal(errc::unsupported, "it is misaligned in the file");
    return *source;
  }

  std::shared_ptr<const state> state_;
};

namespace detail {

struct weight_file_access {
  static weight_file make(weight_index index) { return weight_file(std::move(index)); }
  static const weight_index& index(const weight_file& file) { return file.state_->index; }
};

/// Refuses a repeated name.
inline weight_file file_of(weight_index index) { return weight_file_access::make(std::move(index)); }
inline const weight_index& index_of(const weight_file& file) { return weight_file_access::index(file); }

}  // namespace detail
}  // namespace tenon
