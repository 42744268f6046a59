#pragma once

// How Windows spells the names of files. It allows half a surrogate pair, which is encoded here as any other
// code point is, so that every name comes back from its text.

#include <tenon/base/utf8.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string>
#include <string_view>

namespace tenon::detail {

inline std::string utf8_from(std::wstring_view wide) {
  const auto unit = [&](std::size_t i) { return i < wide.size() ? static_cast<std::uint32_t>(wide[i]) : 0; };
  std::string text;
  for (std::size_t i = 0; i < wide.size(); ++i) {
    std::uint32_t code = unit(i);
    if ((code & 0xFC00U) == 0xD800 && (unit(i + 1) & 0xFC00U) == 0xDC00)
      code = joined_surrogates(code, unit(++i));
    put_utf8(std::back_inserter(text), code);
  }
  return text;
}

/// A byte that is not valid UTF-8 becomes U+FFFD.
inline std::wstring utf16_from(std::string_view text) {
  const auto byte = [&](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
  std::wstring wide;
  while (!text.empty()) {
    const bool surrogate = byte(0) == 0xED && (byte(1) & 0xC0U) == 0x80 && (byte(2) & 0xC0U) == 0x80;
    const std::size_t length = surrogate ? 3 : character_length(text);
    std::uint32_t code = length > 1 ? byte(0) & (0x7FU >> length) : byte(0) < 0x80 ? byte(0) : 0xFFFD;
    for (std::size_t i = 1; i < length; ++i) code = code << 6U | (byte(i) & 0x3FU);
    if (code >= 0x10000) {
      wide += static_cast<wchar_t>(0xD800 + ((code - 0x10000) >> 10U));
      code = 0xDC00 + (code & 0x3FFU);
    }
    wide += static_cast<wchar_t>(code);
    text.remove_prefix(length);
  }
  return wide;
}

/// These names lead to a device from any folder, with any extension.
inline bool is_device_name(std::string_view name) {
  name = name.substr(0, name.find('.'));
  const std::string stem = lower_case(name.substr(0, name.find_last_not_of(' ') + 1));
  for (const char* device : {"con", "prn", "aux", "nul", "conin$", "conout$"}) {
    if (stem == device) return true;
  }
  if (!stem.starts_with("com") && !stem.starts_with("lpt")) return false;
  const std::string_view port = std::string_view(stem).substr(3);
  const bool superscript = port == "\xC2\xB9" || port == "\xC2\xB2" || port == "\xC2\xB3";
  return superscript || (port.size() == 1 && port[0] >= '0' && port[0] <= '9');
}

}  // namespace tenon::detail
