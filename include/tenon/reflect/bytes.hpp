#pragma once

#include <string>
#include <utility>

namespace tenon {

/// A string that is not text: protobuf's `bytes`, which its JSON writes as base64.
struct bytes : std::string {
  using std::string::string;
  bytes() = default;
  bytes(std::string content) : std::string(std::move(content)) {}
};

}  // namespace tenon
