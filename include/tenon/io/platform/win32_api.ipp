#pragma once

// The part of Win32 that tenon calls. Including <windows.h> would put thousands of macros into a header-only
// program, and fix the choice of `WIN32_LEAN_AND_MEAN` for it. The types here are exactly that header's, so
// it may come before or after. A test holds the constants and layouts equal to its own.

#include <cstdarg>
#include <cstddef>
#include <cstdint>

// NOLINTBEGIN(clang-diagnostic-reserved-identifier)
struct _BY_HANDLE_FILE_INFORMATION;
struct _OVERLAPPED;
struct _SECURITY_ATTRIBUTES;
struct HINSTANCE__;
// NOLINTEND(clang-diagnostic-reserved-identifier)

namespace tenon::detail::win32 {

using dword = unsigned long;
using handle = void*;
#ifdef _WIN64
using byte_count = unsigned long long;
#else
using byte_count = unsigned long;
#endif
using any_function = std::intptr_t(__stdcall*)();

#define TENON_WIN32(result) extern "C" __declspec(dllimport) result __stdcall
TENON_WIN32(int) CloseHandle(handle);
TENON_WIN32(handle) CreateFileMappingW(handle, _SECURITY_ATTRIBUTES*, dword, dword, dword, const wchar_t*);
TENON_WIN32(handle) CreateFileW(const wchar_t*, dword, dword, _SECURITY_ATTRIBUTES*, dword, dword, handle);
TENON_WIN32(handle) CreateMutexW(_SECURITY_ATTRIBUTES*, int, const wchar_t*);
TENON_WIN32(int) DuplicateHandle(handle, handle, handle, handle*, dword, int, dword);
TENON_WIN32(int) FlushFileBuffers(handle);
TENON_WIN32(dword) FormatMessageW(dword, const void*, dword, dword, wchar_t*, dword, std::va_list*);
TENON_WIN32(int) GetComputerNameW(wchar_t*, dword*);
TENON_WIN32(handle) GetCurrentProcess();
TENON_WIN32(dword) GetFileAttributesW(const wchar_t*);
TENON_WIN32(int) GetFileInformationByHandle(handle, _BY_HANDLE_FILE_INFORMATION*);
TENON_WIN32(int) GetFileSecurityW(const wchar_t*, dword, void*, dword, dword*);
TENON_WIN32(dword) GetFileType(handle);
TENON_WIN32(dword) GetFinalPathNameByHandleW(handle, wchar_t*, dword, dword);
TENON_WIN32(dword) GetLastError();
TENON_WIN32(HINSTANCE__*) GetModuleHandleW(const wchar_t*);
TENON_WIN32(any_function) GetProcAddress(HINSTANCE__*, const char*);
TENON_WIN32(int) LockFileEx(handle, dword, dword, dword, dword, _OVERLAPPED*);
TENON_WIN32(void*) MapViewOfFile(handle, dword, dword, dword, byte_count);
TENON_WIN32(int) MoveFileExW(const wchar_t*, const wchar_t*, dword);
TENON_WIN32(int) ReadFile(handle, void*, dword, dword*, _OVERLAPPED*);
TENON_WIN32(int) ReleaseMutex(handle);
TENON_WIN32(int) SetFileAttributesW(const wchar_t*, dword);
TENON_WIN32(void) Sleep(dword);
TENON_WIN32(int) UnlockFileEx(handle, dword, dword, dword, _OVERLAPPED*);
TENON_WIN32(int) UnmapViewOfFile(const void*);
TENON_WIN32(int) VirtualUnlock(void*, byte_count);
TENON_WIN32(dword) WaitForSingleObject(handle, dword);
TENON_WIN32(int) WriteFile(handle, const void*, dword, dword*, _OVERLAPPED*);
#undef TENON_WIN32

inline constexpr dword generic_read = 0x8000'0000;
inline constexpr dword generic_write = 0x4000'0000;
inline constexpr dword delete_access = 0x1'0000;
inline constexpr dword share_all = 7;
inline constexpr dword create_new = 1;
inline constexpr dword open_existing = 3;
inline constexpr dword flag_open_reparse_point = 0x20'0000;
inline constexpr dword flag_backup_semantics = 0x200'0000;
inline constexpr dword flag_delete_on_close = 0x400'0000;
inline constexpr dword flag_no_buffering = 0x2000'0000;

inline constexpr dword attribute_readonly = 1;
inline constexpr dword attribute_directory = 0x10;
inline constexpr dword attribute_archive = 0x20;
inline constexpr dword attribute_reparse_point = 0x400;
inline constexpr dword invalid_attributes = 0xFFFF'FFFF;
inline constexpr dword type_disk = 1;

inline constexpr dword error_file_not_found = 2;
inline constexpr dword error_path_not_found = 3;
inline constexpr dword error_access_denied = 5;
inline constexpr dword error_sharing_violation = 32;
inline constexpr dword error_handle_eof = 38;
inline constexpr dword error_file_exists = 80;
inline constexpr dword error_broken_pipe = 109;
inline constexpr dword error_already_exists = 183;

inline constexpr dword page_readonly = 2;
inline constexpr dword map_read = 4;
inline constexpr dword duplicate_same_access = 2;
inline constexpr dword lock_fail_immediately = 1;
inline constexpr dword lock_exclusive = 2;
inline constexpr dword move_replace_existing = 1;
inline constexpr dword move_write_through = 8;
inline constexpr dword dacl_information = 4;
inline constexpr dword system_message_on_one_line = 0x12FF;

struct overlapped {
  explicit overlapped(std::uint64_t offset)
      : offset_low(static_cast<dword>(offset)), offset_high(static_cast<dword>(offset >> 32U)) {}
  _OVERLAPPED* get() { return reinterpret_cast<_OVERLAPPED*>(this); }

  std::uintptr_t status = 0, transferred = 0;
  dword offset_low, offset_high;
  handle event = nullptr;
};

struct security_attributes {
  _SECURITY_ATTRIBUTES* get() { return reinterpret_cast<_SECURITY_ATTRIBUTES*>(this); }

  dword size = sizeof(security_attributes);
  void* security = nullptr;
  int inherit = 0;
};

struct file_information {
  _BY_HANDLE_FILE_INFORMATION* get() { return reinterpret_cast<_BY_HANDLE_FILE_INFORMATION*>(this); }

  dword attributes, times[6], volume, size_high, size_low, links, index_high, index_low;
};

struct rename_information {
  static constexpr int kind = 22;
  static constexpr dword replace_even_if_open = 3;

  dword flags;
  handle root;
  dword name_bytes;
  wchar_t name[1];  // The rest follows.
};

/// `SetFileInformationByHandle`, which is looked up since it takes an enum that cannot be declared ahead.
template <class Information>
bool set_information(handle file, Information& information, std::size_t size = sizeof(Information)) {
  using setter = int(__stdcall*)(handle, int, void*, dword);
  const any_function found = GetProcAddress(GetModuleHandleW(L"kernel32.dll"), "SetFileInformationByHandle");
  const auto set = reinterpret_cast<setter>(reinterpret_cast<void (*)()>(found));
  return set(file, Information::kind, &information, static_cast<dword>(size)) != 0;
}

}  // namespace tenon::detail::win32
