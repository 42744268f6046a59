#pragma once

// The values of the index: the messages of TensorFlow's tensor_bundle.proto.

#include <tenon/codecs/pb/cursor.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/tf_checkpoint/data_type.hpp>
#include <tenon/tensor/extents.hpp>

#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

namespace tenon::detail::tf_checkpoint {

/// Gives `take` the number of each field, and its value: as a number, or as bytes if it is delimited.
void for_each_field(std::string_view message,
                    const std::invocable<std::uint32_t, std::uint64_t, std::string_view> auto& take) {
  for (wire::cursor in(message, message); !in.done();) {
    const wire::tag field = in.next_tag();
    if (field.type == wire::wire_type::group_start || field.type == wire::wire_type::group_end)
      in.skip(field, 0);
    field.type == wire::wire_type::delimited ? take(field.number, 0, in.delimited())
                                             : take(field.number, in.number(field.type), {});
  }
}

inline std::uint64_t number_in(std::string_view message, std::uint32_t wanted, std::uint64_t absent = 0) {
  for_each_field(message, [&](std::uint32_t field, std::uint64_t number, std::string_view /*bytes*/) {
    if (field == wanted) absent = number;
  });
  return absent;
}

inline std::size_t checked_size(std::uint64_t number) {
  if (number > PTRDIFF_MAX)
    throw error(errc::out_of_range, {"the size ", static_cast<std::int64_t>(number), " is out of range"});
  return static_cast<std::size_t>(number);
}

struct bundle_header {
  std::uint64_t shards = 0;
  std::endian byte_order = std::endian::little;
};

inline bundle_header read_header(std::string_view message) {
  bundle_header header;
  for_each_field(message, [&](std::uint32_t field, std::uint64_t number, std::string_view bytes) {
    if (field == 1 && !bytes.empty()) {
      throw error(errc::unsupported,
                  "this checkpoint is one file, as TensorFlow wrote before version 0.12; load it there "
                  "and save it again");
    }
    if (field == 1) header.shards = number;
    if (field == 2 && number != 0) header.byte_order = std::endian::big;
    if (field == 3 && number_in(bytes, 2) > 1)
      throw error(errc::unsupported,
                  {"this checkpoint needs a reader of version ", number_in(bytes, 2), ", not 1"});
  });
  return header;
}

/// A slice's part of one axis.
struct slice_extent {
  static constexpr std::uint64_t whole = ~std::uint64_t{0};

  std::uint64_t start;
  std::uint64_t length;
};

using slice = std::vector<slice_extent>;

/// A tensor, or a slice of one.
struct record {
  data_type type = data_type::DT_INVALID;
  extents shape{};
  bool has_too_many_axes = false;
  std::uint64_t shard = 0;
  std::uint64_t offset = 0;
  std::uint64_t size = 0;
  std::uint32_t masked_crc = 0;
  std::vector<slice> slices{};  ///< If there are any, each has a record, and this one has no data.
};

inline void read_shape(std::string_view message, record& to) {
  for_each_field(message, [&](std::uint32_t field, std::uint64_t /*number*/, std::string_view axis) {
    if (field != 2) return;
    to.has_too_many_axes = to.shape.size() == max_rank;
    if (!to.has_too_many_axes) to.shape.push_back(checked_size(number_in(axis, 1)));
  });
}

inline slice read_slice(std::string_view message) {
  slice axes;
  for_each_field(message, [&](std::uint32_t field, std::uint64_t /*number*/, std::string_view axis) {
    if (field == 1) axes.push_back({number_in(axis, 1), number_in(axis, 2, slice_extent::whole)});
  });
  return axes;
}

inline record read_record(std::string_view message) {
  record found;
  for_each_field(message, [&](std::uint32_t field, std::uint64_t number, std::string_view bytes) {
    if (field == 1) found.type = static_cast<data_type>(number);
    if (field == 2) read_shape(bytes, found);
    if (field == 3) found.shard = number;
    if (field == 4) found.offset = number;
    if (field == 5) found.size = number;
    if (field == 6) found.masked_crc = static_cast<std::uint32_t>(number);
    if (field == 7) found.slices.push_back(read_slice(bytes));
  });
  return found;
}

}  // namespace tenon::detail::tf_checkpoint
