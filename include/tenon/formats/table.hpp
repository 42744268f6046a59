#pragma once

// The table of formats: what each kind of file is called, and how to recognize it. Every reader uses it for
// its errors, so it includes no reader. A format's own engine.hpp gives its reader and writer.

#include <tenon/base/text.hpp>
#include <tenon/formats/dynet/signature.hpp>
#include <tenon/formats/hdf5/signature.hpp>
#include <tenon/formats/npz/signature.hpp>
#include <tenon/formats/onnx/signature.hpp>
#include <tenon/formats/protobuf/signature.hpp>
#include <tenon/formats/pytorch/signature.hpp>
#include <tenon/formats/tf_checkpoint/signature.hpp>
#include <tenon/io/zip/directory.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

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
  pytorch_export,  ///< A `.pt2` archive.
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
  tf_checkpoint,  ///< Its index.
  saved_model,
  tflite,
  ggml,  ///< One of the formats before GGUF.
  pickle,
  zip,
  gzip,
  lfs_pointer,
  html,
  caffe,  ///< A binary network.
  sentencepiece,
  protobuf_binary,  ///< Of another message.
  proto_schema,
};

namespace detail {

/// Which part of tenon reads a whole model from the format: `params`, `keras`, `tensorflow`, `onnx` or
/// `tflite`.
enum class format_family { none, parameters, keras, tensorflow, onnx, tflite };

/// When a file is taken for the model of its folder.
enum class folder_standing {
  model,
  stand_in,   ///< Only if there is no model. It is often a copy of one.
  accessory,  ///< Only if there is nothing else. It often holds other data than weights.
};

enum class message_encoding { binary, text, json };

/// What `identify` finds out about a file that has no signature.
struct file_outline {
  std::string_view bytes;
  bool is_json = false;
  bool is_protobuf_text = false;
  /// JSON's outer keys, those of its "modelTopology" as "modelTopology.KEY", and those of a list's first item
  /// as "[0].KEY". For protobuf text, the name of the first field.
  std::vector<std::string> keys{};
  std::string first_tensor{};  ///< The first key of a "weight_map".
  std::string first_shard{};   ///< The file that holds it, in lower case.
};

/// A row of the table.
struct file_format {
  file_kind kind;
  std::string_view name;      ///< For messages.
  std::string_view advice{};  ///< For someone who gave this file to the reader of another format.
  format_family family = format_family::none;
  std::array<std::string_view, 4> extensions{};
  /// How a protobuf message is written under these extensions. Python's `onnx.save` has the same list.
  std::optional<message_encoding> encoding{};
  folder_standing standing = folder_standing::model;
  bool holds_only_tensors = false;

  // A file has the format's signature if it starts with `magic` and passes `signature`. Either may be left
  // out.
  std::string_view magic{};
  bool (*signature)(std::string_view bytes) = nullptr;

  // A file that has no format's signature is known by its outline. Any one of these is enough.
  std::array<std::string_view, 6> json_keys{};
  std::array<std::string_view, 3> message_fields{};  ///< In protobuf text or in JSON.
  bool (*outline)(const file_outline& file) = nullptr;

