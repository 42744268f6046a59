#pragma once

// The part of descriptor.hpp that renames and removes files. Windows lets a file that is open or mapped be
// renamed, but may refuse to replace it, and may keep its name taken after it is removed.

#include <tenon/io/platform/descriptor.hpp>
#include <tenon/io/platform/win32_handles.ipp>

#include <cstddef>
#include <cstring>
#include <filesystem>
#include <memory>
#include <new>
#include <optional>
#include <string>
#include <system_error>

namespace tenon::detail {
namespace win32 {

inline bool move_file(const std::filesystem::path& from, const std::filesystem::path& to, dword flags = 0) {
  return MoveFileExW(from.c_str(), to.c_str(), flags) != 0;
}

inline void remove_when_closed(const std::filesystem::path& path) {
  const auto remove = [&] {
    return open_briefly(path, delete_access, flag_delete_on_close | flag_open_reparse_point) != nullptr;
  };
  if (remove() || !has_attribute(path, attribute_readonly)) return;
  SetFileAttributesW(path.c_str(), attribute_archive);
  remove();
}

/// NTFS can do this since Windows 10, even if `to` is open.
inline bool replace_as_posix_does(const std::filesystem::path& from, const std::filesystem::path& to) {
  std::error_code failure;
  const std::wstring name = std::filesystem::absolute(to, failure).native();
  const owned_handle file = open_briefly(from, delete_access);
  if (failure || !file) return false;
  const std::size_t name_bytes = name.size() * sizeof(wchar_t);
  const std::size_t size = sizeof(rename_information) + name_bytes;
  const auto bytes = std::make_unique<char[]>(size);
  auto* const request = new (bytes.get()) rename_information{
      rename_information::replace_even_if_open, nullptr, static_cast<dword>(name_bytes), {}};
  std::memcpy(bytes.get() + offsetof(rename_information, name), name.c_str(), name_bytes + sizeof(wchar_t));
  return set_information(file.get(), *request, size);
}

/// Moves the old file out of the way if it must. A kill at that moment leaves it under a name that no save of
/// another file removes.
inline std::error_code replace_in_turn(const std::filesystem::path& from, const std::filesystem::path& to) {
  const replacement_turn turn;
  if (move_file(from, to, move_replace_existing | move_write_through)) return {};
  const std::error_code refusal = last_error();
  if (const dword old = GetFileAttributesW(to.c_str());
      old == invalid_attributes || (old & attribute_directory) != 0)
    return refusal;

  const std::filesystem::path aside = to.native() + L".tenon-old";
  discard_file(aside);
  if (!move_file(to, aside)) return last_error();
  if (!move_file(from, to, move_write_through)) {
    const std::error_code failure = last_error();
    move_file(aside, to);
    return failure;
  }
  discard_file(aside);
  return {};
}

}  // namespace win32

TENON_DECL std::error_code rename_over(const std::filesystem::path& from, const std::filesystem::path& to) {
  // Virus scanners and indexers hold new files for a moment.
  constexpr win32::dword longest_wait_ms = 512;
  for (win32::dword wait_ms = 1;; wait_ms *= 2) {
    if (win32::replace_as_posix_does(from, to)) return {};
    const std::error_code failure = win32::replace_in_turn(from, to);
    const bool held =
        failure.value() == win32::error_sharing_violation || failure.value() == win32::error_access_denied;
    if (!held || wait_ms > longest_wait_ms) return failure;
    win32::Sleep(wait_ms);
  }
}

TENON_DECL void discard_file(const std::filesystem::path& path) {
  if (win32::has_attribute(path, win32::attribute_directory)) return;
  // Renaming frees the name at once. A file that a power cut left under the new name is removed on the way.
  for (unsigned number = 0;; ++number) {
    const std::filesystem::path bin = path.parent_path() / text_from({".tenon-", number, ".old"});
    if (win32::move_file(path, bin)) return win32::remove_when_closed(bin);
    if (!win32::name_was_taken()) return;
    win32::remove_when_closed(bin);
  }
}

TENON_DECL std::filesystem::path link_target(const std::filesystem::path& path) {
  // MinGW's `read_symlink` knows no links.
  if (!win32::has_attribute(path, win32::attribute_reparse_point)) return {};
  const win32::owned_handle file = win32::open_briefly(path, 0);
  if (!file) return {};
  constexpr win32::dword longest_path = 32'768;
  std::wstring name(longest_path, L'\0');
  name.resize(win32::GetFinalPathNameByHandleW(file.get(), name.data(), longest_path, 0));
  if (name.starts_with(LR"(\\?\UNC\)")) {
    name.erase(2, 6);
  } else if (name.starts_with(LR"(\\?\)")) {
    name.erase(0, 4);
  }
  // Files in cloud folders have the same attribute, and lead to themselves.
  if (name.empty() || name == path.native()) return {};
  return name;
}

}  // namespace tenon::detail
