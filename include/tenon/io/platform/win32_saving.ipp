#pragma once

// The part of descriptor.hpp that creates, writes and locks files.

#include <tenon/base/windows_names.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/io/platform/win32_handles.ipp>

#include <array>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {
namespace win32 {

/// Null if there is no such file, or its file system has no access lists.
inline std::unique_ptr<char[]> access_list_of(const std::filesystem::path& path) {
  dword size = 0;
  GetFileSecurityW(path.c_str(), dacl_information, nullptr, 0, &size);
  if (size == 0) return nullptr;
  auto list = std::make_unique<char[]>(size);
  if (GetFileSecurityW(path.c_str(), dacl_information, list.get(), size, &size) == 0) return nullptr;
  return list;
}

/// Windows stops others from reading locked bytes, so the lock is on a byte far past the end of any file.
inline constexpr std::uint64_t locked_byte = std::uint64_t{1} << 62U;

inline bool lock(native_file file, dword flags) {
  return LockFileEx(handle_of(file), lock_exclusive | flags, 0, 1, 0, overlapped(locked_byte).get()) != 0;
}

}  // namespace win32

// Every file has a name on Windows.

TENON_DECL std::optional<descriptor> descriptor::create_unnamed(const std::filesystem::path& /*folder*/,
                                                                const std::filesystem::path& /*like*/) {
  return std::nullopt;
}

TENON_DECL std::error_code descriptor::give_name(const std::filesystem::path& /*path*/) const {
  return std::make_error_code(std::errc::function_not_supported);
}

TENON_DECL std::optional<descriptor> descriptor::create_new(const std::filesystem::path& path,
                                                            const std::filesystem::path& like) {
  const std::unique_ptr<char[]> list = win32::access_list_of(like);
  win32::security_attributes access{.security = list.get()};
  const auto file = reinterpret_cast<native_file>(
      win32::CreateFileW(path.c_str(), win32::generic_read | win32::generic_write, win32::share_all,
                         access.get(), win32::create_new, 0, nullptr));
  if (file < 0 && win32::name_was_taken()) return std::nullopt;
  return descriptor(file, like);
}

TENON_DECL std::optional<descriptor> descriptor::open_to_lock(const std::filesystem::path& path) {
  const native_file file = win32::open(path, win32::generic_read, win32::flag_open_reparse_point);
  if (file < 0) return std::nullopt;
  return descriptor(file, path);
}

/// `read_some_at` and `overwrite` move the file's position, so every write says where it goes.
inline constexpr std::uint64_t end_of_file = ~std::uint64_t{0};

TENON_DECL void descriptor::write(std::string_view bytes) const { overwrite(end_of_file, bytes); }

TENON_DECL void descriptor::overwrite(std::uint64_t offset, std::string_view bytes) const {
  for (win32::dword count = 0; !bytes.empty(); bytes.remove_prefix(count)) {
    if (win32::WriteFile(win32::handle_of(handle_), bytes.data(), win32::one_call(bytes.size()), &count,
                         win32::overlapped(offset).get()) == 0)
      throw system_failure("write", path_, win32::last_error());
    if (offset != end_of_file) offset += count;
  }
}

TENON_DECL void descriptor::flush_to_disk() const {
  if (win32::FlushFileBuffers(win32::handle_of(handle_)) == 0)
    throw system_failure("write", path_, win32::last_error());
}

TENON_DECL std::optional<file_access> access_of(const std::filesystem::path& /*path*/) {
  return std::nullopt;
}

TENON_DECL void descriptor::set_access(file_access /*access*/) const {}

TENON_DECL bool is_read_only(const std::filesystem::path& path) {
  return win32::has_attribute(path, win32::attribute_readonly);
}

TENON_DECL void descriptor::lock() const { win32::lock(handle_, 0); }

TENON_DECL bool descriptor::try_lock() const { return win32::lock(handle_, win32::lock_fail_immediately); }

TENON_DECL void descriptor::unlock() const {
  win32::UnlockFileEx(win32::handle_of(handle_), 0, 1, 0, win32::overlapped(win32::locked_byte).get());
}

TENON_DECL void flush_folder(const std::filesystem::path& folder) {
  if (const win32::owned_handle open = win32::open_briefly(folder / ".", win32::generic_write))
    win32::FlushFileBuffers(open.get());
}

TENON_DECL std::string machine_name() {
  std::array<wchar_t, 256> name{};
  auto size = static_cast<win32::dword>(name.size());
  win32::GetComputerNameW(name.data(), &size);
  return utf8_from(name.data());
}

TENON_DECL std::uint64_t random_bits() {
  std::random_device source;
  return std::uint64_t{source()} << 32U | source();
}

}  // namespace tenon::detail
