#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/gguf/layout.hpp>
#include <tenon/formats/gguf/read.hpp>
#include <tenon/formats/gguf/values.hpp>
#include <tenon/formats/gguf/write.hpp>
#include <tenon/formats/target.hpp>
#include <tenon/io.hpp>
#include <tenon/params/save/writing.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tenon {
namespace detail {

/// GGUF has only signed integers, so an unsigned dtype becomes the next wider signed one.
constexpr dtype nearest_gguf_dtype(dtype type) {
  switch (type) {
    case dtype::boolean:
    case dtype::uint2:
    case dtype::uint4:
      return dtype::int8;
    case dtype::uint8:
      return dtype::int16;
    case dtype::uint16:
      return dtype::int32;
    case dtype::uint32:
    case dtype::uint64:
      return dtype::int64;
    default:
      return widened(type);
  }
}

inline const gguf_tensor_type& gguf_type_for(const weight_entry& entry, bool allow_lossy) {
  const dtype type = storable_dtype(entry, nearest_gguf_dtype(entry.dtype), allow_lossy);
  for (const gguf_tensor_type& stored : gguf_tensor_types) {
    if (stored.type == type && stored.blocks == entry.blocks) return stored;
  }
  throw error_at({.path = entry.name}, errc::unsupported, {"GGUF has no ", name_of(type), " tensors"});
}

/// The pairs refer to `keys`.
inline gguf_pairs gguf_pairs_to_write(const gguf::metadata& keys) {
  gguf_pairs pairs;
  for (const auto& [key, content] : keys) {
    if (key.empty())
      throw error(errc::invalid_argument, "the metadata has an empty key, which ggml cannot read");
    pairs.list.push_back({key, content.type(), gguf_value_access::bytes(content)});
  }
  pairs.require_distinct_keys();
  // We write one file, even from a split model, so reset the count. llama.cpp's merging does the same.
  if (pairs.integer(gguf_split_count_key, 0) > 1) {
    static constexpr std::string_view zeros("\0\0\0\0\0\0\0\0", 8);
    for (gguf_pair& pair : pairs.list) {
      if (pair.key == gguf_split_count_key) pair.bytes = zeros.substr(0, pair.bytes.size());
    }
  }
  return pairs;
}

TENON_COLD inline error beyond_ggml(const std::string& limit, std::string_view name) {
  return {errc::limit,
          text_from({"ggml would refuse the file: it reads ", limit,
                     "; gguf::write with .beyond_ggml writes it anyway"}),
          {.path = excerpt(name)}};
}

inline void require_ggml_limits(const gguf_pairs& pairs, const std::vector<weight_entry>& entries) {
  if (!std::has_single_bit(pairs.alignment())) throw beyond_ggml("only powers of two", "general.alignment");
  for (const gguf_pair& pair : pairs.list) {
    if (pair.type == gguf::value_type::array && gguf_cursor(pair.bytes).type() == gguf::value_type::array)
      throw beyond_ggml("no arrays of arrays", pair.key);
  }
  for (const weight_entry& entry : entries) {
    if (entry.name.size() > 63) throw beyond_ggml("names of at most 63 bytes", entry.name);
    if (entry.shape.size() > 4) throw beyond_ggml("tensors of at most 4 axes", entry.name);
  }
}

class gguf_writer {
 public:
  gguf_writer(const gguf_pairs& pairs, const std::vector<weight_entry>& entries, bool allow_lossy)
      : alignment_(pairs.alignment()) {
    // Without a limit, a few bytes of metadata could ask for gigabytes of padding.
    constexpr std::size_t most_alignment = std::size_t{1} << 24U;
    if (alignment_ > most_alignment)
      throw error(errc::limit, "tenon writes alignments of at most 16 MiB", {.path = "general.alignment"});
    append_gguf(header_, std::uint32_t{3});
    append_gguf(header_, std::uint64_t{entries.size()});
    append_gguf(header_, std::uint64_t{pairs.list.size()});
    for (const gguf_pair& pair : pairs.list) {
      append_gguf(header_, pair.key);
      append_gguf(header_, static_cast<std::uint32_t>(pair.type));
      header_ += pair.bytes;
    }
    for (const weight_entry& entry : entries) list_tensor(entry, gguf_type_for(entry, allow_lossy));
  }

  void write(const std::filesystem::path& path, weight_feed& feed) const {
    atomic_file file(path);
    std::size_t written = 0;
    const auto put = [&](std::string_view bytes) {
      file.write(bytes);
      written += bytes.size();
    };
    const auto pad = [&] { put(std::string(gguf_padding(written, alignment_), '\0')); };

    put(header_);
    pad();
    for (std::size_t i = 0; i < dtypes_.size(); ++i) {
      feed.write(i, dtypes_[i], memory_order::row_major, put);
      pad();
    }
    file.commit();
  }

 private:
  void list_tensor(const weight_entry& entry, const gguf_tensor_type& stored) {
    append_gguf(header_, entry.name);
    append_gguf(header_, static_cast<std::uint32_t>(entry.shape.size()));
    for (const std::size_t extent : reversed(entry.shape)) append_gguf(header_, std::uint64_t{extent});
    append_gguf(header_, stored.id);
    append_gguf(header_, std::uint64_t{data_bytes_});
    data_bytes_ += located_in({.path = entry.name}, [&] { return gguf_data_bytes(entry.shape, stored); });
    data_bytes_ += gguf_padding(data_bytes_, alignment_);
    dtypes_.push_back(stored.type);
  }

  std::size_t alignment_;
  std::string header_{gguf_magic};
  std::size_t data_bytes_ = 0;
  std::vector<dtype> dtypes_;
};

}  // namespace detail

namespace gguf {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    const weight_file stored = detail::for_one_file(
        tensors,
        {.allow_lossy = options.allow_lossy, .dtype = options.dtype, .shard_bytes = options.shard_bytes});
    detail::weight_feed feed(stored, options.progress, {.keeps_blocks = true});
    const metadata inherited = options.metadata ? metadata() : metadata_of(tensors);
    const detail::gguf_pairs pairs =
        detail::gguf_pairs_to_write(options.metadata ? *options.metadata : inherited);
    const detail::gguf_writer writer(pairs, stored.entries(), options.allow_lossy);
    const bool from_gguf = detail::gguf_values::among(detail::index_of(tensors).values.get()) != nullptr;
    if (!options.beyond_ggml && !from_gguf) detail::require_ggml_limits(pairs, stored.entries());
    const bool writes_values =
        std::any_of(pairs.list.begin(), pairs.list.end(),
                    [](const detail::gguf_pair& pair) { return pair.key != detail::framework_key; });
    if (!options.force)
      detail::check_target(path, file_kind::gguf,
                           writes_values ? nullptr : &detail::open_with_limits<detail::open_gguf>);
    writer.write(path, feed);
  });
}

}  // namespace gguf
}  // namespace tenon
