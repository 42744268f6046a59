#pragma once

#include <tenon/base/sizes.hpp>
#include <tenon/formats/dynet/header.hpp>

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <iterator>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {

inline constexpr std::string_view locale_hint = "; was the file saved under a locale with a decimal comma?";

class dynet_header_parser {
 public:
  explicit dynet_header_parser(std::string_view line) : rest_(line) {}

  dynet_header parse() {
    dynet_header header{.lookup = accept(lookup_tag)};
    if (!header.lookup && !accept(parameter_tag)) throw unexpected("#Parameter# or #LookupParameter#");
    // DyNet allows a space in a parameter's name, so the name runs up to the dimensions.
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
    std::uint64_t value = 0;
    const auto [end, failure] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (failure != std::errc()) throw unexpected("a count");
    rest_.remove_prefix(static_cast<std::size_t>(end - rest_.data()));
    return narrowed_size(value);
  }

  bool accept(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  [[nodiscard]] error unexpected(const std::string& wanted) const {
    constexpr std::size_t shown = 40;
    const bool grouped = rest_.find_first_of(".,") == 0;
    return {errc::syntax, text_from({"expected ", wanted, ", found ", quote(rest_.substr(0, shown)),
                                     grouped ? locale_hint : ""})};
  }

  std::string_view rest_;
};

}  // namespace tenon::detail
