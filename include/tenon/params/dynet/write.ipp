#pragma once

#include <tenon/base/paths.hpp>
#include <tenon/error.hpp>
#include <tenon/io/appending_file.hpp>
#include <tenon/params/dynet/numbers.hpp>
#include <tenon/params/dynet/store.hpp>
#include <tenon/params/dynet/write.hpp>
#include <tenon/params/ordered_names.hpp>
#include <tenon/params/writing.hpp>

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon {
namespace detail {

TENON_DECL void dynet_writer::record(dynet_header header, const tensor_source& values,
                                     const tensor_source* gradient, float decay) {
  header.shape = values.shape;
  header.has_gradient = gradient != nullptr;
  header.byte_count = line_length(values, decay) + (gradient != nullptr ? line_length(*gradient, 1) : 0);
  write_(dynet_header_line(header));
  line(values, decay);
  if (gradient != nullptr) line(*gradient, 1);
}

template <class Use>
void dynet_writer::for_each_run(const tensor_source& from, memory_order order, float factor, const Use& use) {
  const std::size_t count = element_count(from.shape);
  for (std::size_t first = 0; first < count; first += run_length) {
    values_.resize(std::min(run_length, count - first));
    gather_run(from, first, values_.size(), {.data = values_.data(), .order = order});
    if (factor != 1) {
      for (float& value : values_) value *= factor;
    }
    use(std::span<const float>(values_));
  }
}

TENON_DECL std::size_t dynet_writer::line_length(const tensor_source& from, float factor) {
  constexpr std::size_t short_width = std::string_view("+inf ").size();
  std::size_t length = 1;
  for_each_run(from, from.order, factor, [&](std::span<const float> run) {
    for (const float value : run) {
      const bool finite =
          (std::bit_cast<std::uint32_t>(value) & dynet_numbers::infinity) != dynet_numbers::infinity;
      length += finite ? dynet_numbers::width : short_width;
    }
  });
  return length;
}

TENON_DECL void dynet_writer::line(const tensor_source& from, float factor) {
  constexpr std::size_t most_at_once = 8192;  // Their text stays in the cache until it is written.
  for_each_run(from, memory_order::column_major, factor, [&](std::span<const float> run) {
    while (!run.empty()) {
      const auto part = run.first(std::min(run.size(), most_at_once));
      text_.resize(part.size() * dynet_numbers::width);
      write_({text_.data(), dynet_numbers::write(part, text_.data())});
      run = run.subspan(part.size());
    }
  });
  write_("\n");
}

/// The gradient of `entry` among `tensors`, as `dynet::open` names it.
inline const weight_entry* gradient_of(const weight_file& tensors, const weight_entry& entry) {
  const weight_entry* gradient = tensors.find(entry.name + std::string(gradient_suffix));
  return gradient != nullptr && gradient->shape == entry.shape ? gradient : nullptr;
}

/// The records that `dynet::open` would list as `tensors`: for each, its name and the position of its values.
inline std::vector<std::pair<std::string_view, std::size_t>> dynet_records_for(const weight_file& tensors,
                                                                               bool allow_lossy) {
  std::vector<std::pair<std::string_view, std::size_t>> records;
  ordered_names counts;
  for (std::size_t position = 0; position < tensors.entries().size(); ++position) {
    const weight_entry& entry = tensors.entries()[position];
    storable_dtype(entry, dtype::float32, allow_lossy);
    const std::string_view name = entry.name;
    if (name.ends_with(gradient_suffix)) {
      const weight_entry* owner = tensors.find(name.substr(0, name.size() - gradient_suffix.size()));
      if (owner != nullptr && gradient_of(tensors, *owner) != nullptr) continue;
    }
    const std::string_view base = name.substr(0, name.find('#'));
    check_dynet_name(name);
    check_dynet_key(repeated_name(base, ++counts.add(base)) == name && !base.empty() ? base : name);
    records.emplace_back(base, position);
  }
  return records;
}

}  // namespace detail

namespace dynet {

TENON_DECL void write(const std::filesystem::path& path, const weight_file& tensors,
                      const write_options& options) {
  detail::located_in({.file = detail::path_text(path)}, [&] {
    const weight_file typed = detail::for_one_file(tensors, options);
    detail::weight_feed feed(typed, options.progress);
    const auto records = detail::dynet_records_for(typed, options.allow_lossy);
    detail::appending_file file(path, nullptr);
    detail::dynet_writer writer([&](std::string_view text) { file.write(text); });
    for (const auto& [name, position] : records) {
      const weight_entry& entry = typed.entries()[position];
      const detail::dynet_header header{
          .lookup = entry.kind == weight_kind::lookup, .name = name, .batched = entry.batched};
      feed.with(position, [&](const detail::tensor_source& values) {
        const weight_entry* gradient = detail::gradient_of(typed, entry);
        if (gradient == nullptr) return writer.record(header, values, nullptr, 1);
        feed.with(detail::index_of(typed).position_of(*gradient),
                  [&](const detail::tensor_source& slopes) { writer.record(header, values, &slopes, 1); });
      });
    }
    file.commit();
  });
}

}  // namespace dynet
}  // namespace tenon
