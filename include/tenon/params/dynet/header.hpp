#pragma once

// The line that opens a record, such as `#Parameter# /W {2,3} 97 ZERO_GRAD`, and the rules for its names.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

inline constexpr std::string_view parameter_tag = "#Parameter#";
inline constexpr std::string_view lookup_tag = "#LookupParameter#";

struct dynet_header {
  bool lookup = false;
  std::string_view name{};
  extents shape{};
  bool batched = false;  ///< The last axis is the batch of `{2,3X4}`.
  bool has_gradient = false;
  std::size_t byte_count = 0;  ///< Of the lines that follow. In a file, only a hint.
};

inline bool is_boost_archive(std::string_view bytes) {
  constexpr std::size_t signature_end = 32;  // The same words open text and binary archives.
  return bytes.substr(0, signature_end).find("serialization::archive") != std::string_view::npos;
}

inline constexpr std::string_view locale_hint = "; was the file saved under a locale with a decimal comma?";

class dynet_header_parser {
 public:
  explicit dynet_header_parser(std::string_view line) : rest_(line) {}

  dynet_header parse() {
    dynet_header header{.lookup = accept(lookup_tag)};
    if (!header.lookup && !accept(parameter_tag)) throw unexpected("#Parameter# or #LookupParameter#");
    // DyNet lets a space in a parameter's name through, so the name runs up to the dimensions.
    const std::size_t brace = rest_.rfind('{');
    if (brace == std::string_view::npos) throw unexpected("a name and dimensions such as {2,3}");
    header.name = trimmed(rest_.substr(0, brace));
    if (header.name.empty()) throw unexpected("a name");
    rest_.remove_prefix(brace + 1);
    parse_dimensions(header);

    rest_ = trimmed(rest_);
    header.byte_count = number();
    rest_ = trimmed(rest_);
    if (!rest_.empty() && rest_ != "ZERO_GRAD" && rest_ != "FULL_GRAD")
      throw unexpected("ZERO_GRAD or FULL_GRAD");
    header.has_gradient = rest_ != "ZERO_GRAD";
    return header;
  }

 private:
  static std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r";
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
  }

  void parse_dimensions(dynet_header& header) {
    if (rest_.find_first_of("X}") != 0) {
      do {
        header.shape.push_back(number());
      } while (accept(","));
    }
    const std::size_t batch = accept("X") ? number() : 1;
    header.batched = batch != 1;
    if (header.batched) header.shape.push_back(batch);
    if (!accept("}")) throw unexpected("\"}\"");
    byte_count(header.shape, dtype::float32);
  }

  std::size_t number() {
    std::size_t value = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (failure != std::errc()) throw unexpected("a count");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return value;
  }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  [[nodiscard]] error unexpected(const std::string& wanted) const {
    constexpr std::size_t shown = 40;
    const bool grouped = rest_.find_first_of(".,") == 0;
    return {errc::syntax, "expected " + wanted + ", found " + in_quotes(rest_.substr(0, shown)) +
                              std::string(grouped ? locale_hint : "")};
  }

  std::string_view rest_;
};

/// With its newline.
inline std::string dynet_header_line(const dynet_header& header) {
  const std::size_t rank = header.shape.size() - (header.batched ? 1 : 0);
  std::string line(header.lookup ? lookup_tag : parameter_tag);
  line.append(" ").append(header.name).append(" {");
  for (std::size_t axis = 0; axis < rank; ++axis)
    line.append(axis == 0 ? "" : ",").append(std::to_string(header.shape[axis]));
  if (header.batched) line += 'X' + std::to_string(header.shape[rank]);
  return line + "} " + std::to_string(header.byte_count) +
         (header.has_gradient ? " FULL_GRAD\n" : " ZERO_GRAD\n");
}

/// DyNet reads a name up to the first white space.
inline void check_dynet_name(std::string_view name) {
  if (name.empty() || std::ranges::any_of(name, [](unsigned char byte) { return byte <= ' '; })) {
    throw error(errc::invalid_argument,
                "the name " + in_quotes(name) +
                    " could not be read back: it must not be empty, or hold spaces or control characters");
  }
}

inline void check_dynet_key(std::string_view key) {
  if (key == "/" || key.find_first_of(" #") != std::string_view::npos) {
    throw error(errc::invalid_argument,
                "the key " + in_quotes(key) + " must not hold a space or '#', or be \"/\" alone");
  }
}

/// What the names under a collection's key start with.
inline std::string dynet_prefix(std::string_view key) {
  if (key.empty()) return {};
  check_dynet_key(key);
  if (!key.starts_with('/'))
    throw error(errc::invalid_argument, "a collection's key must start with '/', unlike " + in_quotes(key));
  return std::string(key) + (key.ends_with('/') ? "" : "/");
}

}  // namespace tenon::detail
