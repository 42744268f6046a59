#pragma once

// Runs the plan of a load backwards: each entry that a member would take gets that member's elements.

#include <tenon/params/index/joined_store.hpp>
#include <tenon/params/index/weight_groups.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/plan.hpp>
#include <tenon/params/load/spellings.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/params/save/sources.hpp>
#include <tenon/tensor/quantized/views.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace tenon::detail {

/// Stands where a load has its views, and so learns where each entry would go.
class entry_replacer final : public weight_viewer {
 public:
  entry_replacer(const weight_file& like, std::optional<dtype> type) : index_(index_of(like)), type_(type) {
    store_->add_whole(like);
  }

  /// For each slot, its member's elements.
  const weight_slot* first_slot = nullptr;
  std::vector<weight_source> members;

  std::optional<stored_view> take(const weight_index& original, const placement& placed,
                                  const weight_slot& slot) override {
    const weight_source& member = members[static_cast<std::size_t>(&slot - first_slot)];
    const target_box whole{
        .shape = placed.shape,
        .strides = slot.flat ? strides_of(placed.shape, memory_order::row_major) : member.layout().strides};
    for (const fill_part& part : placed.parts) {
      const target_box box = box_for(part, original, placed.arranged, whole);
      weight_source source = member.part(box.first, box.shape, box.strides);
      source.is_transposed = placed.arranged.transposed;
      if (part.from.position == not_stored) {
        require_zeros(source);
      } else if (const grouped_weight* const weight = original.store->origin(part.from.position).grouped;
                 weight != nullptr && !type_) {
        replace_parts(*weight, source);
      } else {
        const weight_file& like = store_->files[0];
        replace(index_of(like).position_of(*like.find(original.entries[part.from.position].name)),
                std::move(source));
      }
    }
    return member.layout();
  }

  weight_file finish() {
    store_->files.emplace_back(replacements_);
    index_.store = store_;
    return file_of(std::move(index_));
  }

 private:
  template <class Tensor>
  static Tensor contents_of(const weight_source& source) {
    Tensor contents;
    weight_file({named_tensor({}, source)}).read("", contents, {.allow_lossy = true});
    return contents;
  }

  /// Comparing values would make a NaN differ from itself.
  static bool have_same_bits(const weight_source& a, const weight_source& b) {
    if (a.layout().dtype == b.layout().dtype) return contents_of<any_tensor>(a) == contents_of<any_tensor>(b);
    const auto wide_a = contents_of<tensor<double>>(a);
    const auto wide_b = contents_of<tensor<double>>(b);
    return chars_of(source_of(wide_a)) == chars_of(source_of(wide_b));
  }

  static void require_zeros(const weight_source& source) {
    const auto values = contents_of<std::vector<double>>(source);
    if (std::all_of(values.begin(), values.end(), [](double value) { return value == 0; })) return;
    throw error(errc::unsupported, "a part that the file lacks is no longer zeros, and would be lost");
  }

  static error not_quantized() {
    return {errc::unsupported,
            "the file has this weight quantized, and tenon does not quantize; keep it as a "
            "stored_view, or set .dtype to store it as floats"};
  }

  /// The view may be of another file, or of another weight of the same form.
  void replace_parts(const grouped_weight& weight, const weight_source& source) {
    if (!have_same_form(source.layout(), weight.values)) throw not_quantized();
    const quantized_weight& held = *source.layout().parts.weight;
    for (std::size_t role = 0; role < held.parts.size(); ++role) {
      const quantized_part& part = held.parts[role];
      if (!part.present() || part.bytes.data() == weight.values.parts.weight->parts[role].bytes.data())
        continue;
      const weight_entry& entry = index_.entries[weight.sources[role]];
      replace(weight.sources[role],
              {placed_at(part.bytes.data(), {.dtype = entry.dtype, .shape = entry.shape})});
    }
  }

  void replace(std::size_t position, weight_source source) {
    weight_entry& entry = index_.entries[position];
    store_place& place = store_->places[position];
    if (place.file != 0) {
      if (have_same_bits(source, source_in(replacements_[place.position]))) return;
      throw error(errc::duplicate, "two members with different values stand for this entry");
    }
    const stored_view& held = source.layout();
    const block_format blocks = source.is_transposed ? block_format::none : held.blocks;
    if (((entry.quantization && !held.parts) ||
         (entry.blocks != block_format::none && blocks == block_format::none)) &&
        !type_) {
      throw not_quantized();
    }
    if (entry.blocks != block_format::none) entry.blocks = blocks;
    entry.quantization = nullptr;
    if (type_ && facts_of(widened(entry.dtype)).kind == dtype_kind::real) entry.dtype = held.dtype;
    check_conversion(held.dtype, entry.dtype, true);
    place = {1, replacements_.size()};
    replacements_.push_back(named_tensor(entry.name, std::move(source)));
  }

  weight_index index_;
  std::optional<dtype> type_;
  std::shared_ptr<joined_store> store_ = std::make_shared<joined_store>();
  std::vector<named_tensor> replacements_;
};

TENON_DECL weight_file tensors_like(const weight_file& like, const weight_file& matched,
                                    source_collector& members, std::optional<dtype> type) {
  field_context& context = members.context();
  entry_replacer replacer(like, type);
  std::vector<weight_slot> slots;
  for (std::size_t i = 0; i < members.slots.size(); ++i) {
    weight_slot& slot = members.slots[i];
    const weight_source& source = source_in(members.tensors[i]);
    // A member that `allow_missing` left empty has nothing to save.
    if (element_count(source.layout().shape) == 0 && !context.offered().contains(slot.name) &&
        best_spelling(context.offered(), slot.parent(), slot.words).offered == 0)
      continue;
    slot.is_saved = true;
    slot.expected_shape = source.layout().shape;
    slot.viewer = &replacer;
    replacer.members.push_back(source);
    slots.push_back(std::move(slot));
  }
  replacer.first_slot = slots.data();
  context.sizes.counted.clear();
  weight_plan plan(matched, plan_options{.allow_unused = true});
  match_weights(matched, context, slots, match::by_name, plan);
  if (plan.has_problems())
    plan.advice =
        "with .like, each member must be whole, not a rank's share, and have its entries in that file";
  plan.check();
  return replacer.finish();
}

}  // namespace tenon::detail
