#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

class plain_model;
class value_store;

/// An open file: what a format's reader produces, and what its writer takes.
struct weight_index {
  std::string file{};  ///< For errors.
  std::vector<weight_entry> entries{};
  std::shared_ptr<const weight_store> store{};
  weight_metadata metadata{};
  bool nameless = false;  ///< The file stores no name, so its one entry is named after the file.
  std::shared_ptr<const value_store> values{};  ///< Without it, the values are the strings of `metadata`.
  /// The text of the TensorFlow.js file that lists the entries. The store owns it.
  std::string_view manifest{};
  /// Set if some entries may be the parts of quantized weights. It serves only the file that it was made for.
  std::shared_ptr<plain_model> plain{};
  bool has_scaled_entries = false;  ///< Whether any has a `quantization`. `file_of` sets it.
  /// The store of the PyTorch checkpoint that the entries come from. It lives as long as `store`.
  const weight_store* checkpoint = nullptr;

  [[nodiscard]] std::size_t position_of(const weight_entry& entry) const {
    return static_cast<std::size_t>(&entry - entries.data());
  }

  [[nodiscard]] location where(std::size_t index) const {
    return {.file = file, .path = excerpt(entries[index].name)};
  }

  /// An error about the entry.
  [[nodiscard]] TENON_COLD error refusal(std::size_t index, errc code, text_pieces message) const {
    return error_at({.file = file, .path = entries[index].name}, code, message);
  }

  /// Runs `action`, and adds the entry's name to any error from it. It also adds this file's name, unless the
  /// error has one.
  template <std::invocable Action>
  auto at(std::size_t index, const Action& action) const {
    return located_in({.file = file, .path = entries[index].name}, action);
  }

  /// Throws if the entry is unreadable. The store is never asked about such an entry.
  void require_readable(std::size_t index) const {
    if (!entries[index].unreadable.empty())
      throw refusal(index, errc::unsupported, {"cannot read this tensor: ", entries[index].unreadable});
  }

  /// Throws unless the entry is readable, and its blocks, if it has any, can be decoded.
  void require_elements(std::size_t index) const {
    require_readable(index);
    if (entries[index].blocks != block_format::none)
      at(index, [&] { require_decodable(entries[index].blocks); });
  }

  /// What the store gives for a readable entry. If that has a `quantization`, these are its integers.
  [[nodiscard]] std::optional<stored_view> as_stored(std::size_t index) const {
    return at(index, [&] { return store->in_place(index, entries[index]); });
  }

  /// The values of a readable entry, if they need no decoding by the store.
  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index) const {
    std::optional<stored_view> elements = as_stored(index);
    if (elements && entries[index].quantization)
      elements = at(index, [&] { return with_scales(*elements, entries[index].quantization); });
    return elements;
  }

  /// The format of the entry's blocks, if they can be copied as they are stored.
  [[nodiscard]] block_format stored_blocks(std::size_t index) const {
    require_readable(index);
    const block_format blocks = entries[index].blocks;
    return blocks != block_format::none && in_place(index) ? blocks : block_format::none;
  }
};

}  // namespace tenon::detail
