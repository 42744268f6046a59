#pragma once

#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/params/dynet/collection.hpp>
#include <tenon/params/dynet/header.hpp>
#include <tenon/params/dynet/read.hpp>
#include <tenon/tensor.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::dynet {

struct loader_options {
  /// Allows a conversion that can change values, such as float32 to float16.
  bool allow_lossy = false;
};

/// DyNet's `TextFileLoader`. It indexes the file once, and checks every shape before it writes a value.
class loader {
 public:
  explicit loader(const std::filesystem::path& path, const loader_options& options = {})
      : file_(dynet::open(path, {.gradients = true})), allow_lossy_(options.allow_lossy) {}
  /// Reads the stream to its end, and keeps the text.
  explicit loader(std::istream& stream, const loader_options& options = {})
      : file_(open_stream(stream)), allow_lossy_(options.allow_lossy) {}

  /// Fills the parameters in order, and the lookups in order, from all records or those under `key`.
  template <class Tensor>
  void populate(collection<Tensor>& model, std::string_view key = {}) const {
    const std::string prefix = detail::dynet_prefix(key);
    std::vector<target> parameters;
    std::vector<target> lookups;
    for (auto* member : model.parameters()) parameters.push_back(target_of(*member));
    for (auto* member : model.lookup_parameters()) lookups.push_back(target_of(*member));
    job work{{file_, allow_lossy_}};
    assign_in_order(work, weight_kind::parameter, prefix, parameters);
    assign_in_order(work, weight_kind::lookup, prefix, lookups);
    run(work);
  }

  /// From the first record of its kind that is named `key`.
  template <class Tensor>
  void populate(parameter<Tensor>& member, std::string_view key) const {
    fill(position_of(weight_kind::parameter, key), target_of(member));
  }
  template <class Tensor>
  void populate(lookup_parameter<Tensor>& member, std::string_view key) const {
    fill(position_of(weight_kind::lookup, key), target_of(member));
  }

  /// Makes a parameter from the record `key`, and adds it to `model` under that name.
  template <class Tensor>
  parameter<Tensor>& load_param(collection<Tensor>& model, std::string_view key) const {
    parameter<Tensor> made{.name = std::string(key),
                           .batched = file_.entries()[position_of(weight_kind::parameter, key)].batched};
    populate(made, key);
    return adopt(model.add_parameter({}), std::move(made));
  }
  template <class Tensor>
  lookup_parameter<Tensor>& load_lookup_param(collection<Tensor>& model, std::string_view key) const {
    lookup_parameter<Tensor> made{.name = std::string(key)};
    populate(made, key);
    return adopt(model.add_lookup_parameter({}), std::move(made));
  }

  /// Reads the lookup `key` as an entries-by-width matrix. Each row is one entry, as the file lists it.
  template <tensor_like T>
  void read_table(std::string_view key, T& table) const {
    const std::size_t position = position_of(weight_kind::lookup, key);
    const extents& shape = file_.entries()[position].shape;
    const std::size_t axes = shape.empty() ? 0 : shape.size() - 1;
    const extents wanted{shape.empty() ? 1 : shape[axes], detail::element_count({shape.data(), axes})};
    read_part(position, 0, wanted, memory_order::row_major, detail::tensor_destination(table));
  }

  /// Reads one entry of the lookup `key`, and converts no other.
  template <tensor_like T>
  void read_entry(std::string_view key, std::size_t index, T& tensor) const {
    const std::size_t position = position_of(weight_kind::lookup, key);
    const extents shape = detail::index_of(file_).at(
        position, [&] { return detail::entry_shape(file_.entries()[position].shape, index); });
    read_part(position, index * detail::element_count(shape), shape, memory_order::column_major,
              detail::tensor_destination(tensor));
  }

 private:
  struct target {
    detail::weight_slot value;
    std::optional<detail::tensor_destination> gradient{};
    /// Gives a parameter that has no gradient one, where its tensor type can own elements.
    std::function<detail::tensor_destination()> make_gradient{};
  };

  struct job {
    detail::weight_plan plan;
    std::vector<std::pair<std::size_t, target>> gradients{};  ///< To make or zero once all is checked.
  };

  static weight_file open_stream(std::istream& stream) {
    if (stream.fail()) throw error(errc::io, "cannot read the stream");
    const auto text = std::make_shared<std::string>();
    try {
      std::array<char, 16'384> block{};
      while (const std::streamsize count = stream.rdbuf()->sgetn(block.data(), block.size())) {
        text->append(block.data(), static_cast<std::size_t>(count));
      }
    } catch (const std::ios_base::failure& failure) {
      throw error(errc::io, std::string("cannot read the stream: ") + failure.what());
    }
    return detail::open_dynet({}, text, *text, true);
  }

  template <class Member>
  static target target_of(Member& member) {
    using tensor_type = decltype(member.value);
    target result{detail::slot_of_same_shape(member.name, member.value)};
    if (member.gradient) {
      result.gradient.emplace(*member.gradient);
    } else if constexpr (detail::resizable<tensor_type>) {
      result.make_gradient = [&member] { return detail::tensor_destination(member.gradient.emplace()); };
    }
    return result;
  }

  template <class Member>
  static Member& adopt(Member& added, Member made) {
    made.weight_decay = added.weight_decay;
    return added = std::move(made);
  }

  [[nodiscard]] const detail::dynet_store& store() const {
    return static_cast<const detail::dynet_store&>(*detail::index_of(file_).store);
  }

  [[nodiscard]] std::size_t position_of(weight_kind kind, std::string_view key) const {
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

  void assign(job& work, std::size_t position, const target& to) const {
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

  void assign_in_order(job& work, weight_kind kind, std::string_view prefix,
                       std::span<const target> targets) const {
    for (std::size_t position = 0; position < file_.entries().size(); ++position) {
      const weight_entry& entry = file_.entries()[position];
      if (entry.kind != kind || !entry.name.starts_with(prefix)) continue;
      if (targets.empty()) {
        work.plan.unused(position);
      } else {
        assign(work, position, targets.front());
        targets = targets.subspan(1);
      }
    }
    for (const target& left : targets) work.plan.missing(left.value.name);
  }

  void run(const job& work) const {
    work.plan.run();
    for (const auto& [position, to] : work.gradients) {
      if (to.gradient) {
        const detail::tensor_target zeros =
            to.gradient->prepare(file_.entries()[position].shape, dtype::float32);
        std::fill_n(static_cast<std::byte*>(zeros.data), detail::byte_count(zeros.shape, zeros.type),
                    std::byte{});
      } else {
        detail::index_of(file_).read(position + 1, to.make_gradient());
      }
    }
  }

  void fill(std::size_t position, const target& to) const {
    job work{{file_, allow_lossy_}};
    assign(work, position, to);
    run(work);
  }

  void read_part(std::size_t position, std::size_t skipped, const extents& shape, memory_order order,
                 const detail::tensor_destination& to) const {
    detail::index_of(file_).at(position, [&] {
      detail::check_conversion(dtype::float32, to.check(shape, dtype::float32), allow_lossy_);
      store().fill_part(position, skipped, order, to.prepare(shape, dtype::float32));
    });
  }

  weight_file file_;
  bool allow_lossy_;
};

}  // namespace tenon::dynet
