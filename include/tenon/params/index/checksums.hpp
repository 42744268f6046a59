#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The CRCs that a file has for ranges of its bytes. The reader takes them while it copies, and each is
/// verified once. Calls may come from several threads at once.
class checksum_list {
 public:
  explicit checksum_list(std::size_t count) : sound_(count) {}
  virtual ~checksum_list() = default;

  /// The bytes that a checksum covers. They are among those of the file.
  [[nodiscard]] virtual std::string_view covered(std::size_t number) const = 0;

  /// `crc`, continued over `bytes`. A CRC starts at 0.
  [[nodiscard]] virtual std::uint32_t continued(std::uint32_t crc, std::string_view bytes) const = 0;

  /// What a piece with the CRC `crc` adds, by XOR, to that of a whole in which `after` bytes follow it.
  [[nodiscard]] virtual std::uint32_t share(std::uint32_t crc, std::size_t after) const = 0;

  /// Throws unless `crc` is what the file says of those bytes.
  virtual void judge(std::size_t number, std::uint32_t crc) const = 0;

  [[nodiscard]] bool is_sound(std::size_t number) const { return sound_[number]; }
  void mark_sound(std::size_t number) const { sound_[number] = true; }

 private:
  mutable std::vector<std::atomic<bool>> sound_;
};

}  // namespace tenon::detail
