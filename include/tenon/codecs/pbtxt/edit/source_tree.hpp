#pragma once

// Where each field and value stands in a text.

#include <tenon/codecs/pbtxt/events.hpp>
#include <tenon/codecs/pbtxt/scan.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

constexpr bool has_char(std::string_view text, char wanted) {
  return text.find(wanted) != std::string_view::npos;
}

constexpr bool spells_message(std::string_view value) {
  return value.starts_with('{') || value.starts_with('<');
}

constexpr std::string_view without_brackets(std::string_view text) { return text.substr(1, text.size() - 2); }

struct source_field;

struct source_value {
  std::string_view text{};  ///< A message's includes its brackets, unless it is the whole file.
  std::vector<source_field> fields;
};

struct source_field {
  std::string name{};
  std::string_view text{};  ///< From the name to the end of the value or list.
  std::string_view head{};  ///< What stands before the value or list.
  std::size_t name_size = 0;
  bool has_colon = false;
  bool is_list = false;
  std::vector<source_value> values{};
};

/// The sink that builds the tree. Events give only the starts of tokens, so it finds their ends itself.
class source_tree_builder final : public sink {
 public:
  explicit source_tree_builder(source_value& root)
      : end_(root.text.data() + root.text.size()), open_{&root} {}

  void name(std::string_view name, const char* at) override {
    const char* name_end = at + name.size();
    if (*at == '[') {
      for (name_end = at; *name_end != ']';) name_end = next_token(name_end + 1);
      ++name_end;
    }
    const char* const next = next_token(name_end);
    const bool has_colon = next != end_ && *next == ':';
    const std::string_view head = between(at, has_colon ? next_token(next + 1) : next);
    open_.back()->fields.push_back({std::string(name), {}, head, between(at, name_end).size(), has_colon});
  }

  void scalar(const token& value) override {
    if (value.kind == token_kind::string) {
      for (const char* at = value.at; at != end_ && (*at == '"' || *at == '\''); at = next_token(last_end_))
        last_end_ = scan_string(at, end_) + 1;
    } else {
      last_end_ = value.text.data() + value.text.size();
    }
    field().values.push_back({between(value.at, last_end_), {}});
  }

  void open(const char* at) override {
    last_end_ = at + 1;
    field().values.push_back({between(at, last_end_), {}});
    open_.push_back(&field().values.back());
  }

  void close() override {
    if (open_.size() == 1) return;
    const char* bracket = next_token(last_end_);
    if (*bracket == ',' || *bracket == ';') bracket = next_token(bracket + 1);
    last_end_ = bracket + 1;
    open_.back()->text = between(open_.back()->text.data(), last_end_);
    open_.pop_back();
  }

  void open_list(const char* at, bool /*empty*/) override {
    field().is_list = true;
    last_end_ = at + 1;
  }

  void end_field() override {
    if (field().is_list) last_end_ = next_token(last_end_) + 1;
    field().text = between(field().head.data(), last_end_);
  }

  /// The text was parsed before, so it has no error to place.
  [[nodiscard]] std::string path() const override { return {}; }

 private:
  [[nodiscard]] source_field& field() const { return open_.back()->fields.back(); }
  [[nodiscard]] const char* next_token(const char* at) const { return skip_any_blanks(at, end_); }

  const char* end_;
  const char* last_end_ = nullptr;  ///< Of the last value or bracket.
  std::vector<source_value*> open_;
};

}  // namespace tenon::detail::pbtxt
