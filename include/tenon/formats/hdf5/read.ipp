#pragma once

#include <tenon/error.hpp>
#include <tenon/formats/hdf5/read.hpp>
#include <tenon/formats/hdf5/store.hpp>
#include <tenon/formats/hdf5/superblock.hpp>
#include <tenon/formats/hdf5/walk.hpp>
#include <tenon/io/zip/archive.hpp>
#include <tenon/io/zip/reader.hpp>
#include <tenon/params/index/zip_file.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {
namespace h5 {

inline weight_file open_image(const hdf5_image& image, const limits& bounds,
                              std::vector<hdf5_group>* groups) {
  weight_index index{.file = image.file.name()};
  try {
    const superblock start = read_superblock(image.bytes, image.skip_checksums);
    listing found = walker(start, bounds, image.skip_checksums, groups).walk(start.root);
    const auto made = std::make_shared<store>(image, address_space(start.bytes, bounds, image.skip_checksums),
                                              std::move(found.places), std::move(found.attributes));
    index.entries = std::move(found.entries);
    index.store = made;
    index.values = made;
  } catch (const error& failure) {
    if (image.member == nullptr) throw relocated(failure, {.file = index.file});
    throw relocated(
        {failure.code(), text_from({"in the member ", quote(image.member->name), ", ", failure.message()}),
         failure.where()},
        {.file = index.file});
  }
  return file_of(std::move(index));
}

inline hdf5_image weights_in_archive(const stored_file& file, const open_options& options) {
  return located_in({.file = file.name()}, [&] {
    const auto zip = std::make_shared<const zip_file>(file, options.limits, options.skip_checksums);
    const zip_member* const member = zip->archive().find(weights_member);
    if (member == nullptr) throw error(errc::missing, {"this archive has no member ", quote(weights_member)});
    return hdf5_image_in(zip, *member);
  });
}

}  // namespace h5

TENON_DECL hdf5_image hdf5_image_in(const std::shared_ptr<const zip_file>& archive,
                                    const zip_member& member) {
  const stored_file& file = archive->file();
  return located_in({.file = file.name()}, [&]() -> hdf5_image {
    if (member.is_stored()) return {file, archive->archive().packed(member), archive, &member};
    const auto inflated = std::make_shared<const std::string>(archive->reader_of(member).contents());
    return {stored_file::in_memory(*inflated, file.name(), inflated), *inflated, archive, &member};
  });
}

TENON_DECL hdf5_contents open_hdf5_with_groups(hdf5_image image, const limits& bounds, bool skip_checksums) {
  image.skip_checksums = skip_checksums;
  std::vector<hdf5_group> groups;
  weight_file datasets = h5::open_image(image, bounds, &groups);
  return {std::move(datasets), std::move(groups)};
}

TENON_DECL weight_file open_hdf5(const stored_file& file, const open_options& options) {
  const bool is_archive = h5::is_keras_archive(file.bytes());
  hdf5_image image = is_archive ? h5::weights_in_archive(file, options) : whole_hdf5_image(file);
  image.skip_checksums = options.skip_checksums;
  return h5::open_image(image, options.limits, nullptr);
}

}  // namespace detail

namespace hdf5 {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_hdf5(detail::stored_file(path), options);
}

}  // namespace hdf5
}  // namespace tenon
