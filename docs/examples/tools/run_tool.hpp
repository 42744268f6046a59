#pragma once

#include <tenon/version.hpp>

#include <exception>
#include <iostream>
#include <span>
#include <stdexcept>
#include <string_view>
#include <vector>

#include "printable.hpp"

/// For a command line that makes no sense. `run_tool` answers it with the usage.
struct bad_usage : std::exception {};

/// All of a tool's `main`: `--help`, `--version` and the report of an error.
inline int run_tool(std::span<char*> arguments, std::string_view name, std::string_view usage,
                    void (*run)(const std::vector<std::string_view>& words)) {
  const std::vector<std::string_view> words(arguments.begin() + 1, arguments.end());
  try {
    if (words.size() == 1 && (words[0] == "--help" || words[0] == "-h")) {
      std::cout << usage;
    } else if (words.size() == 1 && words[0] == "--version") {
      std::cout << "tenon-" << name << ' ' << TENON_VERSION_MAJOR << '.' << TENON_VERSION_MINOR << '.'
                << TENON_VERSION_PATCH << '\n';
    } else {
      run(words);
    }
    if (!std::cout.flush()) throw std::runtime_error("cannot write the output");
    return 0;
  } catch (const bad_usage&) {
    std::cerr << usage;
  } catch (const std::exception& failure) {
    std::cerr << printable_lines(failure.what()) << '\n';
  }
  return 1;
}
