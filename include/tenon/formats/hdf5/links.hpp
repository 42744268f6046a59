#pragma once

// The members of a group. An old-style group has them in a B-tree of symbol tables. A new-style one, as
// `track_order` or a name that is not ASCII makes, has a message for each.

#include <tenon/formats/hdf5/btree.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/object.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon::detail::h5 {

enum class link_kind { hard, soft, external };

struct link {
  std::string_view name{};
  link_kind kind = link_kind::hard;
  std::uint64_t address = no_address;  ///< Of a hard link's object.
  std::string_view target{};           ///< The path of a soft link, or the file of an external one.
  std::uint64_t order = 0;             ///< Of creation, if the group tracks it.
};

class symbol_table {
 public:
  symbol_table(address_space& space, std::uint64_t heap_address, std::vector<link>& links)
      : space_(space), links_(links) {
    constexpr std::string_view what = "a group's heap of names";
    fields heap = space.visit(heap_address, 32, what);
    heap.expect("HEAP");
    heap.bytes(4);
    const std::uint64_t size = heap.number(8);
    heap.bytes(8);  // The list of free space.
    names_ = space.bytes_at(heap.number(8), size, what);
  }

  void add_tree(std::uint64_t address, std::optional<std::uint64_t> expected_level = {}) {
    tree_node node =
        visit_node(space_, address, {"TREE\0", 5}, 8, expected_level, "a node of a group's B-tree");
    while (!node.pairs.rest().empty()) {
      node.pairs.bytes(8);  // The key.
      const std::uint64_t child = node.pairs.number(8);
      node.level == 0 ? add_symbols(child) : add_tree(child, node.level - 1);
    }
  }

 private:
  void add_symbols(std::uint64_t address) {
    constexpr std::string_view what = "a group's symbol table";
    constexpr std::size_t head_size = 8;
    constexpr std::uint64_t caches_soft_link = 2;
    fields head = space_.visit(address, head_size, what);
    head.expect({"SNOD\1\0", 6});
    for (fields symbols = space_.visit(address + head_size, 40 * head.number(2), what);
         !symbols.rest().empty();) {
      link found{.name = text_at(symbols.number(8))};
      found.address = symbols.number(8);
      if (fields cache(symbols.bytes(24), what); cache.number(4) == caches_soft_link) {
        cache.bytes(4);
        found.kind = link_kind::soft;
        found.target = text_at(cache.number(4));
      }
      if (!links_.empty() && found.name <= links_.back().name) throw damage(what, "is out of order");
      links_.push_back(found);
    }
  }

  std::string_view text_at(std::uint64_t offset) {
    if (offset >= names_.size()) throw damage("a name", "lies outside its group's heap");
    const std::string_view text = before_nul(names_.substr(static_cast<std::size_t>(offset)));
    space_.charge(text.size());
    return text;
  }

  address_space& space_;
  std::vector<link>& links_;
  std::string_view names_;
};

inline link read_link(std::string_view message) {
  fields body(message, "a link");
  body.expect("\1");
  const std::uint64_t flags = body.number(1);
  const std::uint64_t type = (flags & 8U) != 0 ? body.number(1) : 0;
  const std::uint64_t order = (flags & 4U) != 0 ? body.number(8) : 0;
  if ((flags & 16U) != 0) body.bytes(1);  // The name's encoding.
  const std::string_view name = body.bytes(body.number(std::size_t{1} << (flags & 3U)));
  if (type == 0) return {.name = name, .address = body.number(8), .order = order};
  fields target(body.bytes(body.number(2)), "a link");
  if (type == 1) return {.name = name, .kind = link_kind::soft, .target = target.rest(), .order = order};
  target.bytes(1);  // Its version.
  return {.name = name, .kind = link_kind::external, .target = before_nul(target.rest()), .order = order};
}

inline std::vector<link> links_of(address_space& space, const object& group) {
  std::vector<link> links;
  if (!group.symbol_table.empty()) {
    fields addresses(group.symbol_table, "a group");
    const std::uint64_t tree = addresses.number(8);
    symbol_table(space, addresses.number(8), links).add_tree(tree);
  }
  for (const std::string_view message : group.links) links.push_back(read_link(message));
  // This is the order in which h5py lists them.
  if (!group.links.empty()) {
    std::sort(links.begin(), links.end(), [](const link& a, const link& b) {
      return a.order != b.order ? a.order < b.order : a.name < b.name;
    });
  }
  for (const link& member : links) {
    if (member.name.empty() || member.name.find('/') != std::string_view::npos)
      throw damage(text_from({"the name ", quote(member.name)}), "is empty or has a slash");
  }
  return links;
}

}  // namespace tenon::detail::h5
