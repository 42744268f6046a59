// The Windows side of io/platform/, header-only, with <windows.h> after tenon.

#include <tenon/io.hpp>

#if defined(_WINDOWS_) || defined(_WINNT_) || defined(near) || defined(ERROR) || defined(WIN32_LEAN_AND_MEAN)
#error "tenon has defined a macro of Windows"
#endif

#include <windows.h>

#include <array>
#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <thread>

#include "support/testing.hpp"

namespace {

namespace api = tenon::detail::win32;
using tenon::detail::descriptor;
using tenon::detail::mapped_file;
using tenon::detail::replace_file;

static_assert(api::generic_read == GENERIC_READ && api::generic_write == GENERIC_WRITE &&
              api::delete_access == DELETE &&
              api::share_all == (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE));
static_assert(api::create_new == CREATE_NEW && api::open_existing == OPEN_EXISTING &&
              api::flag_open_reparse_point == FILE_FLAG_OPEN_REPARSE_POINT &&
              api::flag_backup_semantics == FILE_FLAG_BACKUP_SEMANTICS &&
              api::flag_delete_on_close == FILE_FLAG_DELETE_ON_CLOSE &&
              api::flag_no_buffering == FILE_FLAG_NO_BUFFERING);
static_assert(api::attribute_readonly == FILE_ATTRIBUTE_READONLY &&
              api::attribute_directory == FILE_ATTRIBUTE_DIRECTORY &&
              api::attribute_archive == FILE_ATTRIBUTE_ARCHIVE &&
              api::attribute_reparse_point == FILE_ATTRIBUTE_REPARSE_POINT &&
              api::invalid_attributes == INVALID_FILE_ATTRIBUTES && api::type_disk == FILE_TYPE_DISK);
static_assert(api::error_file_not_found == ERROR_FILE_NOT_FOUND &&
              api::error_path_not_found == ERROR_PATH_NOT_FOUND &&
              api::error_access_denied == ERROR_ACCESS_DENIED &&
              api::error_sharing_violation == ERROR_SHARING_VIOLATION &&
              api::error_handle_eof == ERROR_HANDLE_EOF && api::error_file_exists == ERROR_FILE_EXISTS &&
              api::error_broken_pipe == ERROR_BROKEN_PIPE &&
              api::error_already_exists == ERROR_ALREADY_EXISTS);
static_assert(api::page_readonly == PAGE_READONLY && api::map_read == FILE_MAP_READ &&
              api::duplicate_same_access == DUPLICATE_SAME_ACCESS &&
              api::lock_fail_immediately == LOCKFILE_FAIL_IMMEDIATELY &&
              api::lock_exclusive == LOCKFILE_EXCLUSIVE_LOCK &&
              api::move_replace_existing == MOVEFILE_REPLACE_EXISTING &&
              api::move_write_through == MOVEFILE_WRITE_THROUGH &&
              api::dacl_information == DACL_SECURITY_INFORMATION);
static_assert(api::system_message_on_one_line ==
              (FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS | FORMAT_MESSAGE_MAX_WIDTH_MASK));
static_assert(sizeof(api::overlapped) == sizeof(OVERLAPPED) &&
              offsetof(api::overlapped, offset_low) == offsetof(OVERLAPPED, Offset));
static_assert(sizeof(api::security_attributes) == sizeof(SECURITY_ATTRIBUTES));
static_assert(sizeof(api::file_information) == sizeof(BY_HANDLE_FILE_INFORMATION) &&
              offsetof(api::file_information, size_high) ==
                  offsetof(BY_HANDLE_FILE_INFORMATION, nFileSizeHigh));
// MinGW 10 hides `FileRenameInfoEx`, which comes second after `FileIdExtdDirectoryRestartInfo`.
static_assert(offsetof(api::rename_information, name) == offsetof(FILE_RENAME_INFO, FileName) &&
              api::rename_information::kind == FileIdExtdDirectoryRestartInfo + 2);

auto entries_in(const testing::scratch_folder& folder) {
  return std::distance(std::filesystem::directory_iterator(folder.path()), {});
}

}  // namespace

TEST_CASE("every name comes back from its text, and bytes that are no UTF-8 throw nothing") {
  using tenon::detail::path_from;
  using tenon::detail::path_text;
  CHECK(path_text(L"aé模😀") == "a\xC3\xA9\xE6\xA8\xA1\xF0\x9F\x98\x80");
  for (const std::wstring name : {L"aé模😀", L"\xD800-\xDFFF", L"\xDBFF\xDFFF\xD800"})
    CHECK((path_from(path_text(name)).native() == name));
  CHECK((path_from("\xFF-\xE6\xA8").native() == L"\xFFFD-\xFFFD\xFFFD"));
}

