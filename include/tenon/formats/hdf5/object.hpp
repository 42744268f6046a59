#pragma once

// An object header: the messages that make a group or a dataset.

#include <tenon/formats/hdf5/btree.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/fractal_heap.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::h5 {

/// The bodies of its messages, each empty if there is none.
struct object {
  std::string_view dataspace{};
  std::string_view datatype{};
  std::string_view layout{};
  std::string_view filters{};
  std::string_view fill_value{};
  std::string_view old_fill_value{};
  std::string_view symbol_table{};
  std::string_view link_info{};
  std::string_view attribute_info{};
  std::vector<std::string_view> links{};
  std::vector<std::string_view> attributes{};
  bool is_external = false;
  /// An unsupported feature that hides what the object is; empty if there is none. The text follows "it" in a
  /// message.
  std::string_view obstacle{};

  [[nodiscard]] bool is_group() const { return !symbol_table.empty() || !link_info.empty(); }
};

enum class message_type : std::uint16_t {
  dataspace = 0x01,
  link_info = 0x02,
  datatype = 0x03,
  old_fill_value = 0x04,
  fill_value = 0x05,
  link = 0x06,
  external_files = 0x07,
  layout = 0x08,
  filters = 0x0b,
  attribute = 0x0c,
  continuation = 0x10,
  symbol_table = 0x11,
  attribute_info = 0x15,
};

inline void add_message(object& to, message_type type, std::string_view body) {
  switch (type) {
    case message_type::dataspace:
      to.dataspace = body;
      break;
    case message_type::link_info:
      to.link_info = body;
      break;
    case message_type::datatype:
      to.datatype = body;
      break;
    case message_type::link:
      to.links.push_back(body);
      break;
    case message_type::external_files:
      to.is_external = true;
      break;
    case message_type::layout:
      to.layout = body;
      break;
    case message_type::filters:
      to.filters = body;
      break;
    case message_type::fill_value:
      to.fill_value = body;
      break;
    case message_type::old_fill_value:
      to.old_fill_value = body;
      break;
    case message_type::attribute_info:
      to.attribute_info = body;
      break;
    case message_type::attribute:
      to.attributes.push_back(body);
      break;
    case message_type::symbol_table:
      to.symbol_table = body;
      break;
    default:  // The rest, such as times, do not change what is stored.
      break;
  }
}

/// Where an id of a heap's object lies in a record of the B-tree of names.
struct id_place {
  std::size_t
      order_width;  ///< Of the last number in the order of creation, in the message that leads to the heap.
  std::size_t offset;
  std::size_t size;
};

/// Adds the messages in the heap that `info` leads to, if it has one.
inline void add_from_heap(address_space& space, std::string_view info, id_place ids,
                          std::vector<std::string_view>& messages) {
  constexpr std::string_view what = "the index of an object's links or attributes";
  if (info.empty()) return;
  fields body(info, what);
  body.bytes(1);  // Its version.
  if ((body.number(1) & 1U) != 0) body.bytes(ids.order_width);
  const std::uint64_t heap_address = body.number(8);
  if (heap_address == no_address) return;
  const fractal_heap heap(space, heap_address);
  const btree names(space, body.number(8));
  const auto first = static_cast<std::ptrdiff_t>(messages.size());
  for (const std::string_view bytes : names.records()) {
    fields record(bytes, what);
    record.bytes(ids.offset);
    space.charge(messages.emplace_back(heap.object(record.bytes(ids.size))).size());
  }
  // The tree has the order of a hash, and the file has roughly that of creation.
  std::sort(messages.begin() + first, messages.end(),
            [](std::string_view a, std::string_view b) { return a.data() < b.data(); });
}

class object_reader {
 public:
  explicit object_reader(address_space& space) : space_(space) {}

  object read(std::uint64_t address) && {
    const fields prefix = space_.visit(address, prefix_size, what);
    prefix.rest().starts_with("OHDR") ? read_version_2(address) : read_version_1(address, prefix);
    add_from_heap(space_, found_.link_info, {.order_width = 8, .offset = 4, .size = 7}, found_.links);
    add_from_heap(space_, found_.attribute_info, {.order_width = 2, .offset = 0, .size = 8},
                  found_.attributes);
    return std::move(found_);
  }

 private:
  static constexpr std::string_view what = "an object header";
  static constexpr std::size_t prefix_size = 16;

  void read_version_1(std::uint64_t address, fields prefix) {
    prefix.expect({"\1\0", 2});
    std::uint64_t left = prefix.number(2);
    prefix.bytes(4);  // The number of links to it.
    fields block = space_.visit(address + prefix_size, prefix.number(4), what);
    for (std::size_t next = 0; left > 0; --left) {
      for (; block.rest().empty() && next < continuations_.size(); ++next)
        block = space_.visit(continuations_[next].address, continuations_[next].size, what);
      take_message(block, 2, 3);
    }
    if (!block.rest().empty()) throw damage(what, "has more messages than it counts");
  }

  void read_version_2(std::uint64_t address) {
    const std::uint64_t flags = fields(space_.bytes_at(address + 5, 1, what), what).number(1);
    const std::uint64_t size_at = 6U + ((flags & 32U) != 0 ? 16U : 0U) + ((flags & 16U) != 0 ? 4U : 0U);
    const std::size_t width = std::size_t{1} << (flags & 3U);
    const std::uint64_t size = fields(space_.bytes_at(address + size_at, width, what), what).number(width);
    const std::size_t order_width = (flags & 4U) != 0 ? 2 : 0;
    fields block = space_.visit_checked(address, size_at + width + size, "OHDR\2", what);
    block.bytes(size_at + width - 5);
    for (std::size_t next = 0;; ++next) {
      // A block may end with a gap that is too small for a message.
      while (block.rest().size() >= 4 + order_width) take_message(block, 1, order_width);
      if (next == continuations_.size()) return;
      block = space_.visit_checked(continuations_[next].address, continuations_[next].size - 4, "OCHK", what);
    }
  }

  /// `unused` bytes lie between the message's flags and its body.
  void take_message(fields& block, std::size_t type_width, std::size_t unused) {
    constexpr unsigned is_shared = 2;
    const auto type = static_cast<message_type>(block.number(type_width));
    const std::uint64_t size = block.number(2);
    const std::uint64_t flags = block.number(1);
    block.bytes(unused);
    const std::string_view body = block.bytes(size);
    if ((flags & is_shared) != 0) {
      found_.obstacle = "shares its type or shape with other objects";
    } else if (type == message_type::continuation) {
      fields place(body, what);
      continuations_.push_back({place.number(8), place.number(8)});
    } else {
      // A message of version 2 can be smaller than what is kept of it.
      constexpr std::size_t kept_size = 16;
      if (type_width == 1 && size < kept_size) space_.charge(kept_size);
      add_message(found_, type, body);
    }
  }

  struct continuation {
    std::uint64_t address;
    std::uint64_t size;
  };

  address_space& space_;
  object found_;
  std::vector<continuation> continuations_;
};

inline object read_object(address_space& space, std::uint64_t address) {
  return object_reader(space).read(address);
}

}  // namespace tenon::detail::h5
