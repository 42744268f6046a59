#pragma once

#include <tenon/io/zip/directory.hpp>

#include <cstddef>
#include <string_view>

namespace tenon::detail::checkpoint {

inline constexpr std::string_view main_pickle = "data.pkl";

inline bool is_main_pickle(std::string_view name) {
  return name == main_pickle || name.ends_with("/data.pkl");
}

/// Protocols 2 to 5 start by giving their number.
inline bool is_pickle(std::string_view bytes) {
  return bytes.size() >= 3 && bytes[0] == '\x80' && bytes[1] >= 2 && bytes[1] <= 5;
}

/// The form before zip archives starts with a pickle of PyTorch's magic number. Protocol 1 spells it out.
inline bool is_legacy(std::string_view bytes) {
  constexpr std::string_view number = "\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19";
  return bytes.starts_with("L119547037146038801333356L") ||
         (is_pickle(bytes) && bytes.substr(0, 32).find(number) != std::string_view::npos);
}

/// PyTorch's first form. Its first member may come after an extended header. Unlike text, it has zero bytes.
inline bool is_tar(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, 2048);
  return start.find("ustar", 257) == 257 && start.find('\0') < 257 &&
         start.find("sys_info") != std::string_view::npos;
}

/// What `torch.package` writes: Python modules, and pickles that need them.
inline bool is_package(std::string_view bytes) {
  return zip_has_member(bytes, [](std::string_view name) { return name.ends_with("/.data/extern_modules"); });
}

/// What `torch.export.save` writes. A truncated one is known by its first member, which is a weight. Before
/// PyTorch 2.8 it had no folder.
inline bool is_export(std::string_view bytes) {
  return zip_has_member(bytes, [](std::string_view name) {
    const std::string_view inner = name.substr(name.find('/') + 1);
    return inner == "archive_format" || inner == "data/weights/weight_0" ||
           name == "serialized_exported_program.json";
  });
}

/// The data.pkl of an archive refers to storages in other members. A plain pickle of tensors has the bytes
/// within it.
inline bool is_unpacked_pickle(std::string_view bytes) {
  const std::string_view start = bytes.substr(0, std::size_t{1} << 16U);
  const auto mentions = [&](std::string_view word) { return start.find(word) != std::string_view::npos; };
  return is_pickle(bytes) && mentions("torch._utils") && mentions("storage") && !mentions("_load_from_bytes");
}

inline bool is_any_form(std::string_view bytes) {
  return is_legacy(bytes) || is_tar(bytes) || zip_has_member(bytes, is_main_pickle);
}

}  // namespace tenon::detail::checkpoint
