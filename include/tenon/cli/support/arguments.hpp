#pragma once

// A tool describes its command line as a table, and arguments.cpp hands that to CLI11. CLI11 is slow to
// compile, so no other file includes it.

#include <concepts>
#include <functional>
#include <string>
#include <utility>
#include <vector>

struct argument {
  std::string name;        ///< Such as "--stats". A name without dashes, such as "FILE", must be given.
  std::string value_name;  ///< Empty if no value follows.
  std::string help;
  std::function<void(const std::string& value)> take;  ///< Called each time that the argument is given.
  std::vector<std::string> excludes = {};              ///< Names of other arguments.
  std::vector<std::string> needs = {};
  std::string heading = "Options";

  [[nodiscard]] argument excluding(std::vector<std::string> names) && {
    excludes = std::move(names);
    return std::move(*this);
  }

  [[nodiscard]] argument needing(std::string other) && {
    needs.push_back(std::move(other));
    return std::move(*this);
  }
};

inline argument flag(std::string name, bool& given, std::string help) {
  return {std::move(name), "", std::move(help), [&given](const std::string&) { given = true; }};
}

/// If it is given twice, the last value counts. `Text` is a string, or an optional one.
template <std::assignable_from<const std::string&> Text>
argument option(std::string name, std::string value_name, Text&& value, std::string help) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&value](const std::string& text) { value = text; }};
}

inline argument repeated_option(std::string name, std::string value_name, std::vector<std::string>& values,
                                std::string help) {
  return {std::move(name), std::move(value_name), std::move(help),
          [&values](const std::string& text) { values.push_back(text); }};
}

inline argument positional(std::string name, std::string& value, std::string help) {
  return option(std::move(name), "", value, std::move(help));
}

struct command_syntax {
  std::string program;
  std::string version;
  std::string description;
  std::vector<argument> arguments;
};

/// Calls `take` for each argument in `words`. Gives false if it has answered `--help` or `--version` instead.
/// For words that make no sense, it throws an error that ends with the usage.
bool parse_arguments(const command_syntax& syntax, const std::vector<std::string>& words);
