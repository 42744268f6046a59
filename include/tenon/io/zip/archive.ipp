#pragma once

#include <tenon/base/error.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/records.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace tenon::detail {

TENON_DECL error zip_failure(errc code, const zip_member& member, std::string_view complaint) {
  return {code, text_from({"the member ", quote(member.name), " ", complaint})};
}

/// Checks the sizes that a directory claims against the bytes that come before it.
class zip_size_check {
 public:
  zip_size_check(std::size_t present, const limits& bounds)
      : present_(present), unclaimed_(present), most_growth_(bounds.constant_bytes) {}

  void add(const zip_member& member) {
    if (member.header_at > present_ || member.packed_size > present_ - member.header_at)
      throw zip_failure(errc::syntax, member, "lies past the end of the archive's data");
    if (member.packed_size > unclaimed_) throw zip_failure(errc::syntax, member, "overlaps another");
    unclaimed_ -= member.packed_size;
    if (member.is_stored() && member.size != member.packed_size)
      throw zip_failure(errc::syntax, member, "is not compressed, yet has two different sizes");
    if (member.method == zip::deflated) add_growth(member);
  }

 private:
  void add_growth(const zip_member& member) {
    if (member.size / greatest_deflate_ratio > member.packed_size)
      throw zip_failure(errc::syntax, member, "claims more bytes than its deflated ones can give");
    if (member.size > PTRDIFF_MAX)
      throw zip_failure(errc::limit, member, "is too large for a 32-bit program");
    const std::uint64_t ordinary = ordinary_deflate_ratio * std::uint64_t{member.packed_size};
    if (member.size > ordinary) growth_ += member.size - ordinary;
    if (growth_ > most_growth_)
      throw past_limit("the growth of the deflated members", "constant_bytes", most_growth_);
  }

  std::size_t present_;
  std::size_t unclaimed_;
  std::uint64_t most_growth_;
  std::uint64_t growth_ = 0;
};

TENON_DECL zip_archive::zip_archive(std::string_view bytes, const limits& bounds) {
  auto directory = zip::find_directory(bytes);
  if (!directory) {
    if (!starts_like_zip(bytes)) throw error(errc::wrong_format, "this is not a zip archive");
    throw error(errc::truncated,
                "the file is truncated, as by a download that stopped: it lacks the directory that ends a "
                "zip archive");
  }
  check_header_size("the size of the archive's directory", directory->size(), bytes.size(), bounds);
  before_directory_ = bytes.substr(0, static_cast<std::size_t>(directory->data() - bytes.data()));
  directory_ = std::make_shared<const std::string>(*directory);
  directory = *directory_;
  names_.reserve(directory->size() / zip::directory_entry.size);
  zip_size_check sizes(before_directory_.size(), bounds);
  while (!directory->empty()) {
    const auto member = zip::next_entry(*directory);
    if (!member) throw error(errc::syntax, "the directory of the zip archive is damaged");
    sizes.add(*member);
    if (names_.is_repeat(member->name, name_getter(members_)))
      throw zip_failure(errc::duplicate, *member, "is in the archive twice");
    members_.push_back(*member);
  }
}

TENON_DECL const zip_member* zip_archive::find(std::string_view name) const {
  const std::size_t found = names_.find(name, name_getter(members_));
  return found == name_table::absent ? nullptr : &members_[found];
}

TENON_DECL std::string zip_obstacle(const zip_member& member) {
  if (member.encrypted) return "is encrypted";
  if (member.method == zip::stored || member.method == zip::deflated) return {};
  const char* const name = member.method == 9    ? " (Deflate64)"
                           : member.method == 12 ? " (bzip2)"
                           : member.method == 14 ? " (LZMA)"
                           : member.method == 93 ? " (Zstandard)"
                                                 : "";
  return text_from({"is compressed by method ", member.method, name, "; only deflate is supported"});
}

TENON_DECL std::string_view zip_archive::packed(const zip_member& member, std::string_view header) const {
  if (const std::string obstacle = zip_obstacle(member); !obstacle.empty())
    throw zip_failure(errc::unsupported, member, obstacle);
  const std::string_view bytes = before_directory_;
  if (!zip::local_header.is_at(header, 0) || zip::local_name(header, 0) != member.name) {
    throw zip_failure(errc::syntax, member, "is not where the archive's directory puts it");
  }
  // The extra field here need not be as long as the one in the directory.
  const std::size_t data_at =
      member.header_at + zip::local_header.size + member.name.size() + size_at(header, 28, 2);
  if (data_at > bytes.size() || member.packed_size > bytes.size() - data_at)
    throw zip_failure(errc::syntax, member, "lies past the end of the archive's data");
  return bytes.substr(data_at, member.packed_size);
}

}  // namespace tenon::detail
