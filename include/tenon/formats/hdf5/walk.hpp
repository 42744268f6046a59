#pragma once

// Lists what an HDF5 file holds, from its root group down.

#include <tenon/base/error.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/base/name_table.hpp>
#include <tenon/formats/hdf5/attribute.hpp>
#include <tenon/formats/hdf5/dataset.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/formats/hdf5/links.hpp>
#include <tenon/formats/hdf5/object.hpp>
#include <tenon/formats/hdf5/read.hpp>
#include <tenon/formats/hdf5/superblock.hpp>
#include <tenon/params/index/entry.hpp>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::h5 {

struct keyed_attribute {
  std::string key;  ///< `PATH.NAME`, or just `NAME` on the root group.
  attribute parts;
};

struct listing {
  std::vector<weight_entry> entries;
  std::vector<placement> places;  ///< One for each entry.
  std::vector<keyed_attribute> attributes;
};

class walker {
 public:
  /// `groups`, unless it is null, takes each group with its strings.
  walker(const superblock& start, const limits& bounds, bool skip_checksums, std::vector<hdf5_group>* groups)
      : space_(start.bytes, bounds, skip_checksums),
        growth_(start.bytes.size(), bounds),
        most_depth_(bounds.depth),
        groups_(groups) {}

  listing walk(std::uint64_t root) && {
    try {
      const object top = read_object(space_, root);
      if (!top.obstacle.empty()) {
        throw error(errc::unsupported, {"the root of this HDF5 file ", top.obstacle, rewrite_advice});
      }
      if (!top.is_group()) throw damage("its root", "is not a group");
      add_group(root, top, 0);
    } catch (const error& failure) {
      throw relocated(failure, {.path = path_});
    }
    return std::move(found_);
  }

 private:
  void add_group(std::uint64_t address, const object& group, std::size_t depth) {
    if (depth > most_depth_) throw past_limit("the nesting of groups", "depth", most_depth_);
    is_open_[address] = true;
    add_attributes(group);
    if (groups_ != nullptr) add_texts(group);
    const std::size_t length = path_.size();
    for (const link& member : links_of(space_, group)) {
      path_.append(length == 0 ? "" : "/").append(member.name);
      space_.charge(path_.size() + sizeof(extents));  // For the entry, which is larger than the link.
      add_member(member, depth + 1);
      path_.resize(length);
    }
    is_open_[address] = false;
  }

  void add_member(const link& member, std::size_t depth) {
    if (member.kind != link_kind::hard) return add_unreadable(link_obstacle(member));
    const object found = read_object(space_, member.address);
    if (!found.obstacle.empty()) return add_unreadable(text_from({"it ", found.obstacle, rewrite_advice}));
    if (found.is_group()) {
      const auto seen = is_open_.find(member.address);
      if (seen == is_open_.end()) return add_group(member.address, found, depth);
      if (seen->second) throw error(errc::cycle, "this HDF5 group contains itself");
      return add_unreadable("it is a second link to a group, whose datasets are listed under the first");
    }
    // A type that is stored under a name of its own holds no elements.
    if (!found.datatype.empty() && found.dataspace.empty() && found.layout.empty()) return;
    if (found.layout.empty()) throw damage("this object", "is neither a group nor a dataset");
    add_attributes(found);
    found_.places.push_back(read_dataset(space_, attributes_, growth_, found, new_entry()));
  }

  static std::string link_obstacle(const link& member) {
    if (member.kind == link_kind::soft)
      return text_from({"it is a soft link to ", quote(member.target), ", which tenon does not follow"});
    return text_from({"it is an external link to the file ", quote(member.target),
                      ", which tenon never opens", rewrite_advice});
  }

  weight_entry& new_entry() { return found_.entries.emplace_back(weight_entry{path_}); }

  void add_unreadable(std::string reason) {
    space_.charge(reason.size());
    new_entry().unreadable = std::move(reason);
    found_.places.push_back({});
  }

  void add_attributes(const object& owner) {
    for (const std::string_view message : owner.attributes) {
      const attribute parts = read_attribute(message);
      space_.charge(path_.size() + sizeof(keyed_attribute));
      std::string key = text_from({path_, path_.empty() ? "" : ".", parts.name});
      if (keys_.is_repeat(key, [&](std::size_t i) -> std::string_view { return found_.attributes[i].key; }))
        throw error(errc::duplicate, {"two attributes have the key ", quote(key)});
      found_.attributes.push_back({std::move(key), parts});
    }
  }

  void add_texts(const object& group) {
    hdf5_group& listed = groups_->emplace_back();
    listed.path = path_;
    for (const std::string_view message : group.attributes) {
      const attribute parts = read_attribute(message);
      if (auto texts = attributes_.texts(parts)) listed.texts.emplace_back(parts.name, std::move(*texts));
    }
  }

  address_space space_;
  attribute_reader attributes_{space_};
  growth_check growth_;
  std::size_t most_depth_;
  std::vector<hdf5_group>* groups_;
  listing found_;
  name_table keys_;
  std::string path_;                       ///< Of the object being read.
  std::map<std::uint64_t, bool> is_open_;  ///< For each group met, whether the walk is inside it.
};

}  // namespace tenon::detail::h5