  /// `file_name` is in lower case.
  [[nodiscard]] bool has_extension(std::string_view file_name) const {
    for (const std::string_view extension : extensions) {
      if (!extension.empty() && file_name.ends_with(extension)) return true;
    }
    return false;
  }
};

constexpr const file_format& format_of(file_kind kind);

inline bool is_safetensors(std::string_view bytes) {
  if (bytes.size() < 8 || little_endian_at(bytes, 4, 4) != 0) return false;  // No header reaches 4 GiB.
  const std::string_view header = without_leading_blanks(bytes.substr(8));
  return header.starts_with('{') && header.substr(1, 1).find_first_of("\"} \r\n\t") == 0;
}

/// Tells a magic word that a small binary number follows from the same word in a text. A file that
/// ends inside the number passes too.
inline bool has_binary_version(std::string_view bytes) {
  return bytes.size() < 6 || bytes.substr(0, 8).find('\0') != std::string_view::npos;
}

inline bool is_ggml(std::string_view bytes) {
  const std::string_view word = bytes.substr(0, 4);
  return (word == "lmgg" || word == "fmgg" || word == "tjgg" || word == "algg") && has_binary_version(bytes);
}

inline std::string first_words_of(std::string_view text) {
  return lower_case(without_leading_blanks(text.substr(0, 256)));
}

inline bool is_html(std::string_view text) {
  const std::string words = first_words_of(text);
  return words.starts_with("<!doctype html") || words.starts_with("<html");
}

inline bool is_all_zeros(std::string_view bytes) {
  return bytes.find_first_not_of('\0') == std::string_view::npos;
}

/// Where two rows match a file or its name, the earlier one counts. Where several rows have one kind, the
/// last is the general one, and the others give better errors for special cases.
inline constexpr auto file_formats = std::to_array<file_format>({
    {.kind = file_kind::folder, .name = "a folder", .family = format_family::parameters},
    {.kind = file_kind::stream, .name = "a pipe or a device"},
    {.kind = file_kind::empty,
     .name = "an empty file",
     .outline = [](const file_outline& file) { return file.bytes.empty(); }},

    // This comes first, because it starts with its header's length, which can look like any other magic.
    {.kind = file_kind::safetensors,
     .name = "a safetensors file",
     .advice = "tenon::safetensors::open reads it",
     .family = format_family::parameters,
     .extensions = {".safetensors"},
     .signature = &is_safetensors},
    // This comes before the archives, because a zip of labels may follow the model.
    {.kind = file_kind::tflite,
     .name = "a TensorFlow Lite model",
     .advice = "tenon::tflite::open reads it",
     .family = format_family::tflite,
     .extensions = {".tflite", ".lite"},
     .standing = folder_standing::stand_in,
     .signature = [](std::string_view bytes) { return bytes.substr(0, 8).rfind("TFL3") == 4; }},
    {.kind = file_kind::npy,
     .name = "a NumPy .npy file",
     .advice = "tenon::npy::open reads it",
     .family = format_family::parameters,
     .extensions = {".npy"},
     .standing = folder_standing::accessory,
     .holds_only_tensors = true,
     .magic = "\x93NUMPY"},
    {.kind = file_kind::dynet,
     .name = "a DyNet text file",
     .advice = "tenon::dynet::open reads it",
     .family = format_family::parameters,
     .extensions = {".dynet"},
     .holds_only_tensors = true,
     .signature = &is_dynet_text},
    {.kind = file_kind::gguf,
     .name = "a GGUF file",
     .advice = "tenon::gguf::open reads it",
     .family = format_family::parameters,
     .extensions = {".gguf"},
     .magic = "GGUF",
     .signature = &has_binary_version},
    {.kind = file_kind::pytorch_export,
     .name = "a torch.export archive",
     .advice = "tenon::pytorch::open reads its weights",
     .family = format_family::parameters,
     .extensions = {".pt2"},
     .standing = folder_standing::stand_in,
     .signature = &checkpoint::is_export},
    {.kind = file_kind::pytorch,
     .name = "a PyTorch checkpoint",
     .advice = "tenon::pytorch::open reads it",
     .family = format_family::parameters,
     .extensions = {".pt", ".pth", ".bin", ".ckpt"},
     .signature = &checkpoint::is_any_form},
    {.kind = file_kind::npz,
     .name = "a NumPy .npz archive",
     .advice = "tenon::npz::open reads it",
     .family = format_family::parameters,
     .extensions = {".npz"},
     .holds_only_tensors = true,
     .signature = &is_npz},
    {.kind = file_kind::keras_archive,
     .name = "a Keras archive",
     .advice = "tenon::keras::read reads it",
     .family = format_family::keras,
     .extensions = {".keras"},
     .signature = &h5::is_keras_archive},
    // This comes before the rows below, because an HDF5 file may start with a user block that holds anything.
    {.kind = file_kind::hdf5,
     .name = "an HDF5 file",
     .advice = "tenon::hdf5::open reads it",
     .family = format_family::keras,
     .extensions = {".h5", ".hdf5"},
     .signature = &h5::is_hdf5},
    {.kind = file_kind::tf_checkpoint,
     .name = "the index of a TensorFlow checkpoint",
     .advice = "tenon::params::open reads it",
     .family = format_family::parameters,
     .extensions = {tf_checkpoint::index_ending},
     .standing = folder_standing::stand_in,
     .signature = &tf_checkpoint::is_index},
    {.kind = file_kind::pickle,
     .name = "a part of a PyTorch checkpoint that was unpacked",
     .advice = "open the original file, or zip the whole folder again",
     .signature = &checkpoint::is_unpacked_pickle},
    {.kind = file_kind::pickle,
     .name = "a Python pickle that torch.save did not write",
     .advice = "tenon::params::open reads its NumPy arrays",
     .family = format_family::parameters,
     .extensions = {".pkl", ".pickle", ".pdparams"},
     .standing = folder_standing::accessory,
     .signature =
         [](std::string_view bytes) { return checkpoint::is_pickle(bytes) && bytes.ends_with('.'); }},

    // Files that tenon names, but does not read.
    {.kind = file_kind::zip,
     .name = "a torch.package archive",
     .advice = "load it with torch.package.PackageImporter, and save its state_dict() with torch.save",
     .signature = &checkpoint::is_package},
    {.kind = file_kind::zip,
     .name = "a ZIP archive",
     .advice = "unpack it first",
     .signature = &starts_like_zip},
    {.kind = file_kind::gzip, .name = "a gzip archive", .advice = "unpack it first", .magic = "\x1F\x8B\x08"},
    {.kind = file_kind::ggml,
     .name = "a GGML or GGJT file, a forerunner of GGUF that tenon does not read",
     .signature = &is_ggml},
    {.kind = file_kind::saved_model,
     .name = "a TensorFlow SavedModel",
     .advice = "tenon::params::open reads its weights, given its folder; to read its graph, freeze it first",
     .signature = &is_saved_model},
    {.kind = file_kind::lfs_pointer,
     .name = "a Git LFS pointer",
     .advice = "fetch the file with `git lfs pull`",
     .signature =
         [](std::string_view text) { return first_words_of(text).starts_with("version https://git-lfs"); }},
    {.kind = file_kind::html,
     .name = "an HTML page",
     .advice = "download the raw file, not the page that shows it",
     .signature = &is_html},
    {.kind = file_kind::unknown,
     .name = "a Boost archive from DyNet 1",
     .advice = "load it there and save it with DyNet 2",
     .signature = &is_boost_archive},
    {.kind = file_kind::unknown,
     .name = "a file of nothing but zeros, as an unfinished download leaves",
     .advice = "download it again",
     .signature = [](std::string_view bytes) { return bytes.size() > 16 && is_all_zeros(bytes); }},

    // JSON and protobuf, which hold many kinds of model.
    {.kind = file_kind::pytorch_index,
     .name = "an index of PyTorch shards",
     .family = format_family::parameters,
     .outline =
         [](const file_outline& file) {
           return format_of(file_kind::pytorch).has_extension(file.first_shard);
         }},
    {.kind = file_kind::keras_index,
     .name = "an index of Keras weight shards",
     .advice = "tenon::keras::open_weights reads it",
     .family = format_family::keras,
     .outline =
         [](const file_outline& file) {
           return file.first_shard.ends_with(".h5") ||
                  (file.first_tensor.ends_with("/vars") && !file.first_shard.ends_with(".safetensors"));
         }},
    {.kind = file_kind::safetensors_index,
     .name = "an index of safetensors shards",
     .family = format_family::parameters,
     .extensions = {".index.json"},
     .json_keys = {"weight_map"}},
    {.kind = file_kind::tfjs_graph_model,
     .name = "a TensorFlow.js graph model",
     .family = format_family::tensorflow,
     .json_keys = {"modelTopology.node", "modelTopology.library", "modelTopology.versions"}},
    {.kind = file_kind::keras_config,
     .name = "a Keras or TensorFlow.js layers model",
     .family = format_family::keras,
     .json_keys = {"model_config", "class_name", "className", "modelTopology.model_config",
                   "modelTopology.class_name", "modelTopology.className"}},
    {.kind = file_kind::tfjs_manifest,
     .name = "a TensorFlow.js weights manifest",
     .family = format_family::parameters,
     .json_keys = {"weightsManifest", "[0].weights"}},
    {.kind = file_kind::unknown,
     .name = "a single ONNX TensorProto, not a model",
     .advice = "tenon::onnx::read_tensor reads it",
     .outline = [](const file_outline& file) { return is_onnx_tensor(file.bytes); }},
    {.kind = file_kind::sentencepiece,
     .name = "a SentencePiece tokenizer, which holds no weights",
     .advice = schema_advice,
     .outline = [](const file_outline& file) { return is_sentencepiece(file.bytes); }},
    {.kind = file_kind::caffe,
     .name = "a Caffe model",
     .advice = schema_advice,
     .outline = [](const file_outline& file) { return is_binary_caffe(file.bytes); }},
    {.kind = file_kind::proto_schema,
     .name = "a protobuf schema",
     .advice = "`tenon-inspect --structs` writes its structs",
     .extensions = {".proto"},
     .outline = [](const file_outline& file) { return is_proto_schema(file.bytes); }},
    {.kind = file_kind::graph_def,
     .name = "a TensorFlow graph in text",
     .family = format_family::tensorflow,
     .extensions = {".pbtxt", ".prototxt", ".txtpb", ".textproto"},
     .encoding = message_encoding::text},
    {.kind = file_kind::graph_def,
     .name = "a TensorFlow graph",
     .family = format_family::tensorflow,
     .extensions = {".pb"},
     .encoding = message_encoding::binary,
     .message_fields = {"node", "library", "versions"},
     .outline =
         [](const file_outline& file) {
           // Text that starts with blank lines can pass for the binary form.
           const bool is_text = file.is_json || (file.is_protobuf_text && !looks_binary(file.bytes));
           return !is_text && is_binary_graph_def(file.bytes);
         }},
    {.kind = file_kind::onnx,
     .name = "an ONNX model in JSON",
     .extensions = {".onnxjson"},
     .encoding = message_encoding::json},
    {.kind = file_kind::onnx,
     .name = "an ONNX model",
     .advice = "tenon::onnx::read_model reads it",
     .family = format_family::onnx,
     .extensions = {".onnx"},
     .encoding = message_encoding::binary,
     .signature = &is_binary_onnx,
     .message_fields = {"ir_version", "irVersion"}},
    {.kind = file_kind::protobuf_text,
     .name = "protobuf text",
     .family = format_family::tensorflow,
     .outline = [](const file_outline& file) { return file.is_protobuf_text; }},
    {.kind = file_kind::json,
     .name = "a JSON file",
     .extensions = {".json"},
     .encoding = message_encoding::json,
     .outline = [](const file_outline& file) { return file.is_json; }},
    {.kind = file_kind::protobuf_binary,
     .name = "binary protobuf of an unknown message",
     .advice = schema_advice,
     .outline = [](const file_outline& file) { return is_binary_protobuf(file.bytes); }},
    {.kind = file_kind::unknown, .name = "a file of no kind that tenon knows"},
});

/// The columns of a row by which a reader knows and names a file of another format.
struct format_signature {
  file_kind kind;
  std::string_view name;
  std::string_view advice;
  std::string_view magic;
  bool (*test)(std::string_view bytes);

