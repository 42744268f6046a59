#pragma once

#include <string>
#include <vector>

namespace testing {

/// The digest of each of `contents`, in hexadecimal, from the system's own tool or library.
std::vector<std::string> sha256_of(const std::vector<std::string>& contents);

}  // namespace testing
