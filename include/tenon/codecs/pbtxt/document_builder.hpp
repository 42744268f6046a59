#pragma once

#include <tenon/base/text.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/events.hpp>

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

using tenon::pbtxt::document;
using tenon::pbtxt::entry;
using tenon::pbtxt::value_kind;

/// The sink that builds a `document`.
class document_builder final : public sink {
 public:
  document_builder(document& root, std::string_view text)
      : start_(text.data()), lines_(text), frames_{{&root}} {}

  void name(std::string_view name, const char* at) override {
    frames_.back() = {frames_.back().message, name, at};
  }

  void scalar(const token& value) override {
    if (value.kind == token_kind::string) {
      add(value_kind::string, value.at).text = value.text;
    } else {
      add(value.kind == token_kind::identifier ? value_kind::identifier : value_kind::number, value.at).text =
          value.signed_text();
    }
  }

  void open(const char* at) override { frames_.push_back({&add(value_kind::message, at).message}); }
  void close() override { frames_.pop_back(); }

  void open_list(const char* at, bool empty) override {
    if (empty) add(value_kind::empty_list, at);
    frames_.back().in_list = true;
  }

  void end_field() override { frames_.back().name = {}; }

  /// No schema says which fields repeat, so a field gets an index only from its second value on.
  [[nodiscard]] std::string path() const override {
    std::string joined;
    for (const frame& level : frames_) {
      if (level.name.empty()) break;
      joined += (joined.empty() ? "" : ".") + excerpt(level.name);
      const std::size_t earlier = level.message->all(level.name).size() - (&level == &frames_.back() ? 0 : 1);
      if (earlier != 0) joined += text_from({"[", earlier, "]"});
    }
    return joined;
  }

 private:
  struct frame {
    document* message;
    std::string_view name{};
    const char* name_at = nullptr;
    bool in_list = false;
  };

  entry& add(value_kind kind, const char* value_at) {
    const frame& top = frames_.back();
    const location where =
        lines_.at(static_cast<std::size_t>((top.in_list ? value_at : top.name_at) - start_));
    top.message->entries.push_back(
        {std::string(top.name), kind, {}, {}, top.in_list, where.line, where.column});
    return top.message->entries.back();
  }

  const char* start_;
  line_counter lines_;
  std::vector<frame> frames_;
};

}  // namespace tenon::detail::pbtxt
