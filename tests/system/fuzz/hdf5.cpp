#include <tenon/config.hpp>
#include <tenon/hdf5.hpp>
#include <tenon/params/values/values.hpp>

#include <string_view>
#include <vector>

#include "target.hpp"

namespace {

void read_all(std::string_view input) {
  namespace detail = tenon::detail;
  fuzz::attempt([&] {
    // Few mutations keep a checksum right, so half of the inputs are read without the checks.
    const tenon::weight_file file =
        detail::open_hdf5(detail::stored_file::in_memory(input),
                          {.limits = fuzz::limits, .skip_checksums = input.size() % 2 == 0});
    fuzz::attempt([&] { static_cast<void>(tenon::params::values(file)); });
    for (const tenon::weight_entry& entry : file.entries()) {
      fuzz::attempt([&] { file.read(entry.name, tenon::any_tensor()); });
      fuzz::attempt([&] { file.read(entry.name, std::vector<float>(), {.allow_lossy = true}); });
    }
  });
  fuzz::attempt([&] {
    detail::open_hdf5_with_groups(detail::whole_hdf5_image(detail::stored_file::in_memory(input)),
                                  fuzz::limits);
  });
}

const fuzz::registration hdf5("hdf5", &read_all);

}  // namespace
