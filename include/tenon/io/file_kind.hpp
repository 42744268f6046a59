#pragma once

#include <array>
#include <cstddef>
#include <string_view>

namespace tenon {

enum class file_kind {
  unknown,
  empty,
  folder,
  stream,  ///< It is not opened, since it could be read only once.
  safetensors,
  safetensors_index,
  pytorch,
  pytorch_index,
  gguf,
  npy,
  npz,
  dynet,
  hdf5,           ///< Plain, or Keras's.
  keras_archive,  ///< A `.keras` file or its folder.
  keras_config,
  keras_index,
  tfjs_manifest,
  tfjs_graph_model,
  graph_def,      ///< Binary, text or JSON.
  onnx,           ///< Binary, text or JSON.
  protobuf_text,  ///< Of another message.
  json,           ///< Of another shape, such as a Hugging Face config.
  saved_model,
  tflite,
  ggml,  ///< One of the formats before GGUF.
  pickle,
  zip,
  gzip,
  lfs_pointer,
  html,
};

namespace detail {

struct file_kind_words {
  std::string_view name;
  std::string_view remedy{};  ///< For a reader of another format that meets this one.
};

inline constexpr auto file_kind_table = std::to_array<file_kind_words>({
    {"a file of no kind that tenon knows"},
    {"an empty file"},
    {"a folder"},
    {"a pipe or a device"},
    {"a safetensors file", "tenon::safetensors::open reads it"},
    {"an index of safetensors shards"},
    {"a PyTorch checkpoint", "tenon::pytorch::open reads it"},
    {"an index of PyTorch shards"},
    {"a GGUF file", "tenon::gguf::open reads it"},
    {"a NumPy .npy file", "tenon::npy::open reads it"},
    {"a NumPy .npz archive", "tenon::npz::open reads it"},
    {"a DyNet text file", "tenon::dynet::open reads it"},
    {"an HDF5 file", "tenon::hdf5::open reads it"},
    {"a Keras archive", "tenon::keras::read reads it"},
    {"a Keras or TensorFlow.js layers model"},
    {"an index of Keras weight shards"},
    {"a TensorFlow.js weights manifest"},
    {"a TensorFlow.js graph model"},
    {"a TensorFlow graph"},
    {"an ONNX model", "tenon::onnx::read_model reads it"},
    {"protobuf text"},
    {"a JSON file"},
    {"a TensorFlow SavedModel", "freeze its graph first"},
    {"a TensorFlow Lite model, which tenon does not read"},
    {"a GGML or GGJT file, a forerunner of GGUF that tenon does not read"},
    {"a Python pickle that torch.save did not write"},
    {"a ZIP archive", "unpack it first"},
    {"a gzip archive", "unpack it first"},
    {"a Git LFS pointer", "fetch the file with `git lfs pull`"},
    {"an HTML page", "download the raw file, not the page that shows it"},
});
static_assert(file_kind_table.size() == static_cast<std::size_t>(file_kind::html) + 1);

constexpr const file_kind_words& words_for(file_kind kind) {
  return file_kind_table[static_cast<std::size_t>(kind)];
}

}  // namespace detail

/// For a message: "a GGUF file".
[[nodiscard]] constexpr std::string_view name_of(file_kind kind) { return detail::words_for(kind).name; }

}  // namespace tenon
