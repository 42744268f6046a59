#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/own_format.hpp>
#include <tenon/params/index/searchable_index.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {

namespace detail {

TENON_DECL location weight_index::where(std::size_t index) const {
  return {.file = file, .path = excerpt(entries[index].name)};
}

TENON_DECL void weight_index::require_readable(std::size_t index) const {
  if (!entries[index].unreadable.empty())
    throw refusal(index, errc::unsupported, {"cannot read this tensor: ", entries[index].unreadable});
}

TENON_DECL void weight_index::require_elements(std::size_t index) const {
  require_readable(index);
  if (entries[index].blocks != block_format::none)
    at(index, [&] { require_decodable(entries[index].blocks); });
}

TENON_DECL void weight_index::read(std::size_t index, const tensor_destination& to) const {
  require_elements(index);
  const weight_entry& entry = entries[index];
  fill(index, at(index, [&] { return to.prepare_strided(entry.shape, entry.dtype); }));
}

TENON_DECL any_tensor weight_index::decoded(std::size_t index) const {
  any_tensor whole(entries[index].dtype, {0}, entries[index].order);
  read(index, tensor_destination(whole));
  return whole;
}

/// For a target with strides, where the store can fill only a dense one.
inline void fill_by_dense_copy(const weight_store& store, std::size_t index, const weight_entry& entry,
                               const tensor_target& to) {
  any_tensor dense(to.type, {0}, entry.order);
  const tensor_target target = tensor_destination(dense).prepare(to.shape, to.type);
  store.fill(index, entry, target);
  copy_elements(source_of(dense), to);
}

inline void fill_with_scales(const weight_store& store, std::size_t index, const weight_entry& entry,
                             const tensor_target& to) {
  any_tensor integers(stored_dtype(entry), {0}, entry.order);
  store.fill(index, entry, tensor_destination(integers).prepare(entry.shape, integers.dtype()));
  copy_elements(with_scales(source_of(integers), entry.quantization), to);
}

TENON_DECL void weight_index::fill(std::size_t index, const tensor_target& to) const {
  if (entries[index].quantization)
    return at(index, [&] { fill_with_scales(*store, index, entries[index], to); });
  if (!to.strides) return at(index, [&] { store->fill(index, entries[index], to); });
  if (const auto source = divisible(index)) return at(index, [&] { store->fill_part(index, *source, to); });
  at(index, [&] { fill_by_dense_copy(*store, index, entries[index], to); });
}

TENON_DECL std::optional<stored_view> weight_index::divisible(std::size_t index) const {
  if (store->verifies_views(index) || entries[index].quantization) return std::nullopt;
  return at(index, [&] { return store->in_place(index, entries[index]); });
}

TENON_DECL std::vector<std::size_t> weight_file_access::positions_under(const weight_file& file,
                                                                        std::string_view prefix) {
  return static_cast<const searchable_index&>(*file.index_).positions_under(prefix);
}

TENON_DECL weight_file file_of(weight_index index) { return weight_file_access::make(std::move(index)); }

class memory_store final : public weight_store {
 public:
  explicit memory_store(std::vector<stored_view> sources) : sources_(std::move(sources)) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& entry) const override {
    if (sources_[index].blocks != entry.blocks) return std::nullopt;
    return sources_[index];
  }
  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    copy_elements(sources_[index], to);
  }

 private:
  std::vector<stored_view> sources_;
};

}  // namespace detail

TENON_DECL weight_file::weight_file(detail::weight_index&& index)
    : index_(std::make_shared<detail::searchable_index>(std::move(index))) {}

TENON_DECL weight_file::weight_file(const std::vector<named_tensor>& tensors)
    : weight_file(index_tensors(tensors)) {}

TENON_DECL weight_file::weight_file(std::initializer_list<named_tensor> tensors)
    : weight_file(index_tensors({tensors.begin(), tensors.size()})) {}

TENON_DECL weight_file::~weight_file() = default;

