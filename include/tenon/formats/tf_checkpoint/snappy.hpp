#pragma once

// Snappy, in which some indexes have their blocks. It has literal bytes, and copies of earlier output.

#include <tenon/base/error.hpp>
#include <tenon/base/varint.hpp>
#include <tenon/io/zip/records.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tenon::detail::tf_checkpoint {

inline std::string unsnappy(std::string_view packed) {
  constexpr std::size_t greatest_ratio = 22;  // Three bytes can copy 64.
  const auto damage = [] {
    return error(errc::syntax, "a block of the index is damaged: it is not valid Snappy");
  };
  const auto take = [&](std::uint64_t count) {
    if (count > packed.size()) throw damage();
    const std::string_view taken = packed.substr(0, static_cast<std::size_t>(count));
    packed.remove_prefix(taken.size());
    return taken;
  };
  const auto number = [&](std::size_t width) { return little_endian_at(take(width), 0, width); };
  const char* start = packed.data();
  const std::optional<std::uint64_t> size = take_varint(start, start + packed.size());
  if (!size || *size / greatest_ratio > packed.size()) throw damage();
  take(static_cast<std::size_t>(start - packed.data()));

  std::string plain;
  while (!packed.empty() && plain.size() < *size) {
    const auto tag = static_cast<std::size_t>(number(1));
    const std::size_t kind = tag % 4;
    const std::size_t rest = tag / 4;
    if (kind == 0) {
      plain += take((rest < 60 ? rest : number(rest - 59)) + 1);
      continue;
    }
    const std::uint64_t distance = kind == 1 ? rest / 8 * 256 + number(1) : number(2 * kind - 2);
    if (distance == 0 || distance > plain.size()) throw damage();
    for (std::size_t left = kind == 1 ? rest % 8 + 4 : rest + 1; left > 0; --left)
      plain += plain[plain.size() - static_cast<std::size_t>(distance)];
  }
  if (!packed.empty() || plain.size() != *size) throw damage();
  return plain;
}

}  // namespace tenon::detail::tf_checkpoint
