#pragma once

#include <tenon/io/mapped_file.hpp>

#include <cstddef>
#include <iterator>
#include <span>
#include <utility>

namespace tenon::detail {

TENON_DECL mapped_file::mapped_file(descriptor file) : file_(std::move(file)), stamp_(file_.stamp()) {
  constexpr std::size_t worth_mapping = std::size_t{1} << 15U;
  const std::size_t size = file_.regular_size(stamp_).value_or(0);
  if (size >= worth_mapping) {
    mapping_ = file_.map(size);
    bytes_ = {mapping_.get(), size};
  } else {
    drain(size);
  }
}

TENON_DECL void mapped_file::drain(std::size_t expected) {
  // Asking for one byte more shows that the file ends where it should, without a second read.
  const std::size_t block = expected != 0 ? expected + 1 : std::size_t{1} << 15U;
  std::size_t size = 0;
  for (std::size_t count = 1; count != 0 && (size == 0 || size != expected); size += count) {
    drained_.resize(size + block);
    count = file_.read_some({drained_.data() + size, block});
  }
  bytes_ = {drained_.data(), size};
}

}  // namespace tenon::detail
