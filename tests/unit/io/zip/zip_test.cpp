// fixtures/mixed.zip was written by Python's zipfile.

#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/crc32.hpp>
#include <tenon/io/zip/crc32_plain.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/io/zip/writer.hpp>

#include <cstdint>
#include <random>
#include <string>
#include <string_view>

#include "support/testing.hpp"

namespace {

using namespace tenon::detail;
using tenon::errc;
using testing::contains;

std::string mixed() { return testing::read_file(testing::source("tests/unit/io/zip/fixtures/mixed.zip")); }

std::string counting() {
  std::string text;
  for (int i = 0; i < 100'000; ++i) text += std::to_string(i % 1000) + ',';
  return text;
}

std::string contents_of(std::string_view bytes, std::string_view name, const tenon::limits& bounds = {}) {
  const zip_archive archive(bytes, bounds);
  const zip_member* member = archive.find(name);
  if (member == nullptr) throw tenon::error(errc::missing, "no such member");
  std::string buffer;
  return std::string(zip_contents(archive, *member, buffer));
}

/// The fixture, with `change` added to the byte at `offset` in the directory's entry for `name`.
std::string with_entry_changed(std::string_view name, std::size_t offset, int change) {
  std::string bytes = mixed();
  char& byte = bytes[bytes.rfind(name) - 46 + offset];
  byte = static_cast<char>(byte + change);
  return bytes;
}

/// An archive of one member, "a", whose directory has a zip64 field with these numbers.
std::string zip64_archive(std::uint64_t size, std::uint64_t header_at) {
  std::string bytes = "PK\3\4" + std::string(22, '\0');
  append_little_endian(bytes, 1, 4);
  bytes += "atextPK\1\2" + std::string(16, '\0') + std::string(8, '\xFF');
  append_little_endian(bytes, 1, 2);
  append_little_endian(bytes, 28, 12);
  bytes += std::string(4, '\xFF') + 'a';
  append_little_endian(bytes, zip::zip64_extra, 2);
  append_little_endian(bytes, 24, 2);
  for (const std::uint64_t number : {size, size, header_at}) append_little_endian(bytes, number, 8);
  bytes += "PK\5\6" + std::string(8, '\0');
  append_little_endian(bytes, 75, 4);
  append_little_endian(bytes, 35, 6);
  return bytes;
}

TEST_CASE("a size or an offset past 32 bits is not cut down to one that fits") {
  CHECK(contents_of(zip64_archive(4, 0), "a") == "text");
  for (const std::string& bytes : {zip64_archive(0x1'0000'0004, 0), zip64_archive(4, 0x1'0000'0000)})
    CHECK(contains(testing::message_of([&] { return contents_of(bytes, "a"); }), "past the end"));
}

TEST_CASE("CRC-32 gives the standard's check value, in one piece or two") {
  CHECK(crc32_of("123456789") == 0xCBF4'3926);
  CHECK(crc32_of("6789", crc32_of("12345")) == 0xCBF4'3926);
  CHECK(crc32_of("") == 0);
}

TEST_CASE("the shares of a text's pieces add up to its CRC-32") {
  const std::string_view text = "123456789";
  CHECK((crc32_share(crc32_of(text.substr(0, 2)), 7) ^ crc32_share(crc32_of(text.substr(2, 4)), 3) ^
         crc32_share(crc32_of(text.substr(6)), 0)) == 0xCBF43926);
}

TEST_CASE("the fastest CRC-32 equals the plain one at every length and alignment") {
  std::mt19937 random(1);
  std::string noise(700, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  for (std::size_t length = 0; length < 600; ++length) {
    const std::string_view bytes = std::string_view(noise).substr(length % 17, length);
    const auto before = static_cast<std::uint32_t>(random());
    REQUIRE(crc32_of(bytes, before) == ~crc::advance_plain(~before, bytes));
  }
}

TEST_CASE("stored members are given in place, and deflated ones inflated") {
  const std::string bytes = mixed();
  const zip_archive archive(bytes, {});
  REQUIRE(archive.members().size() == 4);
  std::string buffer;
  CHECK(zip_contents(archive, archive.members()[0], buffer).data() == &bytes[bytes.find("as it is")]);
  CHECK(contents_of(bytes, "folder/counting.txt") == counting());
  CHECK(contents_of(bytes, "nothing").empty());
  CHECK(archive.find("counting.txt") == nullptr);
  CHECK(contains(testing::message_of([&] { return contents_of(bytes, "bzip2.txt"); }), "12 (bzip2)"));
}

TEST_CASE("a member may be read in pieces of any size") {
  const std::string bytes = mixed();
  const zip_archive archive(bytes, {});
  const std::string expected = counting();
  zip_reader reader(archive, archive.members()[1]);
  std::string read(expected.size(), '\0');
  std::size_t done = 0;
  for (std::size_t piece = 0; done + piece < read.size(); done += piece, piece = 2 * piece + 1)
    reader.read(&read[done], piece);
  CHECK(read.substr(0, done) == expected.substr(0, done));
  CHECK_NOTHROW(reader.finish());
  CHECK(testing::error_of([&] { reader.read(read.data(), 1); }).code() == errc::truncated);
}

TEST_CASE("a directory that disagrees with a member is an error that says how") {
  const auto complaint = [](std::string_view name, std::size_t offset, int change) {
    return testing::message_of([&] { return contents_of(with_entry_changed(name, offset, change), name); });
  };
  CHECK(contains(complaint("plain.txt", 8, 1), "encrypted"));
  CHECK(contains(complaint("plain.txt", 16, 1), "CRC"));
  CHECK(contains(complaint("plain.txt", 24, 1), "two different sizes"));
  CHECK(contains(complaint("plain.txt", 42, 1), "is not where"));
  CHECK(contains(complaint("plain.txt", 45, 1), "past the end"));
  CHECK(contains(complaint("folder/counting.txt", 16, 1), "CRC"));
  CHECK(contains(complaint("folder/counting.txt", 20, -1), "ends early"));
  CHECK(contains(complaint("folder/counting.txt", 24, 1), "ends early"));
  CHECK(contains(complaint("folder/counting.txt", 24, -1), "more than its stated size"));
  CHECK(contains(complaint("folder/counting.txt", 27, 1), "claims more bytes"));
}

TEST_CASE("a deflate bomb meets the limit before anything is inflated") {
  const auto failure = testing::error_of([] { return zip_archive(mixed(), {.constant_bytes = 1000}); });
  CHECK(failure.code() == errc::limit);
  CHECK(contains(failure.what(), "limits.constant_bytes"));
}

TEST_CASE("an archive that is cut is truncated, and is still known by its first member") {
  const std::string bytes = mixed();
  const std::string half = bytes.substr(0, bytes.size() / 2);
  CHECK(testing::error_of([&] { return zip_archive(half, {}); }).code() == errc::truncated);
  CHECK(zip_has_member(half, [](std::string_view name) { return name == "plain.txt"; }));
  CHECK_FALSE(zip_has_member(half, [](std::string_view name) { return name == "nothing"; }));
  CHECK(zip_has_member(bytes, [](std::string_view name) { return name == "nothing"; }));
}

TEST_CASE("written members are aligned on request, and may be more than a plain directory counts") {
  const testing::scratch_folder folder;
  zip_writer writer(folder / "many.zip", 64);
  constexpr std::size_t count = 0x1'0001;
  for (std::size_t i = 0; i < count; ++i) {
    const std::string name = std::to_string(i);
    writer.add(name, [&](const zip_writer::sink& put) {
      put("number ");
      put(name);
    });
  }
  writer.commit();
  const std::string bytes = testing::read_file(folder / "many.zip");
  CHECK(bytes.substr(bytes.size() - 98, 4) == "PK\6\6");
  const zip_archive archive(bytes, {});
  REQUIRE(archive.members().size() == count);
  for (std::size_t i = 1; i < count; i *= 4) {
    std::string buffer;
    const std::string_view contents = zip_contents(archive, archive.members()[i], buffer);
    CHECK(contents == "number " + std::to_string(i));
    CHECK((contents.data() - bytes.data()) % 64 == 0);
  }
}

}  // namespace
