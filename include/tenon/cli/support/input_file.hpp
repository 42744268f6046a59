#pragma once

#include <tenon/identify.hpp>
#include <tenon/weights.hpp>

#ifndef _WIN32
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>
#endif

#include <tenon/cli/support/signal_cleanup.hpp>
#include <tenon/cli/support/system.hpp>

#include <array>
#include <cerrno>
#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

using tenon::detail::format_family;

/// A file that a tool was given, how to read it, and what it is. A pipe can be read only once, so it is first
/// copied. So is standard input, which is given as "-".
class input_file {
 public:
  input_file(const std::filesystem::path& given, const tenon::open_options& options)
      : path_(given),
        options_(options),
        content_(given == "-" ? tenon::file_kind::stream : tenon::identify(given)) {
    if (content_ != tenon::file_kind::stream) return;
    copy_.folder =
        std::filesystem::temp_directory_path() / ("tenon-" + std::to_string(std::random_device()()));
    if (!std::filesystem::create_directory(copy_.folder))
      throw std::runtime_error("cannot make " + copy_.release());
    std::filesystem::permissions(copy_.folder, std::filesystem::perms::owner_all);
    path_ = copy_.folder / (given == "-" ? "standard input" : given.filename());
    remove_at_signal(path_);
    if (given == "-") {
      copy_standard_input(path_);
    } else {
      copy_pipe(given, path_);
    }
    content_ = tenon::identify(path_);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] const tenon::limits& limits() const { return options_.limits; }
  [[nodiscard]] const tenon::open_options& options() const { return options_; }
  [[nodiscard]] tenon::file_kind content() const { return content_; }

  /// If the file is too damaged to be known, the reader that its name suggests can say what is wrong.
  [[nodiscard]] format_family family() const {
    const format_family known = tenon::detail::format_of(content_).family;
    return known != format_family::none ? known : tenon::detail::format_by_extension(path_text(path_)).family;
  }

 private:
  struct removed_folder {
    std::filesystem::path folder;

    std::string release() { return path_text(std::exchange(folder, {})); }
    ~removed_folder() {
      if (std::error_code ignored; !folder.empty()) std::filesystem::remove_all(folder, ignored);
    }
  };

  static void copy_standard_input(const std::filesystem::path& to) {
    std::ofstream copy(to, std::ios::binary);
    std::vector<char> block(std::size_t{1} << 20U);
    while (std::feof(stdin) == 0) {
      const std::size_t count = std::fread(block.data(), 1, block.size(), stdin);
      if (std::ferror(stdin) != 0) throw std::runtime_error("cannot read standard input");
      if (!copy.write(block.data(), static_cast<std::streamsize>(count)).flush())
        throw std::runtime_error("cannot write " + path_text(to));
    }
    if (copy.tellp() == 0) throw std::runtime_error("standard input is empty");
  }

  /// On POSIX, an ordinary open would wait for ever on a named pipe that nothing writes to.
  static void copy_pipe(const std::filesystem::path& from, const std::filesystem::path& to) {
    if (!std::filesystem::is_fifo(from))
      throw std::runtime_error(path_text(from) + ": this is a device, not a file");
    std::ofstream copy(to, std::ios::binary);
#ifdef _WIN32
    copy << tenon::detail::mapped_file(from).bytes();
#else
    constexpr int patience_ms = 2000;
    ::pollfd pipe{::open(from.c_str(), O_RDONLY | O_NONBLOCK), POLLIN, 0};
    std::array<char, 1 << 16> block{};
    for (::ssize_t count = -1; count != 0;) {
      ::poll(&pipe, 1, patience_ms);
      count = ::read(pipe.fd, block.data(), block.size());
      if (count < 0 && errno != EAGAIN && errno != EINTR)
        throw std::runtime_error(path_text(from) + ": cannot read this pipe");
      if (count > 0) copy.write(block.data(), count);
    }
    ::close(pipe.fd);
#endif
    if (copy.tellp() == 0) throw std::runtime_error(path_text(from) + ": nothing was written to this pipe");
    if (!copy.flush()) throw std::runtime_error("cannot write " + path_text(to));
  }

  std::filesystem::path path_;
  tenon::open_options options_;
  tenon::file_kind content_;
  removed_folder copy_;
};
