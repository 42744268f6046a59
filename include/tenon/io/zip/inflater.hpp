#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>
#include <tenon/io/byte_window.hpp>

#include <boost/beast/zlib/inflate_stream.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

/// Inflates one deflate stream.
class inflater {
 public:
  /// Beast reads a few bytes past the end of `packed`. The caller must own them, as it does a zip archive's
  /// directory or zlib's checksum. `subject` names the stream in errors.
  inflater(std::string_view packed, std::string subject, byte_copier copy = {})
      : subject_(std::move(subject)), input_({packed.data(), packed.size() + spare_bytes}, std::move(copy)) {
    fetch_input();
  }

  void read(char* to, std::size_t size) {
    if (inflate(to, size) < size) throw ends_early();
  }

  void expect_end() {
    if (char extra = 0; inflate(&extra, 1) != 0)
      throw error(errc::syntax, {subject_, " inflates to more than its stated size"});
    constexpr int unused_bits = 63;  // The other bits of `data_type` are flags.
    const auto unused_bytes = static_cast<std::size_t>(cursor_.data_type & unused_bits) / 8;
    if (!ended_ || unfetched() + cursor_.avail_in + unused_bytes < spare_bytes) throw ends_early();
  }

 private:
  /// Beast looks this far past a code before it decodes it, even past the last one.
  static constexpr std::size_t spare_bytes = 2;

  /// Gives the count of bytes, which falls short only at the end of the stream or of the input.
  /// Beast decodes a tenth faster when its loop is inlined here.
  TENON_FLATTEN std::size_t inflate(char* to, std::size_t size) {
    namespace zlib = boost::beast::zlib;
    if (ended_) return 0;
    cursor_.next_out = to;
    cursor_.avail_out = size;
    for (;; fetch_input()) {
      boost::beast::error_code failure;
      stream_.write(cursor_, zlib::Flush::sync, failure);
      ended_ = failure == zlib::error::end_of_stream;
      if (failure && !ended_ && failure != zlib::error::need_buffers)
        throw error(errc::syntax, {subject_, " has a damaged deflate stream: ", failure.message()});
      if (ended_ || cursor_.avail_out == 0 || unfetched() == 0) return size - cursor_.avail_out;
    }
  }

  [[nodiscard]] std::size_t unfetched() const { return input_.rest().size() - fetched_; }

  /// Beast may step back over the bytes whose bits it holds, so those stay before the new ones.
  void fetch_input() {
    constexpr std::size_t most_held = 8;
    const std::size_t used = fetched_ - cursor_.avail_in;
    const std::size_t kept = std::min(used, most_held);
    input_.skip(used - kept);
    const std::string_view bytes = input_.ahead(kept + cursor_.avail_in + 1);
    fetched_ = bytes.size();
    cursor_.next_in = bytes.data() + kept;
    cursor_.avail_in = bytes.size() - kept;
  }

  [[nodiscard]] error ends_early() const {
    return {errc::truncated, text_from({subject_, " has a deflate stream that ends early"})};
  }

  std::string subject_;
  byte_window input_;
  std::size_t fetched_ = 0;  // Of the bytes that `input_` has left.
  boost::beast::zlib::inflate_stream stream_;
  boost::beast::zlib::z_params cursor_{};
  bool ended_ = false;
};

}  // namespace tenon::detail
