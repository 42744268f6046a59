#pragma once

#include <cstddef>
#include <iterator>
#include <string_view>
#include <type_traits>

namespace tenon::detail {

/// Contiguous `char`, `unsigned char` or `std::byte`.
template <class Bytes>
concept byte_buffer = requires(const Bytes& bytes) {
  std::size(bytes);
  requires sizeof(*std::data(bytes)) == 1;
};

/// A parameter that takes a file's contents from the caller, who keeps them while the result lives.
class borrowed_bytes {
 public:
  template <byte_buffer Bytes>
  borrowed_bytes(const Bytes& bytes) : borrowed_bytes(std::data(bytes), std::size(bytes)) {}

  /// A temporary string or vector would be gone before its tensors are read.
  template <byte_buffer Bytes>
    requires(!std::is_trivially_destructible_v<Bytes>)
  borrowed_bytes(const Bytes&& bytes) = delete;

  template <class Byte>
    requires(sizeof(Byte) == 1)
  borrowed_bytes(const Byte* first, std::size_t size) : chars_(reinterpret_cast<const char*>(first), size) {}

  [[nodiscard]] std::string_view chars() const { return chars_; }

 private:
  std::string_view chars_;
};

}  // namespace tenon::detail
