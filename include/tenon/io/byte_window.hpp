#pragma once

// Lets a decoder go through bytes of a mapped file without touching the mapping, which would raise a signal
// if the file had been cut short.

#include <tenon/base/memory.hpp>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Copies bytes that may not be touched, or throws. An empty one says that they can be read where they are.
using byte_copier = std::function<void(std::string_view from, char* to)>;

/// Shows a range of bytes from start to end, a piece at a time. A piece is valid until the next is asked for.
class byte_window {
 public:
  explicit byte_window(std::string_view bytes, byte_copier copy = {})
      : rest_(bytes), copy_(std::move(copy)), held_(copy_ ? std::string_view() : bytes) {}

  /// Where the bytes that are left lie. They may not be touched there.
  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// The next bytes: at least `least`, or all that are left.
  [[nodiscard]] std::string_view ahead(std::size_t least = 1) {
    if (held_.size() < least && held_.size() < rest_.size()) fetch(least);
    return held_;
  }

  /// `count` is no more than is left.
  void skip(std::size_t count) {
    rest_.remove_prefix(count);
    held_.remove_prefix(std::min(count, held_.size()));
  }

  /// Gives the next `count` bytes, or all that are left, and moves past them.
  [[nodiscard]] std::string_view take(std::size_t count = cached_bytes) {
    const std::string_view piece = ahead(count).substr(0, count);
    skip(piece.size());
    return piece;
  }

 private:
  void fetch(std::size_t least) {
    const std::string_view piece = rest_.substr(0, std::max(least, step_));
    char* const copy = reinterpret_cast<char*>(buffer_.at_least(piece.size()));
    copy_(piece, copy);
    held_ = {copy, piece.size()};
    step_ = std::min(4 * step_, cached_bytes);
  }

  std::string_view rest_;
  byte_copier copy_;
  std::string_view held_;  // The start of `rest_`, where it can be read.
  scratch_bytes buffer_;
  std::size_t step_ = 4096;  // It starts small, since a decoder may want only a few bytes.
};

}  // namespace tenon::detail
