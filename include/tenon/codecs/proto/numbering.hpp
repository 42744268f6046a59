#pragma once

#include <tenon/codecs/proto/constants.hpp>
#include <tenon/codecs/proto/model.hpp>

#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <set>
#include <string>
#include <string_view>

namespace tenon::detail::proto {

/// Which numbers and names the members of a message or an enum may have, and which they have taken.
class numbering {
 public:
  numbering(const schema_file& file, const syntax_node& declared)
      : is_enum_(declared.kind == part::enumeration) {
    const syntax_node* aliases = is_enum_ ? declared.option("allow_alias") : nullptr;
    allows_aliases_ = aliases != nullptr && truth_of(file, *aliases);
    const syntax_node* message_set = declared.option("message_set_wire_format");
    is_message_set_ = message_set != nullptr && truth_of(file, *message_set);
    for (const syntax_node& statement : declared.children) {
      if (statement.kind != part::reserved && statement.kind != part::extensions) continue;
      for (const syntax_node& item : statement.children) {
        if (item.kind == part::range) add_range(file, item, statement.kind == part::extensions);
        if (item.kind == part::string || item.kind == part::name) reserved_names_.insert(item.value);
      }
    }
  }

  /// Checks the number of a field or an enum's value, and gives it.
  std::int64_t take(const schema_file& file, const syntax_node& member, bool is_extension = false) {
    const syntax_node& name = member[part::name];
    const syntax_node& digits = member[part::number];
    if (is_extension && is_message_set_)
      file.fail(member.at, errc::unsupported,
                {"a message set stores its extensions as groups, which tenon cannot read"});
    const std::int64_t number = int32_of(file, digits);
    if (!is_enum_ && (number < 1 || number > largest_field || (number >= 19'000 && number <= 19'999))) {
      file.fail(digits.at, errc::out_of_range,
                {"a field's number is from 1 to ", largest_field, ", and not from 19000 to 19999"});
    }
    const range* inside = range_up_to(number, number);
    if (is_extension && (inside == nullptr || !inside->is_for_extensions))
      file.fail(digits.at, errc::out_of_range,
                {"the extended message does not leave ", number, " to extensions"});
    if (!is_extension && inside != nullptr) {
      file.fail(
          digits.at, errc::duplicate,
          {"the number ", number, inside->is_for_extensions ? " is left to extensions" : " is reserved"});
    }
    if (!is_extension && reserved_names_.contains(name.value))
      file.fail(name.at, errc::duplicate, {"the name ", quote(name.value), " is reserved"});
    if (const auto [owner, is_new] = taken_.emplace(number, name.value); !is_new && !allows_aliases_) {
      file.fail(digits.at, errc::duplicate,
                {quote(owner->second), " has the number ", number, " already",
                 is_enum_ ? "; to allow that, add \"option allow_alias = true;\"" : ""});
    }
    return number;
  }

 private:
  static constexpr std::int64_t largest_field = (1 << 29) - 1;

  struct range {
    std::int64_t last;
    bool is_for_extensions;
  };

  /// A range that has a number from `first` to `last`, or null.
  [[nodiscard]] const range* range_up_to(std::int64_t first, std::int64_t last) const {
    const auto next = ranges_.upper_bound(last);
    return next != ranges_.begin() && std::prev(next)->second.last >= first ? &std::prev(next)->second
                                                                            : nullptr;
  }

  void add_range(const schema_file& file, const syntax_node& ends, bool is_for_extensions) {
    const std::int64_t first = int32_of(file, ends.children.front());
    const std::int64_t last = ends.children.back().kind == part::word
                                  ? std::numeric_limits<std::int32_t>::max()
                                  : int32_of(file, ends.children.back());
    if (last < first || (!is_enum_ && first < 1))
      file.fail(ends.at, errc::out_of_range, {"no member can have the numbers from ", first, " to ", last});
    if (range_up_to(first, last) != nullptr)
      file.fail(ends.at, errc::duplicate, {"this range overlaps another"});
    ranges_[first] = {last, is_for_extensions};
  }

  bool is_enum_;
  bool allows_aliases_ = false;
  bool is_message_set_ = false;
  std::map<std::int64_t, range> ranges_;  ///< By their first numbers.
  std::set<std::string_view> reserved_names_;
  std::map<std::int64_t, std::string_view> taken_;
};

}  // namespace tenon::detail::proto
