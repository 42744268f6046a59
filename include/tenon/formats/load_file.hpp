#pragma once

#include <tenon/formats/any_format.hpp>
#include <tenon/params/load/bind.hpp>
#include <tenon/params/load/load.hpp>

#include <filesystem>

namespace tenon::detail {

inline open_options for_opening(const load_options& options) {
  return {.limits = options.limits, .variant = options.variant, .revision = options.revision};
}

}  // namespace tenon::detail

namespace tenon::params {

template <class T>
load_report load(const std::filesystem::path& path, T&& object, const load_options& options = {}) {
  return params::load(params::open(path, detail::for_opening(options)), object, options);
}

template <class T>
[[nodiscard]] binding bind(const std::filesystem::path& path, T&& object, const load_options& options = {}) {
  return params::bind(params::open(path, detail::for_opening(options)), object, options);
}

template <class T>
[[nodiscard]] load_plan plan(const std::filesystem::path& path, T&& object,
                             const load_options& options = {}) {
  return params::plan(params::open(path, detail::for_opening(options)), object, options);
}

}  // namespace tenon::params
