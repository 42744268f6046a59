#pragma once

#include <tenon/base/error.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {

/// Bounds on what a small file can make a reader do. Every reader's options hold one, as `.limits`.
struct limits {
  /// Levels of nested messages, objects and lists.
  std::size_t depth = 100;
  /// Keys in one JSON object of a config. The largest vocabularies have some hundred thousand.
  std::size_t keys = 2'000'000;
  /// Bytes in the header or index of a parameter file, and in what a reader builds from one.
  std::uint64_t header_bytes = 100'000'000;
  /// Bytes by which data may expand beyond its size in the file: by repeating a value, by sparse or
  /// overlapping tensors, or by extreme compression.
  std::uint64_t constant_bytes = std::uint64_t{1} << 31U;
};

namespace detail {

/// The error for `what` exceeding `limits.NAME`, whose value is `limit`.
TENON_COLD inline error past_limit(std::string_view what, std::string_view name, std::uint64_t limit) {
  return {errc::limit,
          text_from({what, " is past the limit of ", limit, "; raise limits.", name, " to allow it"})};
}

/// An overload, because a default `location` would be made and destroyed by each caller.
TENON_COLD inline error past_limit(std::string_view what, std::string_view name, std::uint64_t limit,
                                   location where) {
  return {errc::limit, past_limit(what, name, limit).message(), std::move(where)};
}

}  // namespace detail
}  // namespace tenon
