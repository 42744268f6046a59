#pragma once

#include <tenon/base/memory.hpp>
#include <tenon/error.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/tensor/pieces.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

namespace tenon::detail {

/// What the system should read ahead.
enum class read_ahead : std::uint8_t {
  onward,      ///< The bytes after these are wanted too.
  these_only,  ///< The bytes around them are not.
  none,        ///< Only some long runs among them are wanted.
};

/// Positioned reads for one thread. Small reads that follow each other share one call to the system.
class file_cursor {
 public:
  /// With `direct`, reads go past the page cache where the system allows that.
  explicit file_cursor(bool direct) : wants_direct_(direct) {}

  /// The next reads lie within these bytes.
  void expect(const stored_file& file, std::size_t offset, std::size_t size, read_ahead ahead) {
    select(file);
    expected_end_ = ahead == read_ahead::none ? 0 : offset + size;
    if (source_ == nullptr || is_direct_ || size < most_ahead) return;
    if (ahead == read_ahead::these_only) source_->expect_read(offset, size);
    // Naming each range would fill Linux's cache with small pages, which are half as fast to read.
    if (ahead == read_ahead::onward && !std::exchange(in_order_, true)) source_->expect_reads_in_order();
  }

  void read(const stored_file& file, std::size_t offset, std::span<char> to) {
    select(file);
    const std::size_t end = offset + to.size();
    while (!to.empty() && (offset - window_start_ < window_.size() || fill_window(offset, to.size()))) {
      const std::size_t count = std::min(to.size(), window_.size() - (offset - window_start_));
      std::memcpy(to.data(), &window_[offset - window_start_], count);
      offset += count;
      to = to.subspan(count);
    }
    if (source_ != nullptr) {
      file.read_all(*source_, offset, to);
    } else {
      file.copy(offset, to.size(), to.data());
    }
    last_end_ = end;
  }

 private:
  static constexpr std::size_t most_ahead = std::size_t{1} << 18U;
  static constexpr std::size_t worth_a_call = 4096;

  void select(const stored_file& file) {
    if (&file == file_) return;
    file_ = &file;
    window_ = {};
    ahead_ = 0;
    in_order_ = false;
    open(wants_direct_);
  }

  void open(bool direct) {
    reopened_ = direct ? file_->reopen(true) : std::nullopt;
    is_direct_ = reopened_.has_value();
    if (!reopened_ && file_->own_descriptor() == nullptr) reopened_ = file_->reopen(false);
    source_ = reopened_ ? &*reopened_ : file_->own_descriptor();
  }

  /// False if the bytes are better read straight to where they go.
  bool fill_window(std::size_t offset, std::size_t size) {
    window_ = {};
    if (is_direct_ && fill_window_directly(offset, size)) return true;
    const bool follows = source_ != nullptr && offset - last_end_ <= worth_a_call && size <= worth_a_call;
    ahead_ = follows ? std::clamp(2 * ahead_, 2 * size, most_ahead) : 0;
    if (!follows) return false;
    const std::span<char> window(reinterpret_cast<char*>(buffer_.at_least(most_ahead)),
                                 std::min(ahead_, file_->bytes().size() - offset));
    file_->read_all(*source_, offset, window);
    window_start_ = offset;
    window_ = window;
    return true;
  }

  /// Some file systems accept the request at `open`, and refuse the read. That gives false.
  bool fill_window_directly(std::size_t offset, std::size_t size) {
    constexpr std::size_t most = piece_bytes + direct_alignment;
    const std::size_t start = offset / direct_alignment * direct_alignment;
    const std::size_t wanted = std::clamp(std::max(expected_end_, offset + size) - start, most_ahead, most);
    const std::size_t aligned = (wanted + direct_alignment - 1) / direct_alignment * direct_alignment;
    char* const bytes = reinterpret_cast<char*>(buffer_.at_least(most));  // It starts on a huge page.
    std::size_t count = 0;
    try {
      count = source_->read_some_at(start, {bytes, aligned});
    } catch (const error&) {
      open(false);
      return false;
    }
    if (count <= offset - start) throw file_->shrunk();
    window_start_ = start;
    window_ = {bytes, count};
    return true;
  }

  bool wants_direct_;
  const stored_file* file_ = nullptr;
  std::optional<descriptor> reopened_;
  const descriptor* source_ = nullptr;  // Null if only the file's bytes in memory can be had.
  bool is_direct_ = false;
  bool in_order_ = false;

  scratch_bytes buffer_;
  std::span<char> window_;  // The bytes that have been read ahead.
  std::size_t window_start_ = 0;
  std::size_t ahead_ = 0;
  std::size_t last_end_ = 0;
  std::size_t expected_end_ = 0;
};

}  // namespace tenon::detail
