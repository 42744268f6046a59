#pragma once

#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/checksums.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/stored_file.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// An open archive, out of whose members tensors are copied. Calls may come from several threads at once.
class zip_file final : public checksum_list {
 public:
  zip_file(const stored_file& file, const limits& bounds, bool skip_checksums)
      : zip_file(file, zip_archive(file.bytes(), bounds)) {
    if (skip_checksums) archive_.forget_crcs();
  }

  [[nodiscard]] const stored_file& file() const { return file_; }
  [[nodiscard]] const zip_archive& archive() const { return archive_; }

  /// For an entry that lies `offset` bytes into `member`. Inflating a member checks its CRC, so only a stored
  /// one has a checksum here.
  [[nodiscard]] entry_origin origin_in(const zip_member& member, std::size_t offset) const {
    return {.file = &file_,
            .order = member.header_at + offset,
            .checksums = member.is_stored() && member.crc != 0 ? this : nullptr,
            .checksum = number_of(member)};
  }

  /// The member's bytes as they lie in the archive. Finding them touches no page of the mapping.
  [[nodiscard]] std::string_view packed(const zip_member& member) const {
    std::atomic<const char*>& start = starts_[number_of(member)];
    if (start == nullptr) {
      std::string header(archive_.header_of(member).size(), '\0');
      file_.copy(member.header_at, header.size(), header.data());
      start = archive_.packed(member, header).data();
    }
    return {start.load(), member.packed_size};
  }

  /// It touches no page of the mapping either.
  [[nodiscard]] zip_reader reader_of(const zip_member& member) const {
    const std::string_view bytes = packed(member);
    return {member, bytes, file_.copier_for(bytes)};
  }

  [[nodiscard]] std::string_view covered(std::size_t number) const override {
    return packed(archive_.members()[number]);
  }

  [[nodiscard]] std::uint32_t continued(std::uint32_t crc, std::string_view bytes) const override {
    return crc32_of(bytes, crc);
  }

  [[nodiscard]] std::uint32_t share(std::uint32_t crc, std::size_t after) const override {
    return crc32_share(crc, after);
  }

  void judge(std::size_t number, std::uint32_t crc) const override {
    if (crc != archive_.members()[number].crc) throw crc_failure(archive_.members()[number]);
  }

 private:
  zip_file(stored_file file, zip_archive archive)
      : checksum_list(archive.members().size()),
        file_(std::move(file)),
        archive_(std::move(archive)),
        starts_(archive_.members().size()) {}

  [[nodiscard]] std::size_t number_of(const zip_member& member) const {
    return static_cast<std::size_t>(&member - archive_.members().data());
  }

  stored_file file_;
  zip_archive archive_;
  mutable std::vector<std::atomic<const char*>> starts_;  // Null until a member has been found.
};

}  // namespace tenon::detail
