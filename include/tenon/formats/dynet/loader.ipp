#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/dynet/loader.hpp>
#include <tenon/formats/dynet/store.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <istream>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::dynet {

TENON_DECL weight_file loader::open_stream(std::istream& stream) {
  if (stream.fail()) throw error(errc::io, "cannot read the stream");
  const auto text = std::make_shared<std::string>();
  try {
    std::array<char, 16'384> block{};
    while (const std::streamsize count = stream.rdbuf()->sgetn(block.data(), block.size())) {
      text->append(block.data(), static_cast<std::size_t>(count));
    }
  } catch (const std::ios_base::failure& failure) {
    throw error(errc::io, {"cannot read the stream: ", failure.what()});
  }
  return detail::open_dynet(detail::stored_file::in_memory(*text, {}, text), {.gradients = true});
}

TENON_DECL const detail::dynet_store& loader::store() const {
  return static_cast<const detail::dynet_store&>(*detail::index_of(file_).store);
}

TENON_DECL std::size_t loader::position_of(weight_kind kind, std::string_view key) const {
  const location where{.file = detail::index_of(file_).file};
  if (key.empty()) throw error(errc::invalid_argument, "loading one parameter needs a key", where);
  for (std::size_t count = 1; const weight_entry* entry = file_.find(detail::repeated_name(key, count));
       ++count) {
    if (entry->kind == kind) return detail::index_of(file_).position_of(*entry);
  }
  std::vector<std::string_view> names;
  for (const weight_entry& entry : file_.entries()) {
    if (entry.kind == kind) names.emplace_back(entry.name);
  }
  throw error(errc::missing,
              (kind == weight_kind::lookup ? "no lookup parameter is named " : "no parameter is named ") +
                  detail::in_quotes(key) + detail::suggestion(key, names),
              where);
}

TENON_DECL std::vector<std::size_t> loader::positions_by_name() const {
  const std::vector<weight_entry>& entries = file_.entries();
  std::vector<std::size_t> positions(entries.size());
  for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = i;
  std::sort(positions.begin(), positions.end(),
            [&](std::size_t a, std::size_t b) { return entries[a].name < entries[b].name; });
  return positions;
}

TENON_DECL std::vector<std::size_t> loader::positions_under(std::string_view prefix) const {
  const std::vector<weight_entry>& entries = file_.entries();
  auto at = std::partition_point(by_name_.begin(), by_name_.end(),
                                 [&](std::size_t position) { return entries[position].name < prefix; });
  std::vector<std::size_t> positions;
  for (; at != by_name_.end() && entries[*at].name.starts_with(prefix); ++at) positions.push_back(*at);
  std::sort(positions.begin(), positions.end());
  return positions;
}

TENON_DECL void loader::assign(job& work, std::size_t position, const target& to) const {
  work.plan.assign(position, to.value);
  const bool in_file = store().record_of(position).has_gradient;
  if (to.gradient) {
    // A gradient that is to be zeroed must take the shape too.
    const detail::weight_slot slot{to.value.name + std::string(detail::gradient_suffix), *to.gradient};
    if (in_file) return work.plan.assign(position + 1, slot);
    work.plan.fits(position, slot);
  }
  if (in_file ? static_cast<bool>(to.make_gradient) : to.gradient.has_value())
    work.gradients.emplace_back(position, to);
}

TENON_DECL void loader::assign_in_order(job& work, weight_kind kind, std::span<const std::size_t> positions,
                                        std::span<const target> targets) const {
  for (const std::size_t position : positions) {
    if (file_.entries()[position].kind != kind) continue;
    if (targets.empty()) {
      work.plan.unused(position);
    } else {
      assign(work, position, targets.front());
      targets = targets.subspan(1);
    }
  }
  for (const target& left : targets) work.plan.missing(left.value.name);
}

TENON_DECL void loader::run(const job& work) const {
  work.plan.run();
  for (const auto& [position, to] : work.gradients) {
    if (to.gradient) {
      const detail::tensor_target zeros =
          to.gradient->prepare(file_.entries()[position].shape, dtype::float32);
      std::fill_n(static_cast<std::byte*>(zeros.data), detail::byte_count(zeros.shape, zeros.type),
                  std::byte{});
    } else {
      detail::read_entry(detail::index_of(file_), position + 1, to.make_gradient());
    }
  }
}

TENON_DECL void loader::fill(std::size_t position, const target& to) const {
  job work{{file_, allow_lossy_}};
  assign(work, position, to);
  run(work);
}

TENON_DECL void loader::read_part(std::size_t position, std::size_t skipped, const extents& shape,
                                  memory_order order, const detail::tensor_destination& to) const {
  detail::index_of(file_).at(position, [&] {
    detail::check_conversion(dtype::float32, to.check(shape, dtype::float32), allow_lossy_);
    store().fill_range(position, skipped, order, to.prepare(shape, dtype::float32));
  });
}

}  // namespace tenon::dynet
