#pragma once

// Finds the records of a DyNet text file without converting their numbers.

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/dynet/header.hpp>
#include <tenon/formats/dynet/header_parser.hpp>
#include <tenon/formats/dynet/numbers.hpp>
#include <tenon/formats/wrong_format.hpp>
#include <tenon/io.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

inline constexpr std::size_t milestone_step = 32;

/// The lines are views of the file's text, without their ends.
struct dynet_record : dynet_header {
  std::string_view values;
  std::optional<std::string_view> gradient;
  /// The offset of every `milestone_step`th number in `values`, if the numbers differ in width.
  std::vector<std::size_t> milestones{};
};

/// Whether `line` has the length and the ending of `count` finite numbers as DyNet writes them.
inline bool is_full_width(std::string_view line, std::size_t count) {
  return line.size() % dynet_numbers::width == 0 && line.size() / dynet_numbers::width == count &&
         (line.empty() || line.ends_with(' '));
}

class dynet_indexer {
 public:
  explicit dynet_indexer(std::string_view text) : text_(text), rest_(text) {}

  std::vector<dynet_record> records() {
    std::vector<dynet_record> found;
    // Files joined with `cat` may each bring a byte order mark and blank lines.
    while (!(rest_ = without_bom(rest_)).empty()) {
      if (std::string_view line = take_line(); !dynet_numbers::next_word(line).empty()) {
        if (found.empty() && !line.starts_with('#')) reject_foreign_text(text_);
        found.push_back(take_record(line));
      }
    }
    return found;
  }

 private:
  [[noreturn]] TENON_COLD void refuse(std::string_view line, std::string_view name, errc code,
                                      text_pieces message) const {
    location where = locate(text_, static_cast<std::size_t>(line.data() - text_.data()));
    where.path = excerpt(name);
    throw error(code, message, std::move(where));
  }

  dynet_record take_record(std::string_view line) {
    if (!line_ended_ && line.find('\r') != std::string_view::npos) {
      refuse(line, {}, errc::syntax, {"lines end in CR alone; save the file with LF or CRLF"});
    }
    const std::string_view start = line.substr(0, lookup_tag.size());
    if (!line_ended_ && (line.starts_with(parameter_tag) || parameter_tag.starts_with(start) ||
                         lookup_tag.starts_with(start))) {
      refuse(line, {}, errc::truncated, {"the file is truncated inside a header"});
    }
    dynet_record record{parse_header(line), {}, {}};
    const std::size_t line_bytes = record.byte_count / (record.has_gradient ? 2 : 1);
    record.values = take_numbers(record, "values", line_bytes, record.lookup ? &record.milestones : nullptr);
    if (record.has_gradient) record.gradient = take_numbers(record, "gradient", line_bytes, nullptr);
    return record;
  }

  [[nodiscard]] dynet_header parse_header(std::string_view line) const {
    try {
      return dynet_header_parser(line).parse();
    } catch (const error& failure) {
      refuse(line, {}, failure.code(), {failure.message()});
    }
  }

  std::string_view take_numbers(const dynet_header& header, std::string_view what, std::size_t line_bytes,
                                std::vector<std::size_t>* milestones) {
    const std::size_t size = element_count(header.shape);
    const bool absent = rest_.empty();
    std::string_view line = take_line(skippable(line_bytes));
    if (absent && size != 0)
      refuse(line, header.name, errc::truncated, {"the file is truncated before the ", what});
    if (line.ends_with('\r')) line.remove_suffix(1);
    if (is_full_width(line, size)) return line;

    std::size_t count = 0;
    std::string_view last;
    for (std::string_view rest = line; !dynet_numbers::next_word(rest).empty(); ++count) {
      if (milestones != nullptr && count % milestone_step == 0)
        milestones->push_back(line.size() - rest.size());
      last = dynet_numbers::next_word(rest);
      rest.remove_prefix(last.size());
    }
    const bool may_be_cut = !line_ended_ && line.ends_with(last) && last.size() < dynet_numbers::width - 1;
    if (!line_ended_ && (count < size || (may_be_cut && count != 0))) {
      refuse(line, header.name, errc::truncated, {"the file is truncated inside the ", what});
    }
    if (line.starts_with('#'))
      refuse(line, header.name, errc::syntax, {"expected the ", what, ", found a header"});
    if (count != size) {
      refuse(line, header.name, errc::shape_mismatch, {"expected ", size, " numbers, found ", count});
    }
    return line;
  }

  /// How many bytes of a line can be skipped without looking for its end, given that its header claims
  /// `line_bytes`. DyNet overstates the length of a line with `inf` or `nan`, and the claimed end could then
  /// fall in a later record. Searching the tail for a newline catches that.
  [[nodiscard]] std::size_t skippable(std::size_t line_bytes) const {
    constexpr std::size_t tail = std::size_t{1} << 16U;
    if (line_bytes <= tail || line_bytes > rest_.size()) return 0;
    const std::string_view after = rest_.substr(line_bytes);
    const bool lands = rest_.substr(line_bytes - tail, tail).find('\n') == tail - 1 &&
                       (after.empty() || after.find_first_of("#+-") == 0);
    const bool full_width = line_bytes % dynet_numbers::width == 1 && rest_[dynet_numbers::width - 1] == ' ';
    return lands && full_width ? line_bytes - 1 : 0;
  }

  std::string_view take_line(std::size_t known_length = 0) {
    const std::string_view line = rest_.substr(0, rest_.find('\n', known_length));
    line_ended_ = line.size() < rest_.size();
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    return line;
  }

  std::string_view text_;
  std::string_view rest_;
  bool line_ended_ = true;
};

}  // namespace tenon::detail
