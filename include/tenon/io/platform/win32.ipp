#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/base/windows_names.hpp>
#include <tenon/io/platform/descriptor.hpp>
#include <tenon/io/platform/win32_handles.ipp>
#include <tenon/io/platform/win32_names.ipp>
#include <tenon/io/platform/win32_saving.ipp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <system_error>

namespace tenon::detail {
namespace win32 {

/// The standard library would give the system's words in the ANSI code page.
inline std::string words_for(std::error_code cause) {
  if (cause.category() != std::system_category()) return cause.message();
  const auto code = static_cast<dword>(cause.value());
  if (code == error_file_not_found || code == error_path_not_found)
    return std::make_error_code(std::errc::no_such_file_or_directory).message();
  std::array<wchar_t, 512> buffer{};
  const std::wstring_view words(buffer.data(),
                                FormatMessageW(system_message_on_one_line, nullptr, code, 0, buffer.data(),
                                               static_cast<dword>(buffer.size()), nullptr));
  if (words.empty()) return text_from({"Windows error ", code});
  return utf8_from(words.substr(0, words.find_last_not_of(L". \r\n") + 1));
}

inline std::size_t read(const descriptor& named, native_file file, std::span<char> buffer, _OVERLAPPED* at) {
  dword count = 0;
  if (ReadFile(handle_of(file), buffer.data(), one_call(buffer.size()), &count, at) != 0) return count;
  const std::error_code cause = last_error();
  if (cause.value() == error_handle_eof || cause.value() == error_broken_pipe) return 0;
  throw system_failure("read", named.path(), cause);
}

inline std::optional<file_stamp> stamp_from(handle file) {
  if (GetFileType(file) != type_disk) return file_stamp{};
  file_information facts{};
  if (GetFileInformationByHandle(file, facts.get()) == 0) return std::nullopt;
  const auto joined = [](dword high, dword low) { return std::uint64_t{high} << 32U | low; };
  return file_stamp{facts.volume, joined(facts.index_high, facts.index_low),
                    joined(facts.size_high, facts.size_low), joined(facts.times[5], facts.times[4]), true};
}

}  // namespace win32

TENON_DECL error system_failure(std::string_view action, const std::filesystem::path& path,
                                std::error_code cause) {
  return {errc::io, text_from({"cannot ", action, ": ", win32::words_for(cause)}), {.file = path_text(path)}};
}

TENON_DECL descriptor::descriptor(native_file handle, const std::filesystem::path& path) : handle_(handle) {
  if (handle < 0) throw system_failure("open", path, win32::last_error());
  path_ = path;
}

TENON_DECL descriptor::~descriptor() {
  if (handle_ >= 0) win32::CloseHandle(win32::handle_of(handle_));
}

TENON_DECL descriptor descriptor::open_to_read(const std::filesystem::path& path) {
  if (const native_file file = win32::open(path, win32::generic_read); file >= 0) return {file, path};
  if (win32::has_attribute(path, win32::attribute_directory))
    throw system_failure("read", path, std::make_error_code(std::errc::is_a_directory));
  const win32::replacement_turn turn;
  return {win32::open(path, win32::generic_read), path};
}

TENON_DECL descriptor descriptor::open_regular(const std::filesystem::path& path) {
  // Opening a pipe never waits here.
  if (!win32::has_attribute(path, win32::attribute_directory)) {
    if (descriptor file = open_to_read(path); file.regular_size()) return file;
  }
  throw error_at({.file = path_text(path)}, errc::io, {"this is not a regular file"});
}

TENON_DECL std::optional<descriptor> descriptor::try_open(const std::filesystem::path& path, bool direct) {
  const native_file file = win32::open(path, win32::generic_read, direct ? win32::flag_no_buffering : 0);
  if (file < 0) return std::nullopt;
  return descriptor(file, path);
}

TENON_DECL file_stamp descriptor::stamp() const {
  if (const auto found = win32::stamp_from(win32::handle_of(handle_))) return *found;
  throw system_failure("read", path_, win32::last_error());
}

TENON_DECL std::optional<file_stamp> stamp_of(const std::filesystem::path& path) {
  const win32::owned_handle file = win32::open_briefly(path, 0);
  return file ? win32::stamp_from(file.get()) : std::nullopt;
}

TENON_DECL bool descriptor::is_at(const std::filesystem::path& path) const {
  const std::optional<file_stamp> named = stamp_of(path);
  return named && named->is_same_file(stamp());
}

TENON_DECL std::shared_ptr<const char> descriptor::map(std::size_t size) const {
  // A file that is removed goes when its last handle closes, but not if it is still mapped then.
  const win32::handle process = win32::GetCurrentProcess();
  win32::handle copy = nullptr;
  if (win32::DuplicateHandle(process, win32::handle_of(handle_), process, &copy, 0, 0,
                             win32::duplicate_same_access) == 0)
    throw system_failure("map", path_, win32::last_error());
  win32::owned_handle file(copy);

  const win32::owned_handle section(
      win32::CreateFileMappingW(copy, nullptr, win32::page_readonly, 0, 0, nullptr));
  void* const address = section ? win32::MapViewOfFile(section.get(), win32::map_read, 0, 0, size) : nullptr;
  if (address == nullptr) throw system_failure("map", path_, win32::last_error());
  return {static_cast<char*>(address), [held = file.release()](char* start) {
            win32::UnmapViewOfFile(start);
            win32::CloseHandle(held);
          }};
}

TENON_DECL std::size_t descriptor::read_some(std::span<char> buffer) const {
  return win32::read(*this, handle_, buffer, nullptr);
}

TENON_DECL std::size_t descriptor::read_some_at(std::size_t offset, std::span<char> buffer) const {
  return win32::read(*this, handle_, buffer, win32::overlapped(offset).get());
}

// Windows takes such hints only when a file is opened, and reads ahead by itself.
TENON_DECL void descriptor::expect_reads_in_order() const {}
TENON_DECL void descriptor::expect_read(std::size_t /*offset*/, std::size_t /*size*/) const {}

// Windows lets nobody shorten a file that is mapped.
TENON_DECL bool fetch_pages(std::string_view /*mapping*/, std::size_t /*offset*/, std::size_t /*size*/) {
  return true;
}

TENON_DECL void drop_pages(std::string_view mapping, std::size_t offset, std::size_t size) {
  // Unlocking pages that are not locked takes them out of the working set.
  if (size != 0) win32::VirtualUnlock(const_cast<char*>(mapping.data()) + offset, size);
}

}  // namespace tenon::detail
