#pragma once

// What the tools do differently on Windows. All their text is UTF-8, whatever its code page is.

#include <tenon/io.hpp>

#include <cstdio>
#include <span>
#include <string>
#include <vector>

using tenon::detail::path_from;
using tenon::detail::path_text;

#ifdef _WIN32

#include <fcntl.h>
#include <io.h>
#include <windows.h>

/// Those of `main` have lost each character that the code page lacks.
inline std::vector<std::string> command_line(std::span<char*> /*arguments*/) {
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (int i = 0; i < count; ++i) words.push_back(path_text(wide[i]));
  LocalFree(wide);
  return words;
}

/// While it lives, input and output keep their line ends, and a console shows UTF-8.
class plain_output {
 public:
  plain_output() {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    SetConsoleOutputCP(CP_UTF8);
  }
  plain_output(const plain_output&) = delete;
  plain_output& operator=(const plain_output&) = delete;
  ~plain_output() { SetConsoleOutputCP(code_page_); }

 private:
  UINT code_page_ = GetConsoleOutputCP();
};

/// Whether standard error is a terminal that obeys escape sequences.
inline bool errors_go_to_terminal() {
  DWORD mode = 0;
  return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &mode) != 0 &&
         (mode & ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

inline bool output_goes_to_terminal() { return _isatty(_fileno(stdout)) != 0; }

#else

#include <unistd.h>

inline std::vector<std::string> command_line(std::span<char*> arguments) {
  return {arguments.begin(), arguments.end()};
}

struct plain_output {};

inline bool errors_go_to_terminal() { return ::isatty(STDERR_FILENO) != 0; }
inline bool output_goes_to_terminal() { return ::isatty(STDOUT_FILENO) != 0; }

#endif
