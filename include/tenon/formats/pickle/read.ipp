#pragma once

#include <tenon/base/text.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pickle/read.hpp>
#include <tenon/formats/pickle/store.hpp>
#include <tenon/formats/pickle/text_protocol.hpp>
#include <tenon/formats/pytorch/pickle_machine.hpp>
#include <tenon/formats/pytorch/signature.hpp>
#include <tenon/formats/pytorch/walk.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/params/index/repeat_check.hpp>

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

namespace pickle {

/// A program may dump several objects into one file. They count as a list.
inline const object& load_all(machine& pickles, std::string_view rest) {
  const bool is_marked = checkpoint::is_pickle(rest);  // Protocols 0 and 1 start with no signature.
  object& all = pickles.make(kind::list);
  all.items.push_back(&pickles.load_from(rest));
  while (is_marked ? checkpoint::is_pickle(rest) : !without_leading_blanks(rest).empty())
    all.items.push_back(&pickles.load_from(rest));
  return all.items.size() == 1 ? *all.items[0] : all;
}

inline void list_arrays(weight_index& index, array_store& store, std::string_view bytes,
                        std::string_view root_name, const limits& bounds) {
  machine pickles({}, bounds);
  pickles.other_opcodes = [&](char code, input& in, stack& objects) {
    return text_protocol(in, objects, store.texts).execute(code);
  };
  const object& root = load_all(pickles, bytes);
  const auto values = std::make_shared<checkpoint::checkpoint_values>();
  index.values = values;
  const checkpoint::script_classes none;
  checkpoint::walk arrays(root, text_from({root_name, root_name.empty() ? "" : "."}), pickles.object_count(),
                          none, bounds, *values);
  arrays.open_object_arrays();
  repeat_check repeats(bounds);
  repeats.set_present(bytes.size());
  while (const object* found = arrays.next_tensor()) {
    const std::optional<numpy_numbers> array = numpy_array_in(*found);
    const numpy_numbers& kept = store.arrays.emplace_back(array.value_or(numpy_numbers()));
    repeats.add(kept.data.size, kept.data.size);
    index.entries.push_back({arrays.name(), kept.layout.dtype, kept.layout.shape});
    if (array) {
      index.entries.back().order = order_of(kept.layout);
    } else {
      index.entries.back().unreadable =
          "it is a PyTorch tensor that torch.save did not write; save it with that";
    }
  }
  index.nameless = index.entries.size() == 1 && index.entries[0].name.empty();
  if (index.nameless) index.entries[0].name = "tensor";
}

}  // namespace pickle

TENON_DECL weight_file open_pickled_arrays(const stored_file& file, std::string_view pickle,
                                           std::string_view root, const limits& bounds) {
  weight_index index{.file = file.name()};
  const auto store = std::make_shared<pickle::array_store>(file);
  index.store = store;
  located_in({.file = index.file}, [&] { pickle::list_arrays(index, *store, pickle, root, bounds); });
  return file_of(std::move(index));
}

TENON_DECL weight_file open_pickle(const stored_file& file, const open_options& options) {
  const std::string_view bytes = file.bytes();
  const error_place place{.file = file.name()};
  if (checkpoint::is_unpacked_pickle(bytes)) reject_foreign_file(bytes, place);
  try {
    weight_file arrays =
        open_pickled_arrays(file, bytes, "", limits_for_pickle(options.limits, bytes.size()));
    if (!arrays.entries().empty()) return arrays;
  } catch (const error&) {
    if (bytes.find("joblib.numpy_pickle") == std::string_view::npos) throw;
    throw error_at(place, errc::unsupported,
                   {"joblib wrote this file, with arrays outside the pickle; load it there, and save it with "
                    "pickle.dump"});
  }
  throw error_at(place, errc::wrong_format,
                 {"this is a Python pickle that holds no NumPy arrays of numbers"});
}

}  // namespace tenon::detail
