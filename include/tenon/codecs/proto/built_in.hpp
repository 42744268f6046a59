#pragma once

// The files of google/protobuf/ that schemas often import. They come with protoc, which a user may not have.

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::proto {

/// The empty ones are imported for the sake of options, which are passed over.
inline constexpr std::array<std::pair<std::string_view, std::string_view>, 11> built_in_files{{
    {"any", "message Any { string type_url = 1; bytes value = 2; }"},
    {"duration", "message Duration { int64 seconds = 1; int32 nanos = 2; }"},
    {"timestamp", "message Timestamp { int64 seconds = 1; int32 nanos = 2; }"},
    {"empty", "message Empty {}"},
    {"field_mask", "message FieldMask { repeated string paths = 1; }"},
    {"struct", R"(
        enum NullValue { NULL_VALUE = 0; }
        message Struct { map<string, Value> fields = 1; }
        message ListValue { repeated Value values = 1; }
        message Value {
          oneof kind {
            NullValue null_value = 1; double number_value = 2; string string_value = 3;
            bool bool_value = 4; Struct struct_value = 5; ListValue list_value = 6;
          }
        })"},
    {"wrappers", R"(
        message DoubleValue { double value = 1; } message FloatValue { float value = 1; }
        message Int64Value { int64 value = 1; }   message UInt64Value { uint64 value = 1; }
        message Int32Value { int32 value = 1; }   message UInt32Value { uint32 value = 1; }
        message StringValue { string value = 1; } message BytesValue { bytes value = 1; }
        message BoolValue { bool value = 1; })"},
    {"descriptor", ""},
    {"cpp_features", ""},
    {"java_features", ""},
    {"go_features", ""},
}};

inline std::optional<std::string> built_in_text(std::string_view import_name) {
  for (const auto& file : built_in_files) {
    if (import_name == "google/protobuf/" + std::string(file.first) + ".proto")
      return "syntax = \"proto3\"; package google.protobuf; " + std::string(file.second);
  }
  return std::nullopt;
}

}  // namespace tenon::detail::proto
