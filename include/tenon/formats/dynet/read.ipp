#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/dynet/read.hpp>
#include <tenon/formats/dynet/store.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

namespace tenon {
namespace detail {

TENON_DECL weight_file open_dynet(const stored_file& file, const open_options& options) {
  const auto store = located_in({.file = file.name()}, [&] { return std::make_shared<dynet_store>(file); });
  return file_of({file.name(), store->list_entries(options.gradients), store});
}

}  // namespace detail

namespace dynet {

TENON_DECL weight_file open(const std::filesystem::path& path, const open_options& options) {
  return detail::open_dynet(detail::stored_file(path), options);
}

}  // namespace dynet
}  // namespace tenon
