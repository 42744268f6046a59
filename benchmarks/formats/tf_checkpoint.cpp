// Reading a TensorFlow checkpoint into floats that exist, with its checksums verified, beside read().

#include <tenon/base/varint.hpp>
#include <tenon/formats/tf_checkpoint/crc32c.hpp>
#include <tenon/formats/tf_checkpoint/read.hpp>
#include <tenon/io/zip/records.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace {

namespace detail = tenon::detail;

constexpr std::size_t count = 50;
constexpr std::size_t elements = 2'500'000;

std::string name_at(std::size_t i) { return "layer" + std::to_string(100 + i); }

std::string varint(std::uint64_t value) {
  char bytes[detail::longest_varint];
  return {bytes, detail::put_varint(bytes, value)};
}

std::string checksum_of(std::string_view bytes) {
  std::string stored;
  detail::append_little_endian(stored, detail::crc::masked(detail::crc::crc32c_of(bytes)), 4);
  return stored;
}

std::string table_entry(const std::string& key, const std::string& value) {
  return varint(0) + varint(key.size()) + varint(value.size()) + key + value;
}

/// Returns the block's handle.
std::string append_block(std::string& file, const std::string& entries) {
  const std::string block = entries + std::string("\0\0\0\0\1\0\0\0", 8);
  const std::string handle = varint(file.size()) + varint(block.size());
  file += block + '\0' + checksum_of(block + '\0');
  return handle;
}

/// Of `count` tensors that each hold `data`.
std::string index_of(std::string_view data) {
  const std::string axis = '\x08' + varint(elements);
  const std::string shape = '\x12' + varint(axis.size()) + axis;
  std::string entries = table_entry("", "\x08\x01");
  for (std::size_t i = 0; i < count; ++i) {
    entries += table_entry(name_at(i), "\x08\x01\x12" + varint(shape.size()) + shape + '\x20' +
                                           varint(i * data.size()) + '\x28' + varint(data.size()) + '\x35' +
                                           checksum_of(data));
  }
  std::string file;
  const std::string tensors = append_block(file, entries);
  std::string footer = append_block(file, "");
  footer += append_block(file, table_entry("z", tensors));
  footer.resize(40);
  return file + footer + "\x57\xFB\x80\x8B\x24\x75\x47\xDB";
}

}  // namespace

int main() {
  std::vector<float> values(elements);
  std::iota(values.begin(), values.end(), 0.0F);
  const std::string_view data(reinterpret_cast<const char*>(values.data()), elements * sizeof(float));
  const report::scratch_file index("ckpt.index");
  const report::scratch_file shard("ckpt.data-00000-of-00001");
  std::ofstream(index.path, std::ios::binary) << index_of(data);
  for (std::size_t i = 0; i < count; ++i) std::ofstream(shard.path, std::ios::binary | std::ios::app) << data;

  std::vector<std::vector<float>> tensors(count, std::vector<float>(elements));
  const auto plain = [&] {
    const int file = ::open(shard.path.c_str(), O_RDONLY);
    for (std::vector<float>& tensor : tensors)
      report::require(::read(file, tensor.data(), data.size()) == std::ssize(data), "read() fell short");
    ::close(file);
  };
  const auto ours = [&] {
    const tenon::weight_file file = detail::open_tf_checkpoint(detail::stored_file(index.path), {});
    for (std::size_t i = 0; i < count; ++i) file.read(name_at(i), tensors[i]);
  };
  ours();
  for (const std::vector<float>& tensor : tensors) report::require(tensor == values, "the values differ");
  const std::vector<double> seconds = timing::median_seconds({plain, ours});
  std::printf("500 MB: %.1f ms, read() %.1f ms\n", 1e3 * seconds[1], 1e3 * seconds[0]);
  report::at_most("a TensorFlow checkpoint, CRCs verified, beside read()", seconds[1] / seconds[0], 1.3);
}
