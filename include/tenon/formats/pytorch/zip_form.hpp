#pragma once

// The form since PyTorch 1.6, and that of TorchScript: a zip archive with one folder, which holds `data.pkl`
// and a member `data/KEY` for each storage.

#include <tenon/base/limits.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pickle/limits.hpp>
#include <tenon/formats/pytorch/listing.hpp>
#include <tenon/formats/pytorch/signature.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/options.hpp>

#include <algorithm>
#include <bit>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::checkpoint {

class zip_storages final : public storage_table {
 public:
  zip_storages(const zip_archive& archive, std::string folder)
      : archive_(archive), folder_(std::move(folder)) {}

  [[nodiscard]] std::optional<storage_place> find(std::string_view key) const override {
    const zip_member* const member = archive_.find(std::string(folder_).append(key));
    if (member == nullptr) return std::nullopt;
    return storage_place{.member = member, .size = member->size};
  }

  [[nodiscard]] std::uint64_t bytes() const override {
    std::uint64_t total = 0;
    for (const zip_member& member : archive_.members()) total += member.packed_size;
    return total;
  }

 private:
  const zip_archive& archive_;
  std::string folder_;
};

/// The contents of a member that describes tensors. `buffer` may get them.
inline std::string_view header_in(const zip_archive& archive, const zip_member& member, const limits& bounds,
                                  std::string& buffer) {
  if (member.size > bounds.header_bytes)
    throw past_limit(text_from({"the size of ", quote(member.name)}), "header_bytes", bounds.header_bytes);
  return zip_contents(archive, member, buffer);
}

inline std::endian byte_order_in(const zip_archive& archive, const std::string& folder,
                                 const limits& bounds) {
  const zip_member* const member = archive.find(folder + "byteorder");
  if (member == nullptr) return std::endian::little;
  std::string inflated;
  const std::string_view word = header_in(archive, *member, bounds, inflated);
  if (word != "little" && word != "big")
    throw bad_record(text_from({"has the unknown byte order ", quote(word)}));
  return word == "big" ? std::endian::big : std::endian::little;
}

/// Adds the names in a line such as `__buffers__ = ["mean", "variance", ]`.
inline void add_quoted_names(std::string_view line, string_set& names, allowance& work) {
  constexpr std::size_t bytes_for_a_name = 64;
  for (std::size_t first = line.find('"'); first != std::string_view::npos;) {
    const std::size_t last = line.find('"', first + 1);
    if (last == std::string_view::npos) return;
    work.spend(bytes_for_a_name);
    names.emplace(line.substr(first + 1, last - first - 1));
    first = line.find('"', last + 1);
  }
}

/// Notes the modules that one file of TorchScript's code declares. `scope` is its dotted name.
inline void add_script_classes(std::string_view code, const std::string& scope, script_classes& classes,
                               allowance& work) {
  string_set* lists = nullptr;
  while (!code.empty()) {
    const std::string_view line = code.substr(0, code.find('\n'));
    code.remove_prefix(line.size() < code.size() ? line.size() + 1 : line.size());
    constexpr std::string_view opening = "class ";
    constexpr std::string_view closing = "(Module):";
    if (line.starts_with(opening) && line.ends_with(closing)) {
      work.spend(scope.size());
      const std::string_view name =
          line.substr(opening.size(), line.size() - opening.size() - closing.size());
      lists = &classes[std::string(scope).append(".").append(name)];
    } else if (lists != nullptr &&
               (line.starts_with("  __parameters__") || line.starts_with("  __buffers__"))) {
      add_quoted_names(line, *lists, work);
    }
  }
}

class zip_form {
 public:
  zip_form(checkpoint_store& store, const open_options& options)
      : store_(store),
        archive_(store.zip.emplace(store.file, options.limits, options.skip_checksums).archive()),
        bounds_(limits_for_pickle(options.limits, describing_bytes(archive_))) {}

  void list(weight_index& index) {
    const zip_member& main = find_main_pickle();
    store_.main_pickle = &main;
    folder_ = folder_of(main);
    store_.byte_order = byte_order_in(archive_, folder_, bounds_);
    const zip_member* const constants = archive_.find(folder_ + "constants.pkl");
    listing entries(index, store_, bounds_);
    with_pickle(main, [&](const object& root, const pickle::machine& pickles) {
      entries.add(root, pickles, zip_storages(archive_, folder_ + "data/"),
                  constants != nullptr ? read_script_classes() : script_classes());
    });
    if (constants != nullptr) {
      with_pickle(*constants, [&](const object& root, const pickle::machine& pickles) {
        entries.add_constants(root, pickles, zip_storages(archive_, folder_ + "constants/"));
      });
    }
    entries.separate_names();
  }

 private:
  /// The bytes of the file that describe tensors: the directory, the pickles and TorchScript's code.
  static std::uint64_t describing_bytes(const zip_archive& archive) {
    std::uint64_t total = 0;
    for (const zip_member& member : archive.members()) {
      total += zip::directory_entry.size + member.name.size();
      if (member.name.ends_with(".pkl") || member.name.ends_with(".py")) total += member.packed_size;
    }
    return total;
  }

  /// A pickle that had to be inflated is kept if NumPy arrays lie in it.
  void with_pickle(const zip_member& member,
                   const std::invocable<const object&, const pickle::machine&> auto& use) {
    pickle::machine pickles(header_in(archive_, member, bounds_, store_.inflated_pickles.emplace_back()),
                            bounds_);
    use(pickles.load(), pickles);
    const auto has_array = [](const tensor_place& place) { return place.array != nullptr; };
    if (std::none_of(store_.places.begin(), store_.places.end(), has_array))
      store_.inflated_pickles.pop_back();
  }

  /// The outermost, since an archive may hold others' pickles among its extra files.
  [[nodiscard]] const zip_member& find_main_pickle() const {
    const zip_member* found = nullptr;
    for (const zip_member& member : archive_.members()) {
      if (!is_main_pickle(member.name)) continue;
      if (found == nullptr || found->name.starts_with(folder_of(member))) {
        found = &member;
      } else if (!member.name.starts_with(folder_of(*found))) {
        throw zip_failure(errc::duplicate, member, "belongs to a second checkpoint in this archive");
      }
    }
    if (found == nullptr)
      throw error(errc::wrong_format, "this zip archive is no PyTorch checkpoint: it has no data.pkl");
    return *found;
  }

  static std::string_view folder_of(const zip_member& pickle) {
    return pickle.name.substr(0, pickle.name.size() - main_pickle.size());
  }

  [[nodiscard]] script_classes read_script_classes() const {
    const std::string code_folder = folder_ + "code/";
    constexpr std::string_view extension = ".py";
    script_classes classes;
    allowance work(bounds_);
    for (const zip_member& member : archive_.members()) {
      if (!member.name.starts_with(code_folder) || !member.name.ends_with(extension)) continue;
      std::string scope(member.name.substr(code_folder.size()));
      scope.resize(scope.size() - extension.size());
      for (char& letter : scope) letter = letter == '/' ? '.' : letter;
      work.spend(member.size);
      std::string inflated;
      add_script_classes(header_in(archive_, member, bounds_, inflated), scope, classes, work);
    }
    return classes;
  }

  checkpoint_store& store_;
  const zip_archive& archive_;
  limits bounds_;
  std::string folder_;
};

}  // namespace tenon::detail::checkpoint
