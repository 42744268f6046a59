#include <tenon/load.hpp>
#include <tenon/safetensors.hpp>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "target.hpp"

namespace {

/// The input is a safetensors file that has its config in its metadata.
void decode_all(std::string_view input) {
  const std::filesystem::path path = fuzz::as_file(input, "model.safetensors");
  fuzz::attempt([&] {
    fuzz::as_file(tenon::safetensors::open(path).metadata()["config"], "config.json");
    const tenon::weight_file file = tenon::safetensors::open(path);
    for (const tenon::weight_entry& entry : file.dequantized().entries()) {
      fuzz::attempt([&] { file.read(entry.name, std::vector<float>(), {.allow_lossy = true}); });
      fuzz::attempt([&] {
        const tenon::stored_view view = file.dequantized().stored(entry.name);
        if (view.shape.empty()) return;
        tenon::copy(view.slice(0, view.shape[0] / 3, view.shape[0] / 2),
                    tenon::tensor<float>({0}, tenon::memory_order::column_major), {.allow_lossy = true});
      });
    }
    tenon::params::load(file, std::map<std::string, tenon::any_tensor>());
  });
}

const fuzz::registration quantized("quantized", &decode_all);

}  // namespace
