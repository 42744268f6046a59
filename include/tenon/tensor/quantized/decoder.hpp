#pragma once

#include <tenon/base/error.hpp>
#include <tenon/tensor/copy/convert.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/quantized/description.hpp>
#include <tenon/tensor/quantized/fast.hpp>
#include <tenon/tensor/quantized/number_reader.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace tenon::detail {

/// As much of the index of groups as the weight has bytes for. Throws if it names a group that does not
/// exist.
inline std::vector<std::int32_t> groups_in(const quantized_weight& weight) {
  const quantized_part& index = weight.parts[quantized_weight::groups];
  if (!index.present()) return {};
  std::vector<std::int32_t> groups(index.bytes.size() / (index.bits / 8));
  converter(index.type, dtype::int32, index.byte_order)(index.bytes.data(), groups.data(), groups.size());
  for (const std::int32_t group : groups) {
    if (group < 0 || static_cast<std::size_t>(group) >= weight.group_count) {
      throw error(errc::out_of_range, {"the index of groups names group ", group,
                                       ", but there are scales for ", weight.group_count, " groups"});
    }
  }
  return groups;
}

/// Turns runs of a quantized weight into floats. It keeps the scales that it read last, so each thread needs
/// its own.
class quantized_decoder {
 public:
  /// Throws if the weight's index names a group that does not exist.
  explicit quantized_decoder(const quantized_weight& weight, bool fast = fast_decoding::is_available())
      : weight_(weight),
        inner_(weight.shape.size() - 1),
        codes_(part(role::codes), fast, part(role::levels)),
        scales_(part(role::scales), fast, part(role::scale_levels)),
        zeros_(part(role::zeros), fast),
        offsets_(part(role::offsets), fast),
        scale_scales_(part(role::scale_scales), fast),
        shared_(part(role::scales).axes[inner_].shared),
        fast_(fast),
        groups_(groups_in(weight)) {
    if (!groups_.empty())
      first_indexed_ = static_cast<std::size_t>(part(role::groups).skipped * 8 / part(role::groups).bits);
    // Rows that an index has reordered come back to each group again and again.
    constexpr std::size_t most_kept = 256;
    const bool reorders = part(role::groups).present() && weight.group_axis != inner_;
    kept_.resize(reorders ? std::clamp(weight.group_count, std::size_t{1}, most_kept) : 1);
    terms_ = kept_.data();
  }

  /// Decodes `count` values from the place `first`, which counts in the row-major order of the weight's
  /// shape.
  void operator()(std::size_t first, std::size_t count, float* to) {
    for (std::size_t done = 0; done < count;) {
      locate(first + done);
      const std::size_t length = std::min({count - done, weight_.shape[inner_] - at_[inner_], piece});
      codes_(part(role::codes).row_at(at_.data()), at_[inner_], length, to + done);
      if (weight_.is_indexed(role::scales, inner_)) {
        scale_by_index(length, to + done);
      } else if (shared_ == 1) {
        scale_each(length, to + done);
      } else {
        scale_by_groups(length, to + done);
      }
      done += length;
    }
  }

  /// Asks for the codes of values in one row that will soon be decoded.
  void prefetch(std::size_t first, std::size_t count) {
    locate(first);
    const quantized_part& codes = part(role::codes);
    const std::uint64_t step = codes.axes[inner_].step;
    const std::byte* const start = codes.byte_at(codes.row_at(at_.data()).bit + at_[inner_] * step);
    const std::uint64_t size = std::min(count, weight_.shape[inner_] - at_[inner_]) * step / 8;
    for (std::size_t byte = 0; byte < size; byte += 64) prefetch_to_level_2(start + byte);
    prefetch_to_level_2(start + size);
  }

 private:
  using role = quantized_weight::role;
  static constexpr std::size_t piece = 1024;

  /// The terms of a run of groups in one row.
  struct group_terms {
    std::uint64_t row = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    std::vector<float> scales{};
    std::vector<float> zeros{};
    std::vector<float> offsets{};
  };

  [[nodiscard]] const quantized_part& part(role which) const { return weight_.parts[which]; }

  void locate(std::size_t place) {
    for (std::size_t axis = inner_; axis > 0; --axis) {
      at_[axis] = place % weight_.shape[axis];
      place /= weight_.shape[axis];
    }
    at_[0] = place;
  }

  [[nodiscard]] std::size_t group_at(std::size_t axis) const {
    return static_cast<std::size_t>(groups_[at_[axis] - first_indexed_]);
  }

  [[nodiscard]] part_row row_of(role which) const {
    std::size_t numbers[max_rank];
    for (std::size_t axis = 0; axis < inner_; ++axis) {
      numbers[axis] =
          weight_.is_indexed(which, axis) ? group_at(axis) : at_[axis] / part(which).axes[axis].shared;
    }
    return part(which).row_at(numbers);
  }

