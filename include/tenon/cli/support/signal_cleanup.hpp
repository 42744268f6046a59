#pragma once

// A signal ends a tool without running its destructors. Ctrl-C sends one, and so does a closed pipe.

#include <filesystem>

#ifdef _WIN32

inline void remove_at_signal(const std::filesystem::path& /*file*/) {}

#else

#include <unistd.h>

#include <atomic>
#include <csignal>
#include <string>

struct doomed_file {
  std::string file;
  std::string folder;
  const doomed_file* next;
};

/// The list is never freed, since a signal may come at any time.
inline std::atomic<const doomed_file*> doomed_files = nullptr;

inline void remove_doomed_files(int signal) {
  for (const doomed_file* each = doomed_files; each != nullptr; each = each->next) {
    ::unlink(each->file.c_str());
    ::rmdir(each->folder.c_str());
  }
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// Has such a signal remove the file, and then its folder if that is empty.
inline void remove_at_signal(const std::filesystem::path& file) {
  doomed_files = new doomed_file{file, file.parent_path(), doomed_files};
  for (const int signal : {SIGHUP, SIGINT, SIGPIPE, SIGTERM}) {
    if (std::signal(signal, &remove_doomed_files) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
}

#endif
