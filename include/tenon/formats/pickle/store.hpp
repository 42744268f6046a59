#pragma once

#include <tenon/formats/pytorch/pickle_numpy.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/read/reader.hpp>

#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail::pickle {

struct array_store final : weight_store {
  explicit array_store(stored_file opened) : file(std::move(opened)) {}

  stored_file file;
  std::vector<numpy_numbers> arrays;
  std::deque<std::string> texts;  ///< Protocol 0's strings, decoded. Its arrays lie here, not in the file.

  [[nodiscard]] std::optional<stored_view> in_place(std::size_t index,
                                                    const weight_entry& /*entry*/) const override {
    const numpy_numbers& array = arrays[index];
    // An empty array's bytes may lie nowhere.
    if (array.data.as_text || !texts.empty() || array.data.spelling.data() == nullptr) return std::nullopt;
    return placed_at(array.data.spelling.data(), array.layout);
  }

  [[nodiscard]] entry_origin origin(std::size_t index) const override {
    return {.file = &file, .order = index};
  }

  void fill(std::size_t index, const weight_entry& /*entry*/, const tensor_target& to) const override {
    std::string decoded;
    read_elements(file, arrays[index].elements(file, decoded), to);
  }
};

}  // namespace tenon::detail::pickle
