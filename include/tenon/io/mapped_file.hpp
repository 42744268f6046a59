#pragma once

#include <tenon/io/platform/descriptor.hpp>

#include <sys/mman.h>

#include <cstddef>
#include <filesystem>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The bytes of a file, which stay at one address while this object, or one it was moved to, lives.
class mapped_file {
 public:
  explicit mapped_file(const std::filesystem::path& path) : file_(descriptor::open(path, O_RDONLY)) {
    const struct ::stat status = file_.status();
    const auto size = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
    if (size >= worth_mapping) {
      map(size);
    } else {
      drain(size != 0 ? size : worth_mapping);
    }
  }

  [[nodiscard]] std::string_view bytes() const { return bytes_; }
  [[nodiscard]] const std::filesystem::path& path() const { return file_.path(); }
  /// The bytes outlive the descriptor; `path()` does not.
  [[nodiscard]] descriptor take_descriptor() { return std::move(file_); }

 private:
  static constexpr std::size_t worth_mapping = std::size_t{1} << 15U;

  struct unmapper {
    std::size_t size;
    void operator()(char* address) const { ::munmap(address, size); }
  };

  void map(std::size_t size) {
    void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file_.handle(), 0);
    if (address == MAP_FAILED) throw system_failure("map", path());
    mapping_ = {static_cast<char*>(address), unmapper{size}};
    bytes_ = {mapping_.get(), size};
  }

  /// A pipe has no size and cannot be mapped, and a small file is read sooner.
  void drain(std::size_t block) {
    std::size_t size = 0;
    for (std::size_t count = 1; count != 0; size += count) {
      drained_.resize(size + block);
      count = file_.read_some(std::span(drained_).subspan(size));
    }
    bytes_ = {drained_.data(), size};
  }

  descriptor file_;
  std::unique_ptr<char, unmapper> mapping_{nullptr, unmapper{0}};
  std::vector<char> drained_;
  std::string_view bytes_;
};

}  // namespace tenon::detail
