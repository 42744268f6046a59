#pragma once

// Chooses the format of a file.

#include <tenon/error.hpp>
#include <tenon/io.hpp>
#include <tenon/npy.hpp>
#include <tenon/params/dynet/read.hpp>
#include <tenon/params/dynet/write.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/shards.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

/// The extension that suits a file whose own says nothing, as DyNet's `model.txt` and `mnist.model` do.
inline std::string_view extension_for(std::string_view bytes) {
  if (bytes.starts_with(npy_magic)) return ".npy";
  if (starts_like_safetensors(bytes)) return ".safetensors";
  std::string_view text = without_bom(bytes);
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  if (text.starts_with(parameter_tag) || text.starts_with(lookup_tag) || is_boost_archive(bytes))
    return ".dynet";
  return text.find_first_of("[{") == 0 ? ".json" : "";
}

inline void write_by_extension(const std::filesystem::path& path, const weight_file& tensors,
                               const safetensors::write_options& options) {
  const std::string extension = extension_of(path);
  if (extension == ".safetensors") return safetensors::write(path, tensors, options);
  const auto refusal = [&](const std::string& message) {
    return error(errc::unsupported, message, {.file = path.string()});
  };
  if (options.metadata && !options.metadata->empty())
    throw refusal("only a .safetensors file holds metadata");
  const weight_write_options plain{options.allow_lossy, options.progress};
  if (extension == ".dynet") return dynet::write(path, tensors, plain);
  if (extension == ".npy") return npy::write(path, tensors, plain);
  if (extension == ".npz") throw refusal(".npz archives are not supported; write a .safetensors file");
  if (extension != ".json")
    throw refusal("the extension must be .dynet, .safetensors, .npy or .json, to choose the format");
  if (extension_of(path.stem()) == ".index")
    throw refusal("sharded safetensors are not written; write one .safetensors file");
  shards::write(path, tensors, {.allow_lossy = options.allow_lossy, .progress = options.progress});
}

}  // namespace detail

namespace params {

using tenon::open_options;
using write_options = detail::weight_write_options;

/// Reads the index alone. The extension chooses the format; failing that, the first bytes do.
[[nodiscard]] inline weight_file open(const std::filesystem::path& path, const open_options& options = {}) {
  detail::stored_file file(path);
  const std::string_view bytes = file.bytes();
  const std::string own = detail::extension_of(path);
  if (own == ".npz") throw detail::npz_refusal({.file = file.name()});
  for (const std::string_view extension : {std::string_view(own), detail::extension_for(bytes)}) {
    if (extension == ".dynet") return detail::open_dynet(std::move(file), options.gradients);
    if (extension == ".npy") return detail::open_npy(std::move(file), options.limits);
    if (extension == ".safetensors") return detail::open_safetensors(std::move(file), options.limits);
    if (extension != ".json") continue;
    return detail::is_safetensors_index(bytes) ? detail::open_safetensors_index(file, options.limits)
                                               : detail::open_manifest(file, options.limits);
  }
  detail::reject_foreign_text(bytes, {.file = file.name()});
  throw error(errc::wrong_format,
              "this is no DyNet text file, safetensors file, .npy file or TensorFlow.js manifest",
              {.file = file.name()});
}

/// Writes every tensor of `tensors`, one at a time, in the format that the extension of `path` names.
inline void write(const std::filesystem::path& path, const weight_file& tensors,
                  const write_options& options = {}) {
  detail::write_by_extension(path, tensors,
                             {.allow_lossy = options.allow_lossy, .progress = options.progress});
}

}  // namespace params
}  // namespace tenon
