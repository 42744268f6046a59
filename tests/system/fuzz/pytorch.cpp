#include <tenon/formats/pickle/read.hpp>
#include <tenon/npz.hpp>
#include <tenon/pytorch.hpp>

#include <string_view>
#include <vector>

#include "target.hpp"

namespace {

using opener = tenon::weight_file (*)(const tenon::detail::stored_file&, const tenon::open_options&);

void read_all(std::string_view input, opener open) {
  // The default lets a pickle make more objects than a run may hold.
  constexpr tenon::limits limits{.header_bytes = 1U << 20U, .constant_bytes = fuzz::limits.constant_bytes};
  fuzz::attempt([&] {
    // Few mutations keep a CRC right, so half of the inputs are read without the checks.
    const tenon::weight_file file = open(tenon::detail::stored_file::in_memory(input),
                                         {.limits = limits, .skip_checksums = input.size() % 2 == 0});
    for (const tenon::weight_entry& entry : file.entries()) {
      fuzz::attempt([&] { file.read(entry.name, tenon::any_tensor()); });
      fuzz::attempt([&] { file.read(entry.name, std::vector<float>(), {.allow_lossy = true}); });
      fuzz::attempt([&] { return file.stored(entry.name); });
    }
  });
}

const fuzz::registration npz("npz",
                             [](std::string_view input) { read_all(input, &tenon::detail::open_npz); });
const fuzz::registration pytorch("pytorch", [](std::string_view input) {
  read_all(input, &tenon::detail::open_pytorch);
});
const fuzz::registration pt2("pt2", [](std::string_view input) {
  read_all(input, &tenon::detail::open_pytorch_export);
});
const fuzz::registration pickle("pickle",
                                [](std::string_view input) { read_all(input, &tenon::detail::open_pickle); });

}  // namespace
