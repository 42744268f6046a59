#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/formats/quantized/grouper.hpp>
#include <tenon/formats/quantized/settings.hpp>
#include <tenon/formats/quantized/weights.hpp>
#include <tenon/params/index/plain_model.hpp>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <string>
#include <system_error>
#include <utility>

namespace tenon::detail {
namespace quantized {

/// Every quantized model has such an entry, and few others do.
inline bool suggests_codes(const weight_entry& entry) {
  return may_be_codes(entry.dtype) && (entry.shape.size() >= 2 || !is_numeric(entry.dtype) ||
                                       entry.name.find(".quant_state.") != std::string::npos);
}

inline settings settings_beside(const stored_file& source, const limits& bounds) {
  settings found;
  for (const config_file& row : config_files) {
    if (!source.has_folder() || !found.method.empty() || !found.refusal.empty()) break;
    const std::string name(row.name);
    std::error_code unknown;
    if (!std::filesystem::exists(neighbour_path(path_from(source.name()), name), unknown)) continue;
    try {
      const stored_file file = source.open_neighbour(name, 0);
      check_header_size("the config's size", file.bytes().size(), 0, bounds);
      std::string text(file.bytes().size(), '\0');
      file.copy(0, text.size(), text.data());
      found = settings_in(text, row, bounds);
    } catch (const error& failure) {
      found.refusal = relocated(failure, {.file = name}).what();
    }
  }
  return found;
}

}  // namespace quantized

TENON_DECL weight_file with_quantized_weights(weight_file file, const stored_file& source,
                                              const limits& bounds) {
  if (std::none_of(file.entries().begin(), file.entries().end(), &quantized::suggests_codes)) return file;
  weight_file_access::unshared_index(file).plain = std::make_shared<plain_model>(
      [stated = quantized::settings_beside(source, bounds)](const weight_file& opened) {
        return quantized::grouper(opened, stated).run();
      });
  return file;
}

}  // namespace tenon::detail
