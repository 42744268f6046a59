#pragma once

#include <tenon/formats/onnx/elements.hpp>
#include <tenon/formats/onnx/locator.hpp>
#include <tenon/formats/onnx/record.hpp>
#include <tenon/formats/onnx/store.hpp>
#include <tenon/formats/onnx/tensors.hpp>
#include <tenon/formats/wrong_format.hpp>

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

TENON_DECL weight_file open_onnx_initializers(const stored_file& file, const limits& bounds) {
  if (!is_binary_onnx(file.bytes()) && !looks_binary(file.bytes())) {
    throw error(errc::wrong_format,
                "this is not a binary ONNX model; tenon::onnx::open also reads text and JSON",
                {.file = file.name()});
  }
  return with_newest(file,
                     [&](const stored_file& newest) { return onnx_tensors(newest, bounds).initializers(); });
}

TENON_DECL void require_onnx_model(std::int64_t ir_version, bool has_graph, bool has_imports) {
  if (!has_graph) throw error(errc::missing, "there is no graph: the file is cut short, or is no ONNX model");
  if (ir_version >= 3 && !has_imports) {
    throw error(errc::missing, {"there is no opset_import, which IR version ", ir_version,
                                " requires; the file may be cut short"});
  }
}

TENON_DECL void require_onnx_model(std::string_view bytes) {
  constexpr std::uint32_t ir_version_field = 1;
  constexpr std::uint32_t opset_import_field = 8;
  reject_foreign_file(bytes, {}, file_kind::onnx);
  std::int64_t ir_version = 0;
  bool has_graph = false;
  bool has_imports = false;
  for (wire::cursor from(bytes, bytes); !from.done();) {
    const wire::tag field = from.next_tag();
    has_graph = has_graph || field.number == onnx_graph_field;
    has_imports = has_imports || field.number == opset_import_field;
    if (field.number == ir_version_field) {
      ir_version = from.integer(field);
    } else {
      from.skip(field, onnx_group_depth);
    }
  }
  require_onnx_model(ir_version, has_graph, has_imports);
}

TENON_DECL onnx_tensors::onnx_tensors(stored_file model, const limits& bounds)
    : locator_(std::make_shared<onnx_locator>(std::move(model), bounds)) {}

TENON_DECL std::string_view onnx_tensors::bytes() const { return locator_->whole(); }

TENON_DECL const std::string& onnx_tensors::name() const { return locator_->name(); }

TENON_DECL stored_view onnx_tensors::dense(std::span<const std::string_view> parts) {
  const onnx_dense tensor = locator_->locate(onnx_record(parts, locator_->whole()), parts);
  if (tensor.file != nullptr) {
    stored_view view = tensor.in_place();
    view.owner = locator_;
    return view;
  }
  const auto decoded = std::make_shared<const onnx_elements>(decode_onnx(tensor, locator_->model()));
  return keeping(decoded, decoded->source());
}

TENON_DECL std::string_view onnx_tensors::dense_name(std::string_view message) const {
  return onnx_record({&message, 1}, locator_->whole()).name;
}

TENON_DECL stored_view onnx_tensors::sparse(std::span<const std::string_view> parts) {
  const onnx_sparse tensor = locator_->locate(onnx_sparse_record(parts, locator_->whole()));
  const auto decoded = std::make_shared<const onnx_elements>(decode_onnx(tensor, locator_->model()));
  return keeping(decoded, decoded->source());
}

TENON_DECL std::string_view onnx_tensors::sparse_name(std::string_view message) const {
  return onnx_sparse_record({&message, 1}, locator_->whole()).values.name;
}

TENON_DECL weight_file onnx_tensors::initializers() const {
  constexpr std::uint32_t metadata_field = 14;
  weight_index index{.file = name()};
  located_in({.file = name()}, [&] {
    const std::string_view& whole = locator_->whole();
    require_onnx_model(whole);
    index.store = std::make_shared<onnx_store>(locator_, index);
    for (const std::string_view message : onnx_values_of(metadata_field, {&whole, 1}, whole)) {
      const onnx_pair pair = scan_onnx_pair(message, whole);
      index.metadata[std::string(pair.key)] = pair.value;
    }
  });
  return file_of(std::move(index));
}

}  // namespace tenon::detail
