#pragma once

// A checkpoint is `PREFIX.index`, and shards named like `PREFIX.data-00000-of-00003`.

#include <tenon/base/paths.hpp>
#include <tenon/base/text.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/codecs/pbtxt/unescape.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/folder/listing.hpp>
#include <tenon/formats/tf_checkpoint/signature.hpp>
#include <tenon/io/mapped_file.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

namespace tenon::detail::tf_checkpoint {

inline constexpr std::string_view shard_mark = ".data-";

inline std::string shard_name(std::string_view prefix, std::uint64_t number, std::uint64_t count) {
  const auto padded = [](std::uint64_t value) {
    const std::string digits = text_from({value});
    return std::string(5 - std::min<std::size_t>(5, digits.size()), '0') + digits;
  };
  return text_from({prefix, shard_mark, padded(number), "-of-", padded(count)});
}

/// The index of the checkpoint `prefix` in the folder of `path`. Without one, it is `path` itself.
inline std::filesystem::path index_beside(const std::filesystem::path& path, std::string prefix) {
  const std::filesystem::path index = path.parent_path() / path_from(prefix.append(index_ending));
  return !path.filename().empty() && is_present(index) ? index : path;
}

/// `index_for`, where the file is known to be there.
inline std::filesystem::path index_for_file(const std::filesystem::path& path) {
  const std::string name = path_text(path.filename());
  const std::size_t mark = name.rfind(shard_mark);
  const bool is_shard =
      mark != std::string::npos &&
      name.find_first_not_of("0123456789-of", mark + shard_mark.size()) == std::string::npos;
  return is_shard ? index_beside(path, name.substr(0, mark)) : path;
}

/// The index, if `path` is the prefix of a checkpoint or one of its shards. Otherwise `path`.
inline std::filesystem::path index_for(const std::filesystem::path& path) {
  return is_present(path) ? index_for_file(path) : index_beside(path, path_text(path.filename()));
}

/// Empty unless `folder` is a SavedModel with variables.
inline std::filesystem::path saved_variables(const std::filesystem::path& folder) {
  const std::filesystem::path index = folder / "variables" / "variables.index";
  return is_present(index) ? index : std::filesystem::path();
}

/// The `model_checkpoint_path` in `state`, which is protobuf text. Empty if it has none.
inline std::string latest_prefix_in(std::string_view state) {
  constexpr std::string_view field = "model_checkpoint_path:";  // The list of all has another ending.
  const std::size_t at = state.find(field);
  if (at == std::string_view::npos) return {};
  const std::string_view rest = without_leading_blanks(state.substr(at + field.size()));
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return {};
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest[0]) end += rest[end] == '\\' ? 2U : 1U;
  if (end >= rest.size()) return {};
  std::string prefix(end, '\0');
  try {
    const char* const last = pbtxt::unescaper(rest.substr(1, end - 1), prefix.data()).run();
    return {prefix.c_str(), last};
  } catch (const pbtxt::failure&) {
    return std::string(rest.substr(1, end - 1));  // Someone has typed a path of Windows.
  }
}

/// The index that the folder's `checkpoint` file names; empty if it names none. Its path may be one on the
/// machine that saved it, so the longest end of it that leads to an index in this folder counts.
inline std::filesystem::path latest_index(const std::filesystem::path& folder) {
  constexpr std::size_t longest = 4096;
  const mapped_file state(descriptor::open_regular(folder / "checkpoint"));
  const std::string prefix = latest_prefix_in(state.bytes().substr(0, longest));
  if (prefix.empty()) return {};
  std::filesystem::path found;
  std::filesystem::path ending;
  for (std::string rest = prefix + std::string(index_ending); !rest.empty();) {
    const std::size_t slash = rest.find_last_of("/\\");
    const std::string step = rest.substr(slash + 1);  // If there is none, npos + 1 is 0.
    if (step.empty() || step == "." || step == ".." || !is_plain_name(step)) break;
    ending = ending.empty() ? path_from(step) : path_from(step) / ending;
    if (is_present(folder / ending)) found = folder / ending;
    rest.resize(slash == std::string::npos ? 0 : slash);
  }
  if (!found.empty()) return found;
  throw error_at({.file = path_text(state.path())}, errc::missing,
                 {"this names the checkpoint ", quote(prefix),
                  ", which is not in the folder; open another by its .index file"});
}

}  // namespace tenon::detail::tf_checkpoint
