#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/codecs/encoding.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>
#include <tenon/json.hpp>
#include <tenon/models/onnx/files.hpp>
#include <tenon/models/onnx/files/outline.hpp>
#include <tenon/models/onnx/files/save.hpp>
#include <tenon/models/onnx/files/stored_tensors.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/pb.hpp>
#include <tenon/pbtxt.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

/// The tensors in a message that was encoded in memory. Its external data is beside `model_file`, if there is
/// one.
inline std::shared_ptr<onnx_tensors> onnx_tensors_in(std::string encoded, const std::string& model_file,
                                                     const limits& bounds) {
  const auto owner = std::make_shared<const std::string>(std::move(encoded));
  return std::make_shared<onnx_tensors>(model_file.empty()
                                            ? stored_file::in_memory(*owner, {}, owner)
                                            : stored_file::read_from(path_from(model_file), *owner, owner),
                                        bounds);
}

/// The same for a model or a sparse tensor, whose external tensors may have been read from several files.
template <class Message>
std::shared_ptr<onnx_tensors> onnx_tensors_of(const Message& message, const limits& bounds) {
  std::optional<std::string> origin;
  bool mixed = false;
  for_each_onnx_tensor(message, [&](const onnx::tensor_proto& tensor) {
    if (external_location(tensor).empty()) return;
    mixed = mixed || (origin && *origin != tensor.origin.file);
    origin = tensor.origin.file;
  });
  if (!mixed) return onnx_tensors_in(pb::to_string(message), origin.value_or(""), bounds);
  Message whole = message;
  for_each_onnx_tensor(whole, [&](auto& tensor) {
    if (!external_location(tensor).empty())
      embed_data(tensor, chars_of(decode_onnx_tensor(tensor, tensor.origin.file, bounds)));
  });
  return onnx_tensors_in(pb::to_string(whole), {}, bounds);
}

inline onnx::model_proto parse_onnx_model(std::string_view bytes, const std::filesystem::path& path,
                                          const onnx::model_options& options) {
  const read_options how{.limits = options.limits, .progress = options.progress};
  const message_encoding encoding = encoding_of(bytes, path);
  if (encoding == message_encoding::binary) reject_foreign_file(bytes, {}, file_kind::onnx);
  onnx::model_proto model = encoding == message_encoding::binary ? pb::parse<onnx::model_proto>(bytes, how)
                            : encoding == message_encoding::text
                                ? tenon::pbtxt::parse<onnx::model_proto>(bytes, how)
                                : json::parse<onnx::model_proto>(bytes, protobuf_json(how));
  require_onnx_model(model.ir_version.value_or(0), model.graph.has_value(), !model.opset_import.empty());
  return model;
}

inline onnx::model_proto parse_onnx_outline(const stored_file& file, const std::filesystem::path& path,
                                            const onnx::model_options& options) {
  const std::string_view bytes = file.bytes();
  if (encoding_of(bytes, path) != message_encoding::binary) return parse_onnx_model(bytes, path, options);
  try {
    require_onnx_model(bytes);
    return pb::parse<onnx::model_proto>(onnx_outliner::outline_of(file, options.limits.depth),
                                        {.limits = options.limits, .progress = options.progress});
  } catch (const error& failure) {
    if (failure.code() == errc::cancelled) throw;
  }
  return parse_onnx_model(bytes, path,
                          options);  // Its error gives the position in the file, not in the outline.
}

inline std::string encode_onnx_model(const onnx::model_proto& model, message_encoding encoding) {
  if (encoding == message_encoding::binary) return pb::to_string(model);
  if (encoding == message_encoding::text) return tenon::pbtxt::to_string(model);
  return json::to_string(model, {.dialect = json::dialect::protobuf}) + '\n';
}

TENON_DECL std::shared_ptr<onnx_tensors> open_onnx_model(const stored_file& file, const limits& bounds) {
  const std::filesystem::path path = path_from(file.name());
  return located_in({.file = path_text(path)}, [&] {
    if (encoding_of(file.bytes(), path) == message_encoding::binary) {
      require_onnx_model(file.bytes());
      return std::make_shared<onnx_tensors>(file, bounds);
    }
    const auto model = parse_onnx_model(file.bytes(), path, {.limits = bounds});
    return onnx_tensors_in(pb::to_string(model), path_text(path), bounds);
  });
}

TENON_DECL std::shared_ptr<onnx_tensors> open_onnx_model(const onnx::model_proto& model,
                                                         const limits& bounds) {
  require_onnx_model(model.ir_version.value_or(0), model.graph.has_value(), !model.opset_import.empty());
  return onnx_tensors_of(model, bounds);
}

TENON_DECL onnx::model_proto read_onnx_outline(const std::filesystem::path& path,
                                               const onnx::model_options& options) {
  const stored_file file(path);
  return located_in({.file = path_text(path)}, [&] { return parse_onnx_outline(file, path, options); });
}

/// Whether the model's bytes mean the same in any folder, because it has no external data.
inline bool is_self_contained(const onnx::model_proto& model) {
  bool contained = true;
  for_each_onnx_tensor(model, [&](const onnx::tensor_proto& tensor) {
    contained = contained && external_location(tensor).empty();
  });
  return contained;
}

