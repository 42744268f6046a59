#pragma once

// Times loads into memory that does not exist yet, from files that are cached or cold.

#include <tenon/params.hpp>
#include <tenon/threads.hpp>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <random>
#include <string>
#include <vector>

#include "../params/report.hpp"
#include "../support/timing.hpp"

namespace loading {

using paths = std::vector<std::filesystem::path>;

inline constexpr std::size_t piece = std::size_t{8} << 20U;

struct scratch_folder {
  scratch_folder() { std::filesystem::create_directory(name.path); }
  scratch_folder(const scratch_folder&) = delete;
  scratch_folder& operator=(const scratch_folder&) = delete;
  ~scratch_folder() {
    std::error_code ignored;
    std::filesystem::remove_all(name.path, ignored);
  }

  [[nodiscard]] const std::filesystem::path& path() const { return name.path; }

  [[nodiscard]] paths files(const std::string& extension) const {
    paths found;
    for (const auto& file : std::filesystem::directory_iterator(name.path)) {
      if (file.path().extension() == extension) found.push_back(file.path());
    }
    std::sort(found.begin(), found.end());
    return found;
  }

  report::scratch_file name{"loading"};
};

inline std::size_t bytes_in(const paths& files) {
  std::size_t total = 0;
  for (const auto& file : files) total += std::filesystem::file_size(file);
  return total;
}

/// Tensors of 16-bit floats with the shapes of Llama 3.2 1B. Each is another window on the same random
/// numbers.
template <class Half>
class llama {
 public:
  llama(std::size_t layers, std::size_t vocabulary) : numbers_(std::max(vocabulary, ffn) * hidden + 1000) {
    std::mt19937 random(1);
    for (Half& number : numbers_) number = Half::from_bits(static_cast<std::uint16_t>(random() & 0xBBFFU));
    add("embed_tokens.weight", {vocabulary, hidden});
    for (std::size_t i = 0; i < layers; ++i) {
      const std::string layer = "layers." + std::to_string(i);
      for (const char* name : {".input_layernorm", ".post_attention_layernorm"}) add(layer + name, {hidden});
      for (const char* name : {".q_proj", ".o_proj"}) add(layer + name, {hidden, hidden});
      for (const char* name : {".k_proj", ".v_proj"}) add(layer + name, {hidden / 4, hidden});
      for (const char* name : {".gate_proj", ".up_proj"}) add(layer + name, {ffn, hidden});
      add(layer + ".down_proj", {hidden, ffn});
    }
  }

  [[nodiscard]] tenon::weight_file file() const { return tenon::weight_file(tensors_); }

  /// `loaded` is a map of row-major tensors on the host.
  void require_equal(const auto& loaded) const {
    const tenon::weight_file own = file();
    report::require(loaded.size() == own.entries().size(), "tensors were lost");
    for (const auto& [name, tensor] : loaded) {
      const auto expected = own.template view<Half>(name);
      report::require(std::equal(expected.begin(), expected.end(), tensor.data(),
                                 tensor.data() + tensor.size(), [](float a, float b) { return a == b; }),
                      "the values differ");
    }
  }

 private:
  static constexpr std::size_t hidden = 2048;
  static constexpr std::size_t ffn = 8192;

  void add(const std::string& name, const tenon::extents& shape) {
    tensors_.emplace_back(name, tenon::tensor_view<const Half>(numbers_.data() + tensors_.size(), shape));
  }

  std::vector<Half> numbers_;
  std::vector<tenon::named_tensor> tensors_;
};

inline std::shared_ptr<char> huge_memory(std::size_t size) {
  void* const memory = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  report::require(memory != MAP_FAILED, "mmap() failed");
  ::madvise(memory, size, MADV_HUGEPAGE);
  return {static_cast<char*>(memory), [size](char* start) { ::munmap(start, size); }};
}

/// The files, cut into pieces that follow each other in one allocation.
class file_pieces {
 public:
  explicit file_pieces(const paths& files, int flags = 0) {
    for (const auto& file : files) {
      handles_.push_back(::open(file.c_str(), O_RDONLY | flags));
      for (std::size_t offset = 0, size = std::filesystem::file_size(file); offset < size; offset += piece)
        places_.emplace_back(handles_.back(), static_cast<::off_t>(offset));
    }
  }
  file_pieces(const file_pieces&) = delete;
  file_pieces& operator=(const file_pieces&) = delete;
  ~file_pieces() {
    for (const int handle : handles_) ::close(handle);
  }

  [[nodiscard]] std::size_t size() const { return places_.size(); }

  std::size_t read(std::size_t number, char* to) const {
    const ::ssize_t count = ::pread(places_[number].first, to, piece, places_[number].second);
    report::require(count > 0, "pread() failed");
    return static_cast<std::size_t>(count);
  }

 private:
  std::vector<int> handles_;
  std::vector<std::pair<int, ::off_t>> places_;
};

/// It gives what it has loaded, so that freeing that is not timed.
using contender = std::function<std::shared_ptr<void>()>;

/// `pread` in pieces of 8 MB, into one allocation with huge pages.
inline contender plain_reader(const paths& files, std::size_t threads = 1, int flags = 0) {
  return [=] {
    const file_pieces pieces(files, flags);
    const std::shared_ptr<char> memory = huge_memory(pieces.size() * piece);
    tenon::threads{threads}(pieces.size(), [&](std::size_t i) { pieces.read(i, memory.get() + i * piece); });
    return memory;
  };
}

template <class Model>
contender loader(const std::filesystem::path& path, const tenon::load_options& options = {}) {
  return [=] {
    auto model = std::make_shared<Model>();
    tenon::params::load(path, *model, options);
    return model;
  };
}

inline void drop_from_cache(const paths& files) {
  for (const auto& file : files) {
    const int handle = ::open(file.c_str(), O_RDONLY);
    ::fdatasync(handle);
    ::posix_fadvise(handle, 0, 0, POSIX_FADV_DONTNEED);
    ::close(handle);
  }
}

/// A virtual machine may give memory that stays free back to its host, and then a first touch is slow by any
/// method. So this touches and frees `bytes`.
inline void warm_memory(std::size_t bytes) {
  const std::shared_ptr<char> memory = huge_memory(bytes + 1);
  for (std::size_t place = 0; place < bytes; place += 4096) memory.get()[place] = 1;
  timing::keep(memory);
}

struct conditions {
  std::size_t memory = 0;  ///< To warm before each turn.
  paths cold{};            ///< To drop from the cache before each turn.
  std::size_t rounds = 5;
};

/// The median seconds of each contender. They take turns.
inline std::vector<double> race(const std::vector<contender>& contenders, const conditions& how) {
  std::vector<std::vector<double>> samples(contenders.size());
  for (std::size_t round = 0; round < how.rounds; ++round) {
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      drop_from_cache(how.cold);
      warm_memory(how.memory);
      std::shared_ptr<void> loaded;
      samples[i].push_back(timing::seconds_of([&] { loaded = contenders[i](); }));
    }
  }
  std::vector<double> medians(samples.size());
  std::transform(samples.begin(), samples.end(), medians.begin(), timing::median);
  return medians;
}

}  // namespace loading
