#pragma once

#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>

namespace tenon::detail {

struct setting;

/// What a format's writer may be given besides tensors.
struct save_extras {
  optional_metadata metadata{};
  const setting* values = nullptr;  ///< It has at least one item.
  /// The tensors have the names of this file's entries. Those that the program gives have no file as origin.
  const weight_file* like = nullptr;
};

}  // namespace tenon::detail
