#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

#include "sha256.hpp"

#ifdef _WIN32

#include <windows.h>
// It needs the above.
#include <bcrypt.h>

std::vector<std::string> testing::sha256_of(const std::vector<std::string>& contents) {
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0);
  std::vector<std::string> digests;
  for (std::string content : contents) {
    std::array<UCHAR, 32> digest{};
    if (BCryptHash(algorithm, nullptr, 0, reinterpret_cast<UCHAR*>(content.data()),
                   static_cast<ULONG>(content.size()), digest.data(), 32) != 0)
      throw std::runtime_error("cannot compute a digest");
    std::string& hex = digests.emplace_back();
    for (const UCHAR part : digest) hex += {"0123456789abcdef"[part >> 4], "0123456789abcdef"[part & 15]};
  }
  BCryptCloseAlgorithmProvider(algorithm, 0);
  return digests;
}

#else

#include "scratch_folder.hpp"

std::vector<std::string> testing::sha256_of(const std::vector<std::string>& contents) {
  if (contents.empty()) return {};
  const scratch_folder folder;
  std::string command = "cd '" + folder.path().string() + "' && sha256sum";
  for (std::size_t i = 0; i < contents.size(); ++i)
    command += ' ' + folder.file(std::to_string(i), contents[i]).filename().string();
  // NOLINTNEXTLINE(bugprone-command-processor): the reference tool, on files of the test's own.
  std::FILE* const pipe = ::popen(command.c_str(), "r");
  std::vector<std::string> digests;
  for (std::array<char, 128> line{}; std::fgets(line.data(), 128, pipe) != nullptr;)
    digests.emplace_back(line.data(), 64);
  if (::pclose(pipe) != 0) throw std::runtime_error("sha256sum failed");
  return digests;
}

#endif
