#pragma once

#include <cstddef>
#include <string>
#include <string_view>

/// Text from a file, which must not be able to steer the terminal. Control characters become `\n` or `\x1b`.
inline std::string printable(std::string_view text) {
  std::string shown;
  int continuing = 0;  // The bytes still to come of a UTF-8 character.
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool inside = continuing > 0 && byte >> 6U == 2;
    // Terminals obey U+0080 to U+009F too, encoded or bare.
    const bool high_control = byte >> 5U == 4 && !inside;
    const bool leads_one =
        byte == 0xC2 && i + 1 < text.size() && static_cast<unsigned char>(text[i + 1]) >> 5U == 4;
    continuing = inside                     ? continuing - 1
                 : byte < 0xC2 || leads_one ? 0
                 : byte < 0xE0              ? 1
                 : byte < 0xF0              ? 2
                                            : 3;
    if (byte == '\n') {
      shown += "\\n";
    } else if (byte < ' ' || byte == 0x7F || high_control || leads_one) {
      shown += {'\\', 'x', "0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    } else {
      shown += text[i];
    }
  }
  return shown;
}

/// The same for a text of several lines, whose line ends and tabs stay.
inline std::string printable_lines(std::string_view text) {
  std::string shown;
  for (std::size_t end = text.find_first_of("\n\t"); end != std::string_view::npos;
       end = text.find_first_of("\n\t")) {
    const std::size_t kept = text.substr(0, end + 1).ends_with("\r\n") ? end - 1 : end;
    shown.append(printable(text.substr(0, kept))).append(text.substr(kept, end + 1 - kept));
    text.remove_prefix(end + 1);
  }
  return shown + printable(text);
}
