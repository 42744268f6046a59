#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/index.hpp>
#include <tenon/params/index/named_tensor.hpp>
#include <tenon/tensor.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon {

namespace detail {

/// What a program's own format gives for an entry.
struct entry_bytes {
  std::span<const std::byte> bytes;
  std::shared_ptr<const void> owner{};
};

struct bytes_function {
  std::function<entry_bytes(const weight_entry&)> call;
  bool lasting;  ///< Whether the bytes outlive the result, so that they can be viewed.
};

template <class Function>
concept gives_bytes = requires(const Function& function, const weight_entry& entry) {
  requires plain_range<std::remove_reference_t<decltype(function(entry))>>;
};

template <gives_bytes Function>
bytes_function erase_bytes_function(Function function) {
  using result = std::invoke_result_t<const Function&, const weight_entry&>;
  constexpr bool lasting = std::ranges::borrowed_range<result>;
  return {[function = std::move(function)](const weight_entry& entry) -> entry_bytes {
            if constexpr (lasting) {
              auto&& range = function(entry);
              return {std::as_bytes(std::span(std::data(range), std::size(range)))};
            } else {
              const auto range = std::make_shared<const std::remove_cvref_t<result>>(function(entry));
              return {std::as_bytes(std::span(std::data(*range), std::size(*range))), range};
            }
          },
          lasting};
}

struct weight_file_access;

}  // namespace detail

/// An open parameter file, which lists its tensors and reads them. Copies share the open file, and any number
/// of threads may read at once.
class weight_file {
 public:
  /// Tensors in memory, for a format's `write`.
  TENON_DECL explicit weight_file(const std::vector<named_tensor>& tensors = {});
  TENON_DECL weight_file(std::initializer_list<named_tensor> tensors);

  /// A format of your own. `bytes_of(entry)` returns a contiguous range with the elements, and may be called
  /// from several threads at once. If it returns a span or a reference, the bytes can be viewed, and must
  /// stay valid while the function lives. A container returned by value is read and then freed. `name` is the
  /// file name that errors show.
  template <detail::gives_bytes Function>
  weight_file(std::vector<weight_entry> entries, Function bytes_of, std::string name = {})
      : weight_file(index_bytes(std::move(entries), detail::erase_bytes_function(std::move(bytes_of)),
                                std::move(name))) {}

  weight_file(const weight_file&) = default;
  weight_file(weight_file&&) noexcept = default;
  weight_file& operator=(const weight_file&) = default;
  weight_file& operator=(weight_file&&) noexcept = default;
  TENON_DECL ~weight_file();

  /// In the order of the file.
  [[nodiscard]] const std::vector<weight_entry>& entries() const& { return index_->entries; }
  [[nodiscard]] std::vector<weight_entry> entries() const&& { return index_->entries; }
  [[nodiscard]] const weight_metadata& metadata() const& { return index_->metadata; }
  [[nodiscard]] weight_metadata metadata() const&& { return index_->metadata; }

  /// Null if there is none.
  [[nodiscard]] TENON_DECL const weight_entry* find(std::string_view name) const;

  /// Gives `tensor` the shape and values of the entry `name`. A tensor of floats gets a quantized weight
  /// decoded.
  template <class T>
  void read(std::string_view name, T&& tensor, const copy_options& options = {}) const {
    if constexpr (detail::require_tensor<T>()) read_into(name, detail::tensor_destination(tensor), options);
  }

  /// A view into the mapped file: valid while `*this` or a copy lives.
  template <element T>
  [[nodiscard]] tensor_view<const T> view(std::string_view name) const& {
    const std::size_t position = position_of(name);
    const stored_view source = viewable(position, dtype_of<T>, alignof(T));
    return {reinterpret_cast<const T*>(source.bytes.data()), source.shape, entries()[position].order};
  }
  template <element T>
  void view(std::string_view name) const&& = delete;

  /// The entry as it lies in the mapped file, whatever its type. The view keeps the file open.
  [[nodiscard]] TENON_DECL stored_view stored(std::string_view name) const;

  /// The plain model: one float32 entry takes the place of the parts of each quantized weight. It reads no
  /// weight. A file without such parts is returned as it is.
  [[nodiscard]] TENON_DECL weight_file dequantized() const;

 private:
  friend struct detail::weight_file_access;

  TENON_DECL explicit weight_file(detail::weight_index&& index);

  TENON_DECL static detail::weight_index index_tensors(std::span<const named_tensor> tensors);

  TENON_DECL static detail::weight_index index_bytes(std::vector<weight_entry> entries,
                                                     detail::bytes_function bytes_of, std::string name);

  [[nodiscard]] TENON_DECL std::size_t position_of(std::string_view name) const;

  TENON_DECL void read_into(std::string_view name, const detail::tensor_destination& to,
                            const copy_options& options) const;

  [[nodiscard]] TENON_DECL stored_view viewable(std::size_t position, dtype type,
                                                std::size_t alignment) const;

  std::shared_ptr<const detail::weight_index> index_;  // A `searchable_index`.
};

namespace detail {

struct weight_file_access {
  static weight_file make(weight_index&& index) { return weight_file(std::move(index)); }
  static const weight_index& index(const weight_file& file) { return *file.index_; }

  /// For the reader that has just made `file`, and has not yet shared it.
  static weight_index& unshared_index(weight_file& file) { return const_cast<weight_index&>(*file.index_); }

  /// `part`, which keeps `owner` open instead of only itself.
  static weight_file owned_by(const weight_file& owner, weight_file part) {
    part.index_ = std::shared_ptr<const weight_index>(owner.index_, part.index_.get());
    return part;
  }

  /// The positions of the entries under `prefix`, in the order of the file.
  TENON_DECL static std::vector<std::size_t> positions_under(const weight_file& file,
                                                             std::string_view prefix);
};

/// Refuses a repeated name.
TENON_DECL weight_file file_of(weight_index index);
inline const weight_index& index_of(const weight_file& file) { return weight_file_access::index(file); }

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/index/file.ipp>
#endif
