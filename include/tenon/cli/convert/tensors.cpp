#include <tenon/cli/convert/carried_values.hpp>
#include <tenon/cli/convert/reshaping.hpp>
#include <tenon/cli/convert/tensors.hpp>
#include <tenon/cli/convert/value_edits.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/cli/support/progress_bar.hpp>
#include <tenon/formats/gguf/values.hpp>
#include <tenon/gguf.hpp>
#include <tenon/params.hpp>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace {

/// GGUF has a number for the type that most of a file's tensors have.
void update_file_type(tenon::gguf::metadata& values, tenon::dtype type) {
  constexpr std::string_view key = "general.file_type";
  if (values.find(key) == nullptr) return;
  if (type == tenon::dtype::float64) {
    values.erase(key);
  } else {
    values.set(key, std::uint32_t{type == tenon::dtype::float32   ? 0U
                                  : type == tenon::dtype::float16 ? 1U
                                                                  : 32U});
  }
}

std::string write_as_gguf(const tenon::weight_file& source, const convert_request& asked) {
  tenon::gguf::metadata values;
  std::string remarks;
  if (tenon::detail::gguf_values::among(tenon::detail::index_of(source).values.get()) != nullptr) {
    values = tenon::gguf::metadata_of(source);
  } else {
    carried_values carried(source, tenon::file_kind::gguf, asked.unset);
    values = tenon::gguf::metadata(std::move(carried.typed));
    remarks =
        carried.remark() +
        "an engine such as llama.cpp will need metadata that the source lacks: the architecture, its sizes "
        "and a tokenizer. It also expects its own names for the tensors\n";
  }
  if (asked.dtype) update_file_type(values, *asked.dtype);
  edit_values(values, asked);
  const tenon::weight_file tensors = reshaped(source, asked);
  progress_bar bar;
  tenon::gguf::write(path_from(asked.output), tensors,
                     {.metadata = std::move(values),
                      .allow_lossy = asked.allow_lossy,
                      .beyond_ggml = asked.beyond_ggml,
                      .progress = std::ref(bar),
                      .force = asked.force});
  return remarks;
}

std::string write_by_extension(const tenon::weight_file& source, const convert_request& asked) {
  std::filesystem::path output = path_from(asked.output);
  const tenon::file_kind kind = kind_named_by(output);
  if (kind == tenon::file_kind::safetensors && asked.shard_bytes != 0) output += ".index.json";
  carried_values values(source, kind, asked.unset);
  edit_values(values.texts, asked);
  // Without any, the writer would take the source's own.
  const bool gives_texts = !values.texts.empty() || !asked.unset.empty();
  const tenon::weight_file tensors = reshaped(source, asked);
  progress_bar bar;
  tenon::detail::write_by_extension(output, tensors,
                                    {.allow_lossy = asked.allow_lossy,
                                     .progress = std::ref(bar),
                                     .shard_bytes = asked.shard_bytes,
                                     .force = asked.force},
                                    {gives_texts ? values.texts : tenon::detail::optional_metadata()});
  return values.remark();
}

}  // namespace

std::string convert_tensors(const input_file& input, const convert_request& asked) {
  using enum tenon::file_kind;
  const tenon::file_kind kind = kind_named_by(path_from(asked.output));
  if (asked.shard_bytes != 0 && kind != safetensors && kind != safetensors_index && kind != json) {
    throw tenon::error(tenon::errc::unsupported, "--shard-size needs safetensors or a TensorFlow.js manifest",
                       {.file = asked.output});
  }
  const tenon::weight_file source = open_parameters(input);
  require_unset_keys(source, asked);
  return kind == gguf ? write_as_gguf(source, asked) : write_by_extension(source, asked);
}

std::string tensor_extensions() { return tenon::detail::written_extensions(); }
