#pragma once

// `inspect --structs`: chooses the header that suits a file.

#include <tenon/cli/inspect/print_structs.hpp>
#include <tenon/cli/inspect/structs/checkpoint.hpp>
#include <tenon/cli/inspect/structs/json_config.hpp>
#include <tenon/cli/inspect/structs/keras.hpp>
#include <tenon/cli/inspect/structs/onnx.hpp>
#include <tenon/cli/inspect/structs/tensorflow.hpp>
#include <tenon/cli/inspect/structs/tflite.hpp>
#include <tenon/cli/support/input_file.hpp>
#include <tenon/cli/support/keras_options.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/keras.hpp>
#include <tenon/params.hpp>

#include <string>

/// It is an error if a weight cannot be decoded, since its shape is then unknown.
inline tenon::weight_file decoded_model(const tenon::weight_file& file) {
  tenon::weight_file plain = file.dequantized();
  const tenon::detail::weight_index& index = tenon::detail::index_of(plain);
  for (const tenon::weight_entry& entry : plain.entries()) {
    const tenon::weight_entry* const stored = file.find(entry.name);
    if (stored == nullptr || stored->unreadable.empty()) index.require_readable(index.position_of(entry));
  }
  return plain;
}

/// The header for a file's tensors alone. It opens the file as this does.
inline std::string tensor_structs_of(const input_file& input, const tensor_choices& asked) {
  if (input.content() == tenon::file_kind::keras_archive ||
      input.content() == tenon::file_kind::keras_index) {
    return structs::checkpoint_header(tenon::keras::open_weights(input.path(), keras_options_for(input)),
                                      input.path(), asked.views,
                                      {"tenon/keras.hpp", "tenon::keras::open_weights(path)"});
  }
  if (input.content() == tenon::file_kind::json) refuse_plain_json(input);
  if (input.content() == tenon::file_kind::empty)
    throw tenon::error(tenon::errc::wrong_format, "this file is empty", {.file = path_text(input.path())});
  const tenon::weight_file file = tenon::params::open(input.path(), input.options());
  return structs::checkpoint_header(asked.dequantized ? decoded_model(file) : file, input.path(),
                                    asked.views);
}

/// An HDF5 file or an index of shards may hold weights alone.
inline bool has_layers(const input_file& input) {
  if (input.content() != tenon::file_kind::hdf5 && input.content() != tenon::file_kind::keras_index)
    return input.family() == format_family::keras;
  try {
    static_cast<void>(tenon::keras::read_topology(input.path(), {.limits = input.limits()}));
    return true;
  } catch (const tenon::error& reason) {
    return reason.code() != tenon::errc::wrong_format;
  }
}

/// A model gets structs for its layers or ops, JSON for its settings, and any other file for its tensors.
inline std::string structs_of(const input_file& input) {
  if (has_layers(input)) return structs::keras_header(input.path(), keras_options_for(input));
  if (input.family() == format_family::tensorflow)
    return structs::tensorflow_header(input.path(), input.limits());
  if (input.family() == format_family::onnx) return structs::onnx_header(input.path(), input.limits());
  if (input.family() == format_family::tflite) return structs::tflite_header(input.path(), input.limits());
  if (input.content() == tenon::file_kind::json) return structs::config_header(input.path(), input.limits());
  return tensor_structs_of(input, {});
}