TENON_DECL const weight_entry* weight_file::find(std::string_view name) const {
  return static_cast<const detail::searchable_index&>(*index_).find(name);
}

TENON_DECL detail::weight_index weight_file::index_tensors(std::span<const named_tensor> tensors) {
  detail::weight_index index;
  std::vector<stored_view> sources;
  index.entries.reserve(tensors.size());
  sources.reserve(tensors.size());
  for (const named_tensor& tensor : tensors) {
    const stored_view& source =
        sources.emplace_back(tensor.transposed_ ? detail::axes_reversed(tensor.source_) : tensor.source_);
    // Transposed blocks would run along the first axis, which no format can store, so they become floats.
    index.entries.push_back({.name = tensor.name_,
                             .dtype = source.dtype,
                             .shape = source.shape,
                             .order = detail::order_of(source),
                             .blocks = tensor.transposed_ ? block_format::none : source.blocks});
  }
  index.store = std::make_shared<detail::memory_store>(std::move(sources));
  return index;
}

TENON_DECL detail::weight_index weight_file::index_bytes(std::vector<weight_entry> entries,
                                                         detail::bytes_function bytes_of, std::string name) {
  return {std::move(name), std::move(entries),
          std::make_shared<detail::own_format_store>(std::move(bytes_of))};
}

TENON_DECL std::size_t weight_file::position_of(std::string_view name) const {
  if (const weight_entry* entry = find(name)) return index_->position_of(*entry);
  std::vector<std::string_view> names;
  for (const weight_entry& entry : entries()) names.push_back(entry.name);
  throw detail::error_at({.file = index_->file}, errc::missing,
                         {"no tensor is named ", detail::quote(name), detail::suggestion(name, names)});
}

TENON_DECL void weight_file::read_into(std::size_t position, const detail::tensor_destination& to,
                                       const copy_options& options) const {
  index_->require_elements(position);
  const weight_entry& entry = entries()[position];
  index_->at(position, [&] {
    detail::check_conversion(entry.dtype, to.check(entry.shape, entry.dtype), options.allow_lossy);
  });
  index_->read(position, to);
}

TENON_DECL stored_view weight_file::viewable(std::size_t position, dtype type, std::size_t alignment) const {
  index_->require_elements(position);
  const weight_entry& entry = entries()[position];
  const auto refusal = [&](errc code, detail::text_pieces reason) {
    return index_->refusal(position, code,
                           {"cannot view this tensor: ", detail::text_from(reason), "; read() copies it"});
  };
  if (entry.dtype != type)
    throw refusal(errc::type_mismatch, {"it holds ", name_of(entry.dtype), ", not ", name_of(type)});
  auto source = index_->at(position, [&] { return index_->store->in_place(position, entry); });
  if (!source || source->byte_order != std::endian::native || source->parts || entry.quantization)
    throw refusal(errc::unsupported, {"it is stored in another form"});
  if (source->blocks != block_format::none)
    throw refusal(errc::unsupported, {"it is stored as ", name_of(source->blocks), " blocks"});
  if (!detail::is_dense(*source, entry.order))
    throw refusal(errc::unsupported, {"its elements are not contiguous"});
  if (detail::element_count(entry.shape) == 0) source->bytes = {};
  if (reinterpret_cast<std::uintptr_t>(source->bytes.data()) % alignment != 0)
    throw refusal(errc::unsupported, {"it is misaligned in the file"});
  return *source;
}

TENON_DECL stored_view weight_file::stored(std::string_view name) const {
  const detail::weight_index& index = *index_;
  const std::size_t position = position_of(name);
  index.require_readable(position);
  auto source = index.at(position, [&] { return index.store->in_place(position, entries()[position]); });
  if (!source || source->byte_order != std::endian::native) {
    index.require_elements(position);
    throw index.refusal(
        position, errc::unsupported,
        {"cannot view this tensor: it is ",
         source ? "big-endian" : "compressed, encoded or split between files", "; read() copies it"});
  }
  source->owner = index_;
  return std::move(*source);
}

}  // namespace tenon
