#include <tenon/formats/tf_checkpoint/location.hpp>
#include <tenon/formats/tf_checkpoint/read.hpp>

#include <cstddef>
#include <string>
#include <string_view>

#include "target.hpp"

namespace {

namespace detail = tenon::detail;

bool write_shards() {
  for (const std::size_t count : {1U, 3U}) {
    for (std::size_t i = 0; i < count; ++i)
      fuzz::as_file(std::string(8192, 'x'), detail::tf_checkpoint::shard_name("input", i, count).c_str());
  }
  return true;
}

void read_checkpoint(std::string_view input) {
  [[maybe_unused]] static const bool has_shards = write_shards();
  static_cast<void>(detail::tf_checkpoint::latest_prefix_in(input));
  for (const bool skip_checksums : {false, true}) {
    fuzz::attempt([&] {
      const tenon::weight_file file =
          detail::open_tf_checkpoint(detail::stored_file::read_from("input.index", input),
                                     {.limits = fuzz::limits, .skip_checksums = skip_checksums});
      for (const tenon::weight_entry& entry : file.entries())
        fuzz::attempt([&] { file.read(entry.name, tenon::any_tensor()); });
    });
  }
}

const fuzz::registration checkpoint("tf_checkpoint", &read_checkpoint);

}  // namespace
