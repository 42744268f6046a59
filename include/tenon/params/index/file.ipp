#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/own_format.hpp>
#include <tenon/params/index/plain_model.hpp>
#include <tenon/params/index/searchable_index.hpp>
#include <tenon/params/read/reader.hpp>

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

TENON_DECL std::vector<std::size_t> weight_file_access::positions_under(const weight_file& file,
                                                                        std::string_view prefix) {
  return static_cast<const searchable_index&>(*file.index_).positions_under(prefix);
}

TENON_DECL weight_file file_of(weight_index index) { return weight_file_access::make(std::move(index)); }

/// The program's own tensors.
class memory_store final : public weight_store {
 public:
  explicit memory_store(std::vector<weight_source> sources) : sources_(std::move(sources)) {}

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    const weight_source& source = sources_[index];
    if (source.on_device || (source.is_transposed && source.on_host.blocks != block_format::none))
      return std::nullopt;
    return source.on_host;
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return {.device = sources_[index].on_device.get()};
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    const weight_source& source = sources_[index];
    source.on_device ? source.on_device->copy_to(to) : copy_elements(source.on_host, to);
  }

 private:
  std::vector<weight_source> sources_;
};

/// The entry's elements, for a view.
inline std::optional<stored_view> for_viewing(const weight_index& index, std::size_t position) {
  std::optional<stored_view> elements = index.as_stored(position);
  if (const entry_origin origin = index.store->origin(position); elements && origin.verifies_views)
    located_in({.path = index.entries[position].name}, [&] { verify_checksum(origin); });
  return elements;
}

/// For an entry that has a `quantization`.
inline void read_integers(const weight_index& index, std::size_t position, const tensor_destination& to,
                          const copy_options& options) {
  index.require_readable(position);
  const weight_entry& entry = index.entries[position];
  const dtype type = stored_dtype(entry);
  const target_box box = index.at(position, [&] {
    check_conversion(type, to.check(entry.shape, type), options.allow_lossy);
    return to.prepare_box(entry.shape, type);
  });
  weight_reader reader(index);
  const entry_source source = reader.open({position});
  const any_tensor integers = reader.integers(source);
  reader.read({.share = {position}, .elements = source_of(integers)}, box);
  reader.finish();
}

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
  std::vector<detail::weight_source> sources;
  index.entries.reserve(tensors.size());
  sources.reserve(tensors.size());
  for (const named_tensor& tensor : tensors) {
    const stored_view& source = sources.emplace_back(tensor.source_).layout();
    // Transposed blocks would run along the first axis, which no format can store, so they become floats.
    index.entries.push_back({.name = tensor.name_,
                             .dtype = source.dtype,
                             .shape = source.shape,
                             .order = detail::order_of(source),
                             .blocks = tensor.source_.is_transposed ? block_format::none : source.blocks});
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

TENON_DECL weight_file weight_file::dequantized() const {
  return index_->plain ? index_->plain->whole(*this) : *this;
}

TENON_DECL void weight_file::read_into(std::string_view name, const detail::tensor_destination& to,
                                       const copy_options& options) const {
  if (index_->plain && (to.holds() == detail::number_kind::floats || find(name) == nullptr)) {
    const weight_file plain = dequantized();
    if (plain.index_ != index_ && plain.find(name) != nullptr) return plain.read_into(name, to, options);
  }
  const std::size_t position = position_of(name);
  if (entries()[position].quantization && to.holds() == detail::number_kind::integers)
    return detail::read_integers(*index_, position, to, options);
  if (!to.takes_blocks() || index_->stored_blocks(position) == block_format::none) {
    index_->require_elements(position);
    const weight_entry& entry = entries()[position];
    index_->at(position, [&] {
      detail::check_conversion(entry.dtype, to.check(entry.shape, entry.dtype), options.allow_lossy);
    });
  }
  detail::read_entry(*index_, position, to);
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
  auto source = detail::for_viewing(*index_, position);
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
  if (index.plain && find(name) == nullptr && dequantized().find(name) != nullptr)
    return dequantized().stored(name);
  const std::size_t position = position_of(name);
  index.require_readable(position);
  auto source = detail::for_viewing(index, position);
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
