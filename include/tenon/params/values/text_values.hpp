#pragma once

// The values of a format that holds only strings. A string is never parsed, unless the file lists its key as
// one whose string is JSON.

#include <tenon/base/limits.hpp>
#include <tenon/codecs/json/quoting.hpp>
#include <tenon/codecs/json/walker.hpp>
#include <tenon/error.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/values/value_store.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace tenon::detail {

/// Its string is a JSON list of keys.
inline constexpr std::string_view json_keys_key = "tenon.json_keys";

inline string_set json_keys_in(const weight_metadata& metadata) {
  string_set keys;
  const auto list = metadata.find(std::string(json_keys_key));
  if (list == metadata.end()) return keys;
  located_in({.path = json_keys_key}, [&] {
    json_walker in(list->second, {});
    in.list([&] { keys.insert(in.string()); });
    in.finish();
  });
  return keys;
}

/// Lists those of `keys` that `metadata` has. Without any, it adds no list.
inline void list_json_keys(weight_metadata& metadata, const string_set& keys) {
  std::string list;
  for (const std::string& key : keys) {
    if (metadata.contains(key)) append_pieces(list, {list.empty() ? "[" : ",", json_string(key)});
  }
  if (!list.empty()) metadata[std::string(json_keys_key)] = list + ']';
}

class metadata_values final : public value_store {
 public:
  explicit metadata_values(const weight_metadata& metadata) : json_keys_(json_keys_in(metadata)) {
    for (const auto& pair : metadata) {
      if (pair.first != json_keys_key) pairs_.push_back(&pair);
    }
  }

  [[nodiscard]] std::size_t size() const override { return pairs_.size(); }
  [[nodiscard]] std::string_view key(std::size_t index) const override { return pairs_[index]->first; }

  void read(std::size_t index, value_sink& to) const override {
    if (!json_keys_.contains(key(index))) return to.text(pairs_[index]->second);
    json_walker in(pairs_[index]->second, {});
    pass(in, to);
    in.finish();
  }

 private:
  static void pass(json_walker& in, value_sink& to) {
    json_scanner ahead = in.scanner();
    if (ahead.peek() == '"') return to.text(in.string());
    if (ahead.peek() == '[') {
      to.begin_list();
      in.list([&] { pass(in, to); });
      return to.end_list();
    }
    const json_atom atom = ahead.bare_value();
    in.skip();
    if (const auto* flag = std::get_if<bool>(&atom)) return to.boolean(*flag);
    if (const auto* whole = std::get_if<std::uint64_t>(&atom)) return to.unsigned_integer(*whole);
    if (const auto* negative = std::get_if<std::int64_t>(&atom)) return to.signed_integer(*negative);
    if (const auto* real = std::get_if<double>(&atom)) return to.real(*real);
    to.null();
  }

  string_set json_keys_;
  std::vector<const weight_metadata::value_type*> pairs_;
};

}  // namespace tenon::detail