/// Returns false, and writes nothing, unless the bytes can be copied as they are.
inline bool copy_onnx_bytes(const std::filesystem::path& from, const std::filesystem::path& to,
                            const onnx::model_options& options) {
  const stored_file file(from);
  const auto outline = [&] { return parse_onnx_outline(file, from, options); };
  if (encoding_of(file.bytes(), from) != message_encoding::binary ||
      encoding_named_by(to) != message_encoding::binary ||
      !is_self_contained(located_in({.file = path_text(from)}, outline)))
    return false;
  located_in({.file = path_text(to)}, [&] {
    onnx_save save(to, {}, most_onnx_bytes, {});
    save.check_size(file.bytes().size());
    save.commit_copy_of(file);
  });
  return true;
}

TENON_DECL void copy_onnx_model(const std::filesystem::path& from, const std::filesystem::path& to,
                                const onnx::model_options& options) {
  if (!copy_onnx_bytes(from, to, options))
    onnx::write_model(to, onnx::read_model(from, options), {.limits = options.limits});
}

TENON_DECL stored_view decode_onnx_tensor(const onnx::tensor_proto& tensor, const std::string& model_file,
                                          const limits& bounds) {
  return located_in({.file = model_file, .path = tensor.name.value_or("")}, [&] {
    const auto tensors = onnx_tensors_in(pb::to_string(tensor), model_file, bounds);
    return tensors->dense(tensors->bytes());
  });
}

TENON_DECL stored_view onnx_value_of(const onnx::sparse_tensor_proto& tensor, const limits& bounds) {
  const auto tensors = onnx_tensors_of(tensor, bounds);
  return located_in({.file = tensors->name(), .path = tensors->sparse_name(tensors->bytes())},
                    [&] { return tensors->sparse(tensors->bytes()); });
}

TENON_DECL void write_onnx_model(const std::filesystem::path& path, const onnx::model_proto& model,
                                 onnx::model_proto* spare, const onnx::write_options& options,
                                 std::uint64_t most_bytes) {
  located_in({.file = path_text(path)}, [&] {
    const auto encoding = encoding_named_by(path);
    if (!encoding) throw error(errc::invalid_argument, "a model is written as .onnx, .txtpb or .json");
    stored_view latest;
    onnx_save save(path, options, most_bytes, [&](const onnx::tensor_proto& tensor, const std::string& file) {
      latest = decode_onnx_tensor(tensor, file, options.limits);
      return chars_of(latest);
    });
    const bool moves = save.plan(model);
    onnx::model_proto copy;
    if (moves && spare == nullptr) spare = &(copy = model);
    if (moves) save.move_tensors(*spare);
    const onnx::model_proto& written = moves ? *spare : model;
    const std::string encoded = encode_onnx_model(written, *encoding);
    if (encoding == message_encoding::binary) save.check_size(encoded.size());
    save.commit(encoded);
  });
}

TENON_DECL stored_view onnx_value_of(const std::filesystem::path& path, const limits& bounds) {
  const auto tensors = std::make_shared<onnx_tensors>(stored_file(path), bounds);
  reject_foreign_file(tensors->bytes());
  return tensors->dense(tensors->bytes());
}

TENON_DECL onnx::tensor_proto make_onnx_tensor(std::string name, const stored_view& from) {
  if (onnx_data_type(from.dtype) == 0)
    throw error_at({.path = name}, errc::unsupported, {"ONNX has no ", name_of(from.dtype)});
  onnx::tensor_proto tensor{.data_type = onnx_data_type(from.dtype), .name = std::move(name)};
  for (const std::size_t extent : from.shape) tensor.dims.push_back(static_cast<std::int64_t>(extent));
  if (from.dtype == dtype::string) {
    std::vector<std::string> strings(element_count(from.shape));
    copy_elements(from, {strings.data(), from.dtype, from.shape});
    for (std::string& text : strings) tensor.string_data.emplace_back(std::move(text));
  } else {
    tensor.raw_data.emplace(padded_byte_count(from.shape, from.dtype), '\0');
    copy_elements(from, {tensor.raw_data->data(), from.dtype, from.shape});
  }
  return tensor;
}

}  // namespace detail

namespace onnx {

TENON_DECL model_proto read_model(const std::filesystem::path& path, const model_options& options) {
  const detail::mapped_file file(path);
  onnx::model_proto model = detail::located_in({.file = detail::path_text(path)}, [&] {
    return detail::parse_onnx_model(file.bytes(), path, options);
  });
  const std::string origin = detail::path_text(std::filesystem::absolute(path));
  detail::for_each_onnx_tensor(model, [&](onnx::tensor_proto& tensor) {
    if (tensor.data_location == onnx::data_location::EXTERNAL) tensor.origin.file = origin;
  });
  return model;
}

TENON_DECL model_proto read_model_bytes(detail::borrowed_bytes bytes, const model_options& options) {
  return detail::parse_onnx_model(bytes.chars(), {}, options);
}

TENON_DECL void write_model(const std::filesystem::path& path, const model_proto& model,
                            const write_options& options) {
  detail::write_onnx_model(path, model, nullptr, options);
}

TENON_DECL void write_model(const std::filesystem::path& path, model_proto&& model,
                            const write_options& options) {
  detail::write_onnx_model(path, model, &model, options);
}

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::with_newest(detail::stored_file(path), [&](const detail::stored_file& newest) {
    return detail::open_onnx_model(newest, options.limits)->initializers();
  });
}

}  // namespace onnx
}  // namespace tenon
