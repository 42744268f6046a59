#pragma once

// ONNX's files as the structs of its schema.

#include <tenon/base/borrowed_bytes.hpp>
#include <tenon/base/compiler.hpp>
#include <tenon/base/paths.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/onnx/tensors.hpp>
#include <tenon/models/onnx/files/options.hpp>
#include <tenon/models/onnx/schema/model_proto.hpp>
#include <tenon/tensor.hpp>
#include <tenon/weights.hpp>

#include <concepts>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace tenon {
namespace detail {

/// The wire bytes and the tensors of a model in any encoding, which has a graph and its imports.
TENON_DECL std::shared_ptr<onnx_tensors> open_onnx_model(const stored_file& file, const limits& bounds);
TENON_DECL std::shared_ptr<onnx_tensors> open_onnx_model(const onnx::model_proto& model,
                                                         const limits& bounds);

/// As `read_model`, but large tensors may come without their data. It is for looking at the graph.
TENON_DECL onnx::model_proto read_onnx_outline(const std::filesystem::path& path,
                                               const onnx::model_options& options);

/// As `read_model` and then `write_model`. Where it can, it does without a copy of the weights in memory.
TENON_DECL void copy_onnx_model(const std::filesystem::path& from, const std::filesystem::path& to,
                                const onnx::model_options& options);

/// External data is beside `model_file`.
TENON_DECL stored_view decode_onnx_tensor(const onnx::tensor_proto& tensor, const std::string& model_file,
                                          const limits& bounds);
TENON_DECL stored_view onnx_value_of(const onnx::sparse_tensor_proto& tensor, const limits& bounds);
TENON_DECL stored_view onnx_value_of(const std::filesystem::path& path, const limits& bounds);

TENON_DECL onnx::tensor_proto make_onnx_tensor(std::string name, const stored_view& from);

/// Protobuf's libraries count a message's bytes in an `int`.
inline constexpr std::uint64_t most_onnx_bytes = (std::uint64_t{1} << 31U) - 1;

/// `spare` points to `model` if this may modify it, and is otherwise null.
TENON_DECL void write_onnx_model(const std::filesystem::path& path, const onnx::model_proto& model,
                                 onnx::model_proto* spare, const onnx::write_options& options,
                                 std::uint64_t most_bytes = most_onnx_bytes);

}  // namespace detail

namespace onnx {

/// Reads a model as binary, protobuf text or JSON. External data stays in its files.
[[nodiscard]] TENON_DECL model_proto read_model(const std::filesystem::path& path,
                                                const model_options& options = {});

/// The same for a file's contents, which are copied.
[[nodiscard]] TENON_DECL model_proto read_model_bytes(detail::borrowed_bytes bytes,
                                                      const model_options& options = {});

/// In the encoding that the extension names. The model and its data file are replaced together or not at all.
TENON_DECL void write_model(const std::filesystem::path& path, const model_proto& model,
                            const write_options& options = {});

/// The same, but it need not copy the model to move tensors in or out.
TENON_DECL void write_model(const std::filesystem::path& path, model_proto&& model,
                            const write_options& options = {});

/// The initializers and constants of the main graph, from a model in any encoding.
[[nodiscard]] TENON_DECL weight_file open(const std::filesystem::path& path,
                                          const open_options& options = {});

/// The dtype for a `data_type` or an `elem_type`, if there is one.
[[nodiscard]] constexpr std::optional<dtype> to_dtype(std::int64_t data_type) {
  return detail::onnx_dtype(data_type);
}

/// Gives `tensor` the shape and values of `stored`, wherever they are stored.
template <class T>
void read_tensor(const tensor_proto& stored, T&& tensor, const tensor_options& options = {}) {
  const stored_view value = detail::decode_onnx_tensor(stored, stored.origin.file, options.limits);
  detail::located_in({.path = stored.name.value_or("")},
                     [&] { tenon::copy(value, tensor, {.allow_lossy = options.allow_lossy}); });
}

/// The same for a sparse tensor, which is expanded.
template <class T>
void read_tensor(const sparse_tensor_proto& stored, T&& tensor, const tensor_options& options = {}) {
  tenon::copy(detail::onnx_value_of(stored, options.limits), tensor, {.allow_lossy = options.allow_lossy});
}

/// The same for a file of one binary TensorProto, as ONNX's test data has.
template <class T>
void read_tensor(const std::filesystem::path& path, T&& tensor, const tensor_options& options = {}) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    tenon::copy(detail::onnx_value_of(path, options.limits), tensor, {.allow_lossy = options.allow_lossy});
  });
}

/// A copy of `tensor`, in `raw_data` or `string_data`.
template <class T>
  requires tensor_like<T> || std::same_as<T, stored_view>
[[nodiscard]] tensor_proto make_tensor(std::string name, const T& tensor) {
  return detail::make_onnx_tensor(std::move(name), detail::source_of(tensor));
}

}  // namespace onnx
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/onnx/files.ipp>
#endif
