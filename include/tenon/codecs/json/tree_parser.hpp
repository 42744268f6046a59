#pragma once

#include <tenon/base/name_table.hpp>
#include <tenon/base/progress.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/atoms.hpp>
#include <tenon/codecs/json/scanner.hpp>
#include <tenon/codecs/json/unparsed_list.hpp>
#include <tenon/codecs/json/walker.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

class json_parser {
 public:
  json_parser(std::string_view text, const limits& bounds, const progress_callback& report,
              unparsed_list* unparsed)
      : text_(text), in_(text), limits_(bounds), report_(report), unparsed_(unparsed) {}

  config document() {
    config root = any_value(0);
    in_.peek();
    if (in_.offset() != in_.size()) in_.expected("the end of the text");
    report_({"parse", in_.size(), in_.size()});
    return root;
  }

  [[nodiscard]] json_scanner& scanner() { return in_; }

  /// `depth` counts the lists and objects that are open.
  config any_value(std::size_t depth) {
    const char first = in_.peek();
    if (in_.offset() >= next_report_) {
      report_({"parse", in_.offset(), in_.size()});
      next_report_ = in_.offset() + bytes_between_reports;
    }
    if (first == '"') return in_.string();
    if (first != '{' && first != '[') return config_of(in_.bare_value());
    if (depth >= limits_.depth) throw past_limit("nesting", "depth", limits_.depth, in_.where(in_.offset()));
    in_.take(first);
    return first == '{' ? object(depth + 1) : array(depth + 1);
  }

 private:
  static constexpr std::size_t bytes_between_reports = std::size_t{1} << 18U;
  static constexpr std::size_t keys_worth_hashing = 32;
  /// More than any vocabulary has, so that real files are not read twice.
  static constexpr std::size_t keys_worth_counting = 400'000;

  config array(std::size_t depth) {
    const auto start = std::ssize(items_);
    if (!in_.take(']')) {
      do {
        items_.push_back(any_value(depth));
      } while (in_.take(','));
      if (!in_.take(']')) in_.expected(R"("," or "]")");
    }
    config result(config::value_t::array);
    result.get_ref<config::array_t&>().assign(std::move_iterator(items_.begin() + start),
                                              std::move_iterator(items_.end()));
    items_.erase(items_.begin() + start, items_.end());
    return result;
  }

  config object(std::size_t depth) {
    const auto start = std::ssize(members_);
    if (!in_.take('}')) {
      name_table many_keys;
      do {
        std::string name = key(start, many_keys);
        const bool left = depth == 1 && unparsed_ != nullptr && name == unparsed_->key && in_.peek() == '[';
        config content = left ? leave_unparsed() : any_value(depth);
        members_.emplace_back(std::move(name), std::move(content));
      } while (in_.take(','));
      if (!in_.take('}')) in_.expected(R"("," or "}")");
    }
    config result = object_of(members_.begin() + start, members_.end());
    members_.erase(members_.begin() + start, members_.end());
    return result;
  }

  config leave_unparsed() {
    const std::size_t start = in_.offset();
    json_walker walker(in_, limits_, 1);
    walker.check();
    in_ = walker.scanner();
    unparsed_->text = text_.substr(start, in_.offset() - start);
    return config::value_t::array;
  }

  /// The next key, with its colon, of the object whose members begin at `start`.
  std::string key(std::ptrdiff_t start, name_table& many_keys) {
    if (in_.peek() != '"') in_.expected("a key in double quotes");
    const std::size_t offset = in_.offset();
    const auto first = members_.begin() + start;
    const auto count = static_cast<std::size_t>(members_.end() - first);
    if (count == std::min(limits_.keys, keys_worth_counting)) allow_further_keys(limits_.keys - count);
    std::string name = in_.string();
    if (is_repeat(name, {first, members_.end()}, many_keys)) {
      throw error(errc::duplicate, {"the key ", quote(name), " is given twice"}, in_.where(offset));
    }
    if (!in_.take(':')) in_.expected(R"(":")");
    return name;
  }

  /// Counts the rest of an object without building it, so that one past the limit is refused early.
  void allow_further_keys(std::size_t most) const {
    if (const auto excess = json_walker(in_, limits_).key_after(most))
      throw past_limit("the number of keys in this object", "keys", limits_.keys, in_.where(*excess));
  }

  /// A few keys are compared one by one, and many through their hashes.
  static bool is_repeat(std::string_view name, std::span<const member_list::value_type> earlier,
                        name_table& many) {
    const auto name_at = [&](std::size_t i) -> std::string_view { return earlier[i].first; };
    if (earlier.size() < keys_worth_hashing) {
      return std::any_of(earlier.begin(), earlier.end(),
                         [&](const auto& member) { return member.first == name; });
    }
    if (earlier.size() == keys_worth_hashing) {
      for (const auto& member : earlier) many.is_repeat(member.first, name_at);
    }
    return many.is_repeat(name, name_at);
  }

  std::string_view text_;
  json_scanner in_;
  const limits& limits_;
  const progress_callback& report_;
  unparsed_list* unparsed_;
  std::size_t next_report_ = 0;
  // Shared by all open lists and objects, so that each of those is allocated only once, at its final size.
  std::vector<config> items_;
  member_list members_;
};

}  // namespace tenon::detail
