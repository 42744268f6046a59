#pragma once

// The filters that a dataset's chunks went through, and how to undo them.

#include <tenon/base/compiler.hpp>
#include <tenon/formats/hdf5/checksums.hpp>
#include <tenon/formats/hdf5/fields.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/inflater.hpp>
#include <tenon/io/zip/records.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::h5 {

enum class filter_id : std::uint16_t { deflate = 1, shuffle = 2, fletcher32 = 3 };

struct filter {
  filter_id id;
  std::size_t width;  ///< Of the elements that shuffle splits into bytes.
};

struct pipeline {
  std::vector<filter> filters{};  ///< In the order of writing. Each kind occurs at most once.
  std::string obstacle{};         ///< Why tenon cannot undo them. The text follows "it" in a message.

  /// Whether one of the filters before `end` is `id`, and was applied to a chunk that has the mask `skipped`.
  [[nodiscard]] bool applied(filter_id id, std::uint32_t skipped, std::size_t end) const {
    for (std::size_t i = 0; i < end; ++i) {
      if (filters[i].id == id && (skipped >> i & 1U) == 0) return true;
    }
    return false;
  }

  /// What a chunk of `size` bytes has become after the filters before `end`, had it not been deflated.
  [[nodiscard]] std::size_t grown(std::size_t size, std::uint32_t skipped, std::size_t end) const {
    return size + (applied(filter_id::fletcher32, skipped, end) ? 4 : 0);
  }
};

/// The library leaves the names of its own filters out of newer files.
inline std::string filter_name(std::uint64_t id, std::string_view stored) {
  constexpr std::array<std::string_view, 7> own{"",     "gzip", "shuffle",    "fletcher32",
                                                "szip", "nbit", "scaleoffset"};
  const std::string_view name = id < own.size() ? own[static_cast<std::size_t>(id)] : before_nul(stored);
  return text_from({"the filter ", id, name.empty() ? "" : ", ", excerpt(name)});
}

inline pipeline read_pipeline(std::string_view message) {
  pipeline found;
  if (message.empty()) return found;
  fields body(message, "a dataset's filters");
  const bool is_padded = body.number(1) == 1;
  const std::uint64_t count = body.number(1);
  if (is_padded) body.bytes(6);
  while (found.filters.size() < count) {
    const std::uint64_t id = body.number(2);
    const std::uint64_t name_size = is_padded || id >= 256 ? body.number(2) : 0;
    body.bytes(2);  // Whether it is optional.
    const std::uint64_t settings_size = 4 * body.number(2);
    const std::string_view name = body.bytes(name_size);
    fields settings(is_padded ? body.padded_bytes(settings_size) : body.bytes(settings_size), "a filter");
    const auto known = static_cast<filter_id>(id);
    if (id < 1 || id > 3)
      return {.obstacle = text_from({"went through ", filter_name(id, name), ", which tenon cannot undo"})};
    if (found.applied(known, 0, found.filters.size()))
      return {.obstacle = text_from({"went through ", filter_name(id, name), " twice"})};
    found.filters.push_back(
        {known, known == filter_id::shuffle ? static_cast<std::size_t>(settings.number(4)) : 0});
  }
  return found;
}

/// Shuffle stores the first byte of every element, then every second byte, and so on.
TENON_ALWAYS_INLINE inline void interleave(const char* TENON_RESTRICT from, std::size_t count,
                                           std::size_t width, char* TENON_RESTRICT to) {
  const auto move = [&](std::size_t i) {
    TENON_UNROLL(4)
    for (std::size_t byte = 0; byte < width; ++byte) to[i * width + byte] = from[byte * count + i];
  };
  constexpr std::size_t lanes = 16;
  std::size_t done = 0;
  for (; count - done >= lanes; done += lanes) {
    for (std::size_t lane = 0; lane < lanes; ++lane) move(done + lane);
  }
  for (; done < count; ++done) move(done);
}

/// Undoes the filters of one chunk after another, in two buffers that it reuses.
class chunk_decoder {
 public:
  chunk_decoder(const pipeline& steps, std::size_t chunk_bytes, bool skip_checksums)
      : steps_(steps), chunk_bytes_(chunk_bytes), skip_checksums_(skip_checksums) {}

  /// Where the caller puts the chunk as it is stored.
  char* input(std::size_t size) {
    char* const place = next_buffer(size);
    bytes_ = {place, size};
    return place;
  }

  /// Gives the chunk's `chunk_bytes` bytes.
  const char* decode(std::uint32_t skipped) {
    for (std::size_t i = steps_.filters.size(); i-- > 0;) {
      if ((skipped >> i & 1U) != 0) continue;
      const filter& step = steps_.filters[i];
      if (step.id == filter_id::deflate) inflate(steps_.grown(chunk_bytes_, skipped, i));
      if (step.id == filter_id::shuffle && step.width > 1) unshuffle(step.width);
      if (step.id == filter_id::fletcher32) take_fletcher32();
    }
    if (bytes_.size() != chunk_bytes_) throw damage(what, "has the wrong size");
    return bytes_.data();
  }

 private:
  static constexpr std::string_view what = "a chunk";

  char* next_buffer(std::size_t size) {
    current_ = 1 - current_;
    if (buffers_[current_].size() < size) buffers_[current_].resize(size);
    return buffers_[current_].data();
  }

  std::string_view take_checksum() {
    if (bytes_.size() < 4) throw damage(what, "ends too soon");
    const std::string_view checksum = bytes_.substr(bytes_.size() - 4);
    bytes_.remove_suffix(4);
    return checksum;
  }

  void take_fletcher32() {
    const std::uint64_t stored = little_endian_at(take_checksum(), 0, 4);
    if (!skip_checksums_ && !has_fletcher32(bytes_, stored)) throw checksum_failure(what);
  }

  /// zlib puts two bytes before a deflate stream, and a big-endian checksum after it.
  void inflate(std::size_t size) {
    const std::uint64_t stored = reversed_bytes(little_endian_at(take_checksum(), 0, 4)) >> 32U;
    fields stream(bytes_, what);
    constexpr std::uint64_t method_and_dictionary = 0x200F;
    if ((stream.number(2) & method_and_dictionary) != zip::deflated) throw damage(what, "is no zlib stream");
    inflater in(stream.rest(), std::string(what));
    in.read(input(size), size);
    in.expect_end();
    if (!skip_checksums_ && !has_adler32(bytes_, stored)) throw checksum_failure(what);
  }

  void unshuffle(std::size_t width) {
    const std::string_view from = bytes_;
    char* const to = input(from.size());
    const std::size_t count = from.size() / width;
    // With a constant width, the compiler makes vector code.
    if (width == 4) {
      interleave(from.data(), count, 4, to);
    } else if (width == 2) {
      interleave(from.data(), count, 2, to);
    } else {
      interleave(from.data(), count, width, to);
    }
    from.copy(to + count * width, from.size() % width, count * width);
  }

  const pipeline& steps_;
  std::size_t chunk_bytes_;
  bool skip_checksums_;
  std::array<std::vector<char>, 2> buffers_;
  std::size_t current_ = 0;
  std::string_view bytes_;  ///< In the current buffer.
};

}  // namespace tenon::detail::h5
