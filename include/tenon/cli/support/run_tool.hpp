#pragma once

#include <tenon/cli/support/arguments.hpp>
#include <tenon/cli/support/enough_stack.hpp>
#include <tenon/cli/support/flags.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/cli/support/system.hpp>
#include <tenon/version.hpp>
#include <tenon/weights.hpp>

#include <exception>
#include <functional>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

struct tool {
  std::string name;
  std::string description;
  std::vector<argument> arguments;                             ///< Besides `reading_flags`.
  std::function<int(const tenon::open_options& reading)> run;  ///< Gives the exit status.
  int error_status = 1;
};

/// An installed tool's name starts with "tenon-", and its help uses the name that it was `called` by.
inline command_syntax syntax_of(const tool& own, std::string_view called, tenon::open_options& reading) {
  const std::string installed = "tenon-" + own.name;
  const bool is_installed = called.substr(called.find_last_of("/\\") + 1).starts_with(installed);
  command_syntax syntax{is_installed ? installed : own.name,
                        installed + ' ' + std::to_string(TENON_VERSION_MAJOR) + '.' +
                            std::to_string(TENON_VERSION_MINOR) + '.' + std::to_string(TENON_VERSION_PATCH),
                        own.description, own.arguments};
  for (argument& each : reading_flags(reading)) syntax.arguments.push_back(std::move(each));
  return syntax;
}

/// Answers `--help` and `--version`, or else runs the tool and reports its error. Gives the exit status.
inline int answer_command(std::span<char*> arguments, const tool& own) {
  [[maybe_unused]] const plain_output output;
  try {
    const std::vector<std::string> command = command_line(arguments);
    tenon::open_options reading;
    const bool runs =
        parse_arguments(syntax_of(own, command.at(0), reading), {command.begin() + 1, command.end()});
    const int status = runs ? own.run(reading) : 0;
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return status;
  } catch (const std::exception& failure) {
    std::cerr << printable_lines(with_flag_for_option(failure.what())) << '\n';
  }
  return own.error_status;
}

/// All of a tool's `main`.
inline int run_tool(std::span<char*> arguments, const tool& own) {
  return with_enough_stack([&] { return answer_command(arguments, own); });
}