TEST_CASE("an error shows its path in UTF-8") {
  CHECK(testing::message_of([] { return mapped_file(L"模é"); }) ==
        "\xE6\xA8\xA1\xC3\xA9: cannot open: No such file or directory");
}

TEST_CASE("a named pipe is read to its end, and is no regular file") {
  const std::wstring name = LR"(\\.\pipe\tenon-)" + std::to_wstring(GetCurrentProcessId());
  const auto make_pipe = [&] {
    return CreateNamedPipeW(name.c_str(), PIPE_ACCESS_OUTBOUND, 0, 2, 0, 0, 0, nullptr);
  };
  const std::string content(200'000, 'x');
  const std::jthread writer([&, pipe = make_pipe()] {
    DWORD count = 0;
    ConnectNamedPipe(pipe, nullptr);
    WriteFile(pipe, content.data(), 200'000, &count, nullptr);
    FlushFileBuffers(pipe);
    CloseHandle(pipe);
  });
  const mapped_file file(name);
  CHECK(file.bytes() == content);
  CHECK_FALSE(file.is_mapped());
}

TEST_CASE("a device or a folder is no regular file") {
  const testing::scratch_folder folder;
  for (const std::filesystem::path& path : {std::filesystem::path("NUL"), folder.path()})
    CHECK(testing::error_of([&] { return descriptor::open_regular(path); }).message() ==
          "this is not a regular file");
  CHECK(testing::error_of([&] { replace_file(folder.path(), "x"); }).code() == tenon::errc::io);
}

TEST_CASE("a file that is mapped is replaced, again and again, and goes with its last view") {
  const testing::scratch_folder folder;
  const std::string first(100'000, '1');
  const std::string second(100'000, '2');
  {
    mapped_file one(folder.file("a", first));
    static_cast<void>(one.take_descriptor());
    replace_file(folder / "a", second);
    const mapped_file two(folder / "a");
    replace_file(folder / "a", "third\r\n\x1A\n");
    CHECK(one.bytes() == first);
    CHECK(two.bytes() == second);
  }
  CHECK(testing::read_file(folder / "a") == "third\r\n\x1A\n");
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("a file that another program will not share stays whole, and the save says why") {
  const testing::scratch_folder folder;
  const auto path = folder.file("a", "old");
  const api::owned_handle held(
      CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
  CHECK(testing::error_of([&] { replace_file(path, "new"); }).message().starts_with("cannot replace: "));
  CHECK(testing::read_file(path) == "old");
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("a read-only file is not replaced") {
  const testing::scratch_folder folder;
  const auto path = folder.file("a", "old");
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_READONLY);
  CHECK(testing::contains(testing::message_of([&] { replace_file(path, "new"); }), "read-only"));
  CHECK(testing::read_file(path) == "old");
  CHECK((GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_READONLY) != 0);
  CHECK(entries_in(folder) == 1);
  SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
}

TEST_CASE("what a replacement in two steps left is removed by the next") {
  const testing::scratch_folder folder;
  for (const char* name : {"a.tenon-old", ".tenon-0.old"}) testing::write_file(folder / name, "left");
  {
    const mapped_file open(folder.file("a", "old"));
    CHECK_FALSE(api::replace_in_turn(folder.file("b", "new"), folder / "a"));
  }
  CHECK(testing::read_file(folder / "a") == "new");
  CHECK(entries_in(folder) == 1);
}

TEST_CASE("sizes and offsets past 4 GiB are whole") {
  const testing::scratch_folder folder;
  constexpr std::size_t offset = std::size_t{5} << 30U;
  {
    const api::owned_handle file = api::open_briefly(folder.file("large", ""), GENERIC_READ | GENERIC_WRITE);
    constexpr DWORD set_sparse = 0x900C4;
    DWORD count = 0;
    DeviceIoControl(file.get(), set_sparse, nullptr, 0, nullptr, 0, &count, nullptr);
    REQUIRE(WriteFile(file.get(), "end", 3, &count, api::overlapped(offset).get()));
  }
  const descriptor file = descriptor::open_regular(folder / "large");
  CHECK(file.regular_size() == offset + 3);
  std::array<char, 8> end{};
  CHECK(std::string_view(end.data(), file.read_some_at(offset, end)) == "end");
  CHECK(file.read_some_at(offset + 3, end) == 0);
  CHECK(mapped_file(folder / "large").bytes().substr(offset) == "end");
}