  void read_terms(std::size_t first, std::size_t count) {
    const part_row row = row_of(role::scales);
    if (kept_.size() > 1) terms_ = &kept_[group_at(weight_.group_axis) % kept_.size()];
    if (row.bit == terms_->row && first == terms_->first && count == terms_->count) return;
    terms_->row = row.bit;
    terms_->first = first;
    terms_->count = count;
    if (terms_->scales.size() < count) {
      terms_->scales.resize(count);
      terms_->zeros.resize(count, weight_.zero);
      terms_->offsets.resize(count, -0.0F);  // Adding this keeps the sign of a zero.
    }
    scales_(row, first, count, terms_->scales.data());
    if (part(role::zeros).present()) zeros_(row_of(role::zeros), first, count, terms_->zeros.data());
    if (part(role::offsets).present()) offsets_(row_of(role::offsets), first, count, terms_->offsets.data());
    if (part(role::scale_scales).present()) scale_the_scales();
    if (weight_.scale_divisor == 1) return;
    for (std::size_t i = 0; i < count; ++i) terms_->scales[i] /= weight_.scale_divisor;
  }

  void scale_the_scales() {
    const std::size_t values = part(role::scale_scales).axes[inner_].shared;
    const std::size_t groups = values == whole_axis ? whole_axis : values / shared_;
    const part_row row = row_of(role::scale_scales);
    const float offset = weight_.scale_offset;
    for (std::size_t done = 0; done < terms_->count;) {
      const std::size_t group = terms_->first + done;
      const std::size_t length = std::min(terms_->count - done, groups - group % groups);
      float outer = 0;
      scale_scales_(row, group / groups, 1, &outer);
      float* const scales = terms_->scales.data() + done;
      const bool divides = weight_.scale_scales_divide;
      for (std::size_t i = fast_ ? fast_decoding::rescale(outer, divides, offset, length, scales) : 0;
           i < length; ++i)
        scales[i] = (divides ? scales[i] / outer : scales[i] * outer) + offset;
      done += length;
    }
  }

  [[nodiscard]] float scaled(float code, std::size_t group) const {
    return terms_->scales[group] * (code - terms_->zeros[group]) + terms_->offsets[group];
  }

  [[nodiscard]] term_lists terms_from(std::size_t group) const {
    return {&terms_->scales[group], &terms_->zeros[group], &terms_->offsets[group]};
  }

  void scale_one_group(std::size_t group, std::size_t count, float* values) const {
    const std::size_t bulk = fast_ ? count / 8 * 8 : 0;
    if (bulk != 0) fast_decoding::scale_groups(terms_from(group), 1, bulk, values);
    for (std::size_t i = bulk; i < count; ++i) values[i] = scaled(values[i], group);
  }

  void scale_each(std::size_t count, float* values) {
    read_terms(at_[inner_], count);
    const bool fast = fast_ && !part(role::offsets).present();
    for (std::size_t i = fast ? fast_decoding::scale_each(terms_from(0), count, values) : 0; i < count; ++i)
      values[i] = scaled(values[i], i);
  }

  void scale_by_groups(std::size_t count, float* values) {
    const std::size_t first = at_[inner_] / shared_;
    const std::size_t groups = (at_[inner_] + count - 1) / shared_ - first + 1;
    read_terms(first, groups);
    std::size_t done = std::min(count, shared_ - at_[inner_] % shared_);
    scale_one_group(0, done, values);
    std::size_t group = 1;
    if (fast_ && shared_ % 8 == 0 && groups > 2) {
      fast_decoding::scale_groups(terms_from(1), groups - 2, shared_, values + done);
      done += (groups - 2) * shared_;
      group = groups - 1;
    }
    for (; group < groups; ++group, done += shared_)
      scale_one_group(group, std::min(shared_, count - done), values + done);
  }

  void scale_by_index(std::size_t count, float* values) {
    read_terms(0, weight_.group_count);
    const std::int32_t* const groups = &groups_[at_[inner_] - first_indexed_];
    std::size_t done = 0;
    if (fast_ && !part(role::offsets).present())
      done = fast_decoding::scale_indexed(terms_from(0), part(role::zeros).present(), groups, count, values);
    for (; done < count; ++done) values[done] = scaled(values[done], static_cast<std::size_t>(groups[done]));
  }

  const quantized_weight& weight_;
  std::size_t inner_;  // The last axis.
  number_reader codes_;
  number_reader scales_;
  number_reader zeros_;
  number_reader offsets_;
  number_reader scale_scales_;
  std::size_t shared_;  // How many values along the last axis have one scale.
  bool fast_;
  std::vector<std::int32_t> groups_;
  std::size_t first_indexed_ = 0;  // The index along the group axis at which `groups_` starts.
  std::array<std::size_t, max_rank> at_{};
  std::vector<group_terms> kept_;
  group_terms* terms_ = nullptr;  // Those for the present values.
};

}  // namespace tenon::detail
