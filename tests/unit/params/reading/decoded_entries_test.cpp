// Entries that a store must decode. Each file here is large enough to be mapped, and to need several pieces.

#include <tenon/base/varint.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/records.hpp>
#include <tenon/params.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>

#include "unit/params/weights/support.hpp"

using namespace testing;

namespace decoded_entries_test {

constexpr std::size_t count = 50'000;

std::string bytes_of(const tenon::tensor<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

std::string varint(std::uint64_t value) {
  std::string bytes(tenon::detail::longest_varint, '\0');
  return {bytes.data(), tenon::detail::put_varint(bytes.data(), value)};
}

std::string message(unsigned field, const std::string& bytes) {
  return varint(field * 8 + 2) + varint(bytes.size()) + bytes;
}

std::string onnx_with(unsigned data_type, const std::string& list) {
  const std::string tensor = '\x08' + varint(count) + '\x10' + varint(data_type) + message(8, "w") + list;
  return "\x08\x08" + message(7, message(5, tensor)) + message(8, "\x10\x11");
}

std::string onnx_integers(bool packed) {
  std::string list;
  for (std::size_t i = 0; i < count; ++i) list += (packed ? "" : "\x28") + varint(i);
  return onnx_with(6, packed ? message(5, list) : list);
}

std::string onnx_floats_in_two_runs() {
  const std::string bytes = bytes_of(counting({count}));
  return onnx_with(1,
                   message(4, bytes.substr(0, 40)) + message(12, "between") + message(4, bytes.substr(40)));
}

/// The numbers differ in width, so pieces end inside them.
std::string dynet_text() {
  std::string line;
  for (std::size_t i = 0; i < count; ++i) line += std::to_string(i) + (i % 7 == 0 ? "  " : " ");
  return "#Parameter# w {50000} " + std::to_string(line.size() + 1) + " ZERO_GRAD\n" + line + '\n';
}

/// Protocol 2 spells the bytes as UTF-8.
std::string pickle_text() {
  using namespace std::string_literals;
  std::string text;
  for (const char each : bytes_of(counting({count}))) {
    const unsigned byte = static_cast<unsigned char>(each);
    if (byte >= 0x80) text += static_cast<char>(0xC0U | byte >> 6U);
    text += static_cast<char>(byte & (byte >= 0x80 ? 0xBFU : 0x7FU));
  }
  std::string bytes =
      "\x80\2}X\1\0\0\0wcnumpy.core.multiarray\n_reconstruct\ncnumpy\nndarray\nK\0\x85U\1b\x87R("
      "K\1M\x50\xC3\x85"
      "cnumpy\ndtype\nU\2f4\x85R\x89"
      "c_codecs\nencode\nX"s;
  tenon::detail::append_little_endian(bytes, text.size(), 4);
  return bytes + text + "U\6latin1\x86Rtbs.";
}

/// A deflate stream of one block, with the fixed codes for single bytes.
std::string deflated(std::string_view bytes) {
  std::string stream;
  std::size_t bits = 0;
  const auto put = [&](unsigned code, unsigned width) {
    for (; width-- > 0; ++bits) {
      if (bits % 8 == 0) stream += '\0';
      stream.back() =
          static_cast<char>(static_cast<unsigned char>(stream.back()) | (code >> width & 1U) << bits % 8);
    }
  };
  put(0b110, 3);
  for (const char each : bytes) {
    const unsigned byte = static_cast<unsigned char>(each);
    byte < 144 ? put(0x30 + byte, 8) : put(0x100 + byte, 9);
  }
  put(0, 7);
  return stream;
}

/// What tenon writes as `name`, with each member deflated.
std::string deflated_archive(const std::string& name) {
  using namespace tenon::detail;
  const scratch_folder folder;
  const tenon::tensor<float> values = counting({count});
  tenon::params::write(folder / name, {{"w", values}});
  const std::string plain = read_file(folder / name);
  const zip_archive archive(plain, {});
  std::string bytes;
  std::string directory;
  for (const zip_member& member : archive.members()) {
    const std::string packed = deflated(archive.packed(member));
    std::string facts(4, '\0');
    append_little_endian(facts, zip::deflated, 6);
    append_little_endian(facts, member.crc, 4);
    for (const std::size_t number : {packed.size(), member.size, member.name.size()})
      append_little_endian(facts, number, 4);
    directory.append("PK\1\2").append(2, '\0').append(facts).append(10, '\0');
    append_little_endian(directory, bytes.size(), 4);
    directory += member.name;
    bytes.append("PK\3\4").append(facts).append(member.name).append(packed);
  }
  std::string end = "PK\5\6" + std::string(4, '\0');
  for (int i = 0; i < 2; ++i) append_little_endian(end, archive.members().size(), 2);
  append_little_endian(end, directory.size(), 4);
  append_little_endian(end, bytes.size(), 6);
  return bytes + directory + end;
}

/// Each has one entry "w", which counts up from 0.
std::map<std::string, std::string> files() {
  return {{"packed.onnx", onnx_integers(true)},
          {"unpacked.onnx", onnx_integers(false)},
          {"runs.onnx", onnx_floats_in_two_runs()},
          {"m.dynet", dynet_text()},
          {"m.pkl", pickle_text()},
          {"m.npz", deflated_archive("m.npz")},
          {"m.pt", deflated_archive("m.pt")}};
}

}  // namespace decoded_entries_test

TEST_CASE("an entry is decoded alike wherever the pieces of its file end") {
  using namespace decoded_entries_test;
  const scratch_folder folder;
  const tenon::tensor<float> expected = counting({count});
  for (const auto& each : files()) {
    CAPTURE(each.first);
    tenon::tensor<float> values;
    tenon::params::open(folder.file(each.first, each.second)).read("w", values, {.allow_lossy = true});
    CHECK(values == expected);
  }
}

TEST_CASE("a file that is cut short inside an entry that is being decoded is an error, not a signal" *
          needs_system{can_cut_a_mapped_file}) {
  using namespace decoded_entries_test;
  const scratch_folder folder;
  for (const auto& each : files()) {
    for (const bool loads : {true, false}) {
      CAPTURE(each.first);
      const std::filesystem::path path = folder.file(each.first, each.second);
      const tenon::weight_file file = tenon::params::open(path);
      // The first report comes after the last check that precedes the decoding.
      const auto cut = [&](const tenon::progress& /*now*/) {
        std::filesystem::resize_file(path, each.second.size() / 2);
      };
      CHECK(error_of([&] {
              if (!loads) return tenon::params::write(folder / "copy.npz", file, {.progress = cut});
              tenon::params::load(file, tenon::any_tensor(), {.progress = cut});
            }).code() == tenon::errc::truncated);
      CHECK(error_of([&] { return tensor_in(file, "w"); }).code() == tenon::errc::truncated);
    }
  }
}

TEST_CASE("a list that has gained values since its file was opened does not overrun its tensor") {
  using namespace decoded_entries_test;
  const scratch_folder folder;
  const std::filesystem::path path = folder.file("m.onnx", onnx_integers(true));
  const tenon::weight_file file = tenon::params::open(path);
  const auto before = std::filesystem::last_write_time(path);
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary).seekp(1000)
      << std::string(100'000, '\1');
  std::filesystem::last_write_time(path, before + std::chrono::seconds(2));  // Some clocks are coarse.
  CHECK(contains(message_of([&] { return tensor_in(file, "w"); }), "changed in place"));
}

TEST_CASE("a bad number far into a DyNet file has its line and column") {
  using namespace decoded_entries_test;
  const scratch_folder folder;
  std::string text = dynet_text();
  const std::size_t place = text.rfind("49999");
  text[place] = 'x';
  const tenon::weight_file file = tenon::params::open(folder.file("m.dynet", text));
  const tenon::location where = error_of([&] { return tensor_in(file, "w"); }).where();
  CHECK(where.line == 2);
  CHECK(where.column == place - text.find('\n'));
}
