#pragma once

#include <string_view>

namespace tenon::detail {

/// A list in the outermost object that another reader will take from the text. The parser checks its syntax,
/// and puts an empty list in its place.
struct unparsed_list {
  std::string_view key;
  std::string_view text{};  ///< Stays empty if there is no list under the key.
};

}  // namespace tenon::detail
