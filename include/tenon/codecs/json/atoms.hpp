#pragma once

#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/json/scanner.hpp>

#include <cstdint>
#include <variant>

namespace tenon::detail {

inline config config_of(const json_atom& atom) {
  if (const auto* whole = std::get_if<std::uint64_t>(&atom)) return *whole;
  if (const auto* real = std::get_if<double>(&atom)) return *real;
  if (const auto* negative = std::get_if<std::int64_t>(&atom)) return *negative;
  if (const auto* truth = std::get_if<bool>(&atom)) return *truth;
  return nullptr;
}

}  // namespace tenon::detail
