#pragma once

// The three encodings in which a model's file may hold a protobuf message.

#include <tenon/json.hpp>

namespace tenon::detail {

enum class message_encoding { binary, text, json };

inline json::read_options protobuf_json(const read_options& options) {
  return {json::dialect::protobuf, options.unknown, options.limits, options.progress};
}

}  // namespace tenon::detail