  [[nodiscard]] bool fits(std::string_view bytes) const {
    return bytes.starts_with(magic) && (test != nullptr ? test(bytes) : !magic.empty());
  }
};

constexpr format_signature signature_of(const file_format& format) {
  return {format.kind, format.name, format.advice, format.magic, format.signature};
}

/// Those columns of each row. A program that reads one format uses only these, so it carries neither the
/// whole table nor the tests of outlines.
inline constexpr auto format_signatures = [] {
  std::array<format_signature, file_formats.size()> rows{};
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = signature_of(file_formats[row]);
  return rows;
}();

/// The general row of that kind.
constexpr std::size_t row_of(file_kind kind) {
  std::size_t row = format_signatures.size() - 1;
  while (row > 0 && format_signatures[row].kind != kind) --row;
  return row;
}

constexpr const file_format& format_of(file_kind kind) { return file_formats[row_of(kind)]; }

inline bool has_signature_of(file_kind kind, std::string_view bytes) {
  return format_signatures[row_of(kind)].fits(bytes);
}

/// Nothing if `bytes` has no format's signature, as JSON, protobuf text and a GraphDef have none.
inline std::optional<std::size_t> row_by_signature(std::string_view bytes) {
  for (std::size_t row = 0; row < format_signatures.size(); ++row) {
    if (format_signatures[row].fits(bytes)) return row;
  }
  return std::nullopt;
}

inline file_kind kind_by_signature(std::string_view bytes) {
  const std::optional<std::size_t> row = row_by_signature(bytes);
  return row ? format_signatures[*row].kind : file_kind::unknown;
}

/// The format that the extension of `file_name` suggests, or the row of `unknown`.
inline const file_format& format_by_extension(std::string_view file_name) {
  const std::string name = lower_case(file_name);
  for (const file_format& format : file_formats) {
    if (format.has_extension(name)) return format;
  }
  return format_of(file_kind::unknown);
}

}  // namespace detail

/// For a message: "a GGUF file".
[[nodiscard]] constexpr std::string_view name_of(file_kind kind) { return detail::format_of(kind).name; }

}  // namespace tenon
