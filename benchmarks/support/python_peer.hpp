#pragma once

#include <fcntl.h>
#include <unistd.h>

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <string>

#include "../params/report.hpp"

/// Python stays running, so that it takes turns with tenon. A turn costs it some tens of microseconds more.
class python_peer {
 public:
  python_peer(const std::string& python, const std::string& script) {
    int ends[2];
    report::require(::pipe(ends) == 0 && ::fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0, "pipe() failed");
    const std::string command = '"' + python + "\" \"" + script + "\" </dev/fd/" + std::to_string(ends[0]);
    answers_ = ::popen(command.c_str(), "r");  // NOLINT(bugprone-command-processor): this starts the peer.
    report::require(answers_ != nullptr, "Python did not start");
    ::close(ends[0]);
    commands_ = ends[1];
  }
  python_peer(const python_peer&) = delete;
  python_peer& operator=(const python_peer&) = delete;
  ~python_peer() {
    ::close(commands_);
    ::pclose(answers_);
  }

  /// `tensors` is how many the command must load.
  void run(const std::string& command, const std::filesystem::path& path, std::size_t tensors = 0) const {
    ::dprintf(commands_, "%s %s\n", command.c_str(), path.c_str());
    char answer[32];
    report::require(std::fgets(answer, sizeof answer, answers_) != nullptr && std::stoul(answer) == tensors,
                    "Python failed");
  }

 private:
  std::FILE* answers_;
  int commands_;
};
