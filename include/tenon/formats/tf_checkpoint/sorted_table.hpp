#pragma once

// The index of a checkpoint: a sorted table of keys and values, in LevelDB's format.

#include <tenon/base/limits.hpp>
#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/tf_checkpoint/crc32c.hpp>
#include <tenon/formats/tf_checkpoint/snappy.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/params/index/options.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace tenon::detail::tf_checkpoint {

TENON_COLD inline error damaged_index(std::string_view complaint, errc code = errc::syntax) {
  return {code, text_from({"the checkpoint's index is damaged: ", complaint})};
}

class sorted_table {
 public:
  /// `file` ends with the magic number.
  sorted_table(std::string_view file, const open_options& options)
      : file_(file),
        skip_checksums_(options.skip_checksums),
        limit_(header_allowance(options.limits, file.size(), growth)) {}

  /// Gives `take` each key and value in order. They are valid only during the call.
  void for_each(const std::invocable<std::string_view, std::string_view> auto& take) {
    constexpr std::size_t footer_size = 48;
    if (file_.size() < footer_size) throw damaged_index("it is shorter than its footer", errc::truncated);
    wire::cursor footer(file_.substr(file_.size() - footer_size), file_);
    footer.varint();  // The place and size of a block that TensorFlow leaves empty.
    footer.varint();
    for_each_in_block(footer, [&](std::string_view /*separator*/, std::string_view handle) {
      wire::cursor place(handle, handle);
      for_each_in_block(place, take);
    });
  }

  /// Counts what is read or built against the limit. Keys share their starts, and blocks may be listed twice.
  void charge(std::uint64_t bytes) {
    if (bytes > limit_ - charged_)
      throw past_limit("the size of the checkpoint's index", "header_bytes", limit_);
    charged_ += bytes;
  }

 private:
  /// A tensor takes 20 bytes or more of the file, and is charged about 500.
  static constexpr std::uint64_t growth = 32;

  /// A block is followed by its kind of compression, and by a checksum of both. `buffer` may get the result.
  std::string_view block_at(wire::cursor& handle, std::string& buffer) {
    constexpr std::size_t trailer_size = 5;
    const std::uint64_t offset = handle.varint();
    const std::uint64_t size = handle.varint();
    if (offset > file_.size() - trailer_size || size > file_.size() - trailer_size - offset)
      throw damaged_index("a block passes its end");
    charge(size);
    const std::string_view whole =
        file_.substr(static_cast<std::size_t>(offset), static_cast<std::size_t>(size) + trailer_size);
    const std::string_view block = whole.substr(0, whole.size() - trailer_size);
    if (!skip_checksums_ && crc::masked(crc::crc32c_of(whole.substr(0, block.size() + 1))) !=
                                little_endian_at(whole, block.size() + 1, 4))
      throw damaged_index("a block fails its CRC check; .skip_checksums reads it anyway");
    if (whole[block.size()] == 0) return block;
    if (whole[block.size()] != 1)
      throw error(errc::unsupported, "the checkpoint's index has another compression than Snappy");
    buffer = unsnappy(block);
    charge(buffer.size());
    return buffer;
  }

  void for_each_in_block(wire::cursor& handle,
                         const std::invocable<std::string_view, std::string_view> auto& take) {
    std::string buffer;
    std::string_view block = block_at(handle, buffer);
    // It ends with a list of places for a search to start from, and their count.
    const std::uint64_t list_size =
        4 + (block.size() < 4 ? 0 : 4 * little_endian_at(block, block.size() - 4, 4));
    if (list_size > block.size()) throw damaged_index("a block is too short");
    block.remove_suffix(static_cast<std::size_t>(list_size));
    for (std::string key; !block.empty();) {
      wire::cursor sizes(block, block);
      const std::uint64_t shared = sizes.varint();
      const std::uint64_t added = sizes.varint();
      const std::uint64_t value_size = sizes.varint();
      block.remove_prefix(static_cast<std::size_t>(sizes.position() - block.data()));
      if (shared > key.size() || added > block.size() || value_size > block.size() - added)
        throw damaged_index("an entry passes the end of its block");
      charge(shared);
      key.resize(static_cast<std::size_t>(shared));
      key += block.substr(0, static_cast<std::size_t>(added));
      take(key, block.substr(static_cast<std::size_t>(added), static_cast<std::size_t>(value_size)));
      block.remove_prefix(static_cast<std::size_t>(added + value_size));
    }
  }

  std::string_view file_;
  bool skip_checksums_;
  std::uint64_t limit_;
  std::uint64_t charged_ = 0;
};

}  // namespace tenon::detail::tf_checkpoint
