#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/base/error.hpp>

#include <boost/beast/zlib/inflate_stream.hpp>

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
  inflater(std::string_view packed, std::string subject) : subject_(std::move(subject)) {
    cursor_.next_in = packed.data();
    cursor_.avail_in = packed.size() + spare_bytes;
  }

  void read(char* to, std::size_t size) {
    if (inflate(to, size) < size) throw ends_early();
  }

  void expect_end() {
    if (char extra = 0; inflate(&extra, 1) != 0)
      throw error(errc::syntax, {subject_, " inflates to more than its stated size"});
    constexpr int unused_bits = 63;  // The other bits of `data_type` are flags.
    const auto unused_bytes = static_cast<std::size_t>(cursor_.data_type & unused_bits) / 8;
    if (!ended_ || cursor_.avail_in + unused_bytes < spare_bytes) throw ends_early();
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
    boost::beast::error_code failure;
    stream_.write(cursor_, zlib::Flush::sync, failure);
    ended_ = failure == zlib::error::end_of_stream;
    if (failure && !ended_ && failure != zlib::error::need_buffers)
      throw error(errc::syntax, {subject_, " has a damaged deflate stream: ", failure.message()});
    return size - cursor_.avail_out;
  }

  [[nodiscard]] error ends_early() const {
    return {errc::truncated, text_from({subject_, " has a deflate stream that ends early"})};
  }

  std::string subject_;
  boost::beast::zlib::inflate_stream stream_;
  boost::beast::zlib::z_params cursor_{};
  bool ended_ = false;
};

}  // namespace tenon::detail
