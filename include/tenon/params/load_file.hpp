#pragma once

#include <tenon/params/bind.hpp>
#include <tenon/params/formats.hpp>
#include <tenon/params/load.hpp>

#include <filesystem>

namespace tenon::params {

template <class T>
load_report load(const std::filesystem::path& path, T&& object, const load_options& options = {}) {
  return params::load(params::open(path, {.limits = options.limits}), object, options);
}

template <class T>
[[nodiscard]] binding bind(const std::filesystem::path& path, T&& object, const load_options& options = {}) {
  return params::bind(params::open(path, {.limits = options.limits}), object, options);
}

}  // namespace tenon::params
