#include <tenon/cli/convert/carried_values.hpp>
#include <tenon/cli/convert/tensors.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/cli/support/progress_bar.hpp>
#include <tenon/formats/gguf/values.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/gguf.hpp>
#include <tenon/params.hpp>

#include <filesystem>
#include <functional>
#include <string>
#include <utility>

std::string convert_tensors(const input_file& input, const convert_request& asked) {
  const std::filesystem::path output = path_from(asked.output);
  const tenon::weight_file tensors = open_parameters(input);
  const tenon::file_kind kind = kind_named_by(output);
  carried_values values(tensors, kind);
  progress_bar bar;
  if (kind == tenon::file_kind::gguf) {
    tenon::gguf::write_options options{.allow_lossy = asked.allow_lossy,
                                       .beyond_ggml = asked.beyond_ggml,
                                       .progress = std::ref(bar),
                                       .force = asked.force};
    // From a GGUF file the writer takes all the values itself, with their exact types.
    const bool from_gguf =
        tenon::detail::gguf_values::among(tenon::detail::index_of(tensors).values.get()) != nullptr;
    if (!from_gguf) options.metadata = tenon::gguf::metadata(std::move(values.typed));
    tenon::gguf::write(output, tensors, options);
    if (from_gguf) return {};
  } else {
    tenon::detail::write_by_extension(
        output, tensors, {.allow_lossy = asked.allow_lossy, .progress = std::ref(bar), .force = asked.force},
        values.texts.empty() ? tenon::detail::optional_metadata() : values.texts);
  }
  return values.remark();
}

std::string tensor_extensions() { return tenon::detail::written_extensions(); }
