#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/params/stored_file.hpp>

#include <cstddef>
#include <filesystem>
#include <iterator>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail {

TENON_DECL stored_file::stored_file(const std::filesystem::path& path, std::size_t siblings)
    : name_(path.string()), mapping_(path) {
  constexpr std::size_t most_descriptors = 64;
  descriptor file = mapping_.take_descriptor();
  if (siblings < most_descriptors && file.regular_size()) file_ = std::move(file);
}

TENON_DECL void stored_file::copy(std::size_t offset, std::size_t size, char* to) const {
  constexpr std::size_t worth_a_call = 4096;
  while (file_ && size >= worth_a_call) {
    const std::size_t done = file_->read_some_at(offset, {to, size});
    if (done == 0)
      throw error(errc::truncated, "the file was truncated after it was opened", {.file = name_});
    offset += done;
    size -= done;
    to += done;
  }
  bytes().copy(to, size, offset);
}

TENON_DECL void stored_file::fill(const tensor_source& from, const tensor_target& to) const {
  if (!is_laid_out_as(from, to.type, to.order)) return copy_elements(from, to);
  copy(static_cast<std::size_t>(static_cast<const char*>(from.data) - bytes().data()),
       byte_count(from.shape, from.type), static_cast<char*>(to.data));
}

TENON_DECL std::filesystem::path shard_path(const std::filesystem::path& folder, const std::string& name) {
  const std::filesystem::path relative = std::filesystem::path(name).lexically_normal();
  if (relative.empty() || relative.has_root_path() || *relative.begin() == ".." ||
      name.find('\0') != std::string::npos) {
    throw error(errc::unsupported,
                "the shard " + in_quotes(name) + " is not a path inside the model's folder");
  }
  return folder / relative;
}

TENON_DECL error truncation(std::string_view what, std::size_t needed, std::size_t present, location where) {
  return {errc::truncated,
          "the file is truncated, as by a download that stopped: it has " + std::to_string(present) +
              " of the " + std::to_string(needed) + " bytes of " + std::string(what),
          std::move(where)};
}

TENON_DECL void check_data_size(std::size_t needed, std::size_t present, location where) {
  if (present < needed) throw truncation("its data", needed, present, std::move(where));
  if (present > needed) {
    throw error(errc::syntax, std::to_string(present - needed) + " bytes are left over after the last tensor",
                std::move(where));
  }
}

}  // namespace tenon::detail
