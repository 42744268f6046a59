#pragma once

#include <tenon/base/text.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/quantized/layer.hpp>
#include <tenon/formats/quantized/schemes.hpp>
#include <tenon/formats/quantized/settings.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/names.hpp>
#include <tenon/params/index/weight_groups.hpp>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail::quantized {

/// Whether entries of this dtype may be codes.
constexpr bool may_be_codes(dtype type) {
  return type != dtype::boolean && bits_of(type) <= 32 && facts_of(type).kind != dtype_kind::real;
}

/// Sorts a file's entries into quantized weights. A weight that cannot be decoded keeps its error for later.
class grouper {
 public:
  grouper(const weight_file& file, const settings& stated)
      : file_(file), index_(index_of(file)), config_(stated), used_(index_.entries.size()) {}

  weight_groups run() && {
    for (const weight_entry& entry : index_.entries) group_by_scheme(entry);
    for (const weight_entry& entry : index_.entries) refuse_if_codes(entry);
    for (const weight_entry& entry : index_.entries) {
      const std::string_view word = std::string_view(entry.name).substr(entry.name.rfind('.') + 1);
      if (!groups_.weights.empty() && is_among(word, model_companions)) claim(&entry, groups_.companions);
    }
    return std::move(groups_);
  }

 private:
  void claim(const weight_entry* entry, std::vector<std::size_t>& into) {
    if (entry == nullptr || used_[index_.position_of(*entry)]) return;
    used_[index_.position_of(*entry)] = true;
    into.push_back(index_.position_of(*entry));
  }

  [[nodiscard]] std::vector<const weight_entry*> present(std::string_view weight,
                                                         std::string_view patterns) const {
    std::vector<const weight_entry*> found;
    for (std::size_t start = 0, end = 0; start < patterns.size(); start = end + 1) {
      end = std::min(patterns.find(' ', start), patterns.size());
      if (const weight_entry* entry = find_part(file_, weight, patterns.substr(start, end - start)))
        found.push_back(entry);
    }
    return found;
  }

  /// The name of the weight whose codes these are in that scheme, if they are.
  [[nodiscard]] std::optional<std::string> weight_for(const weight_entry& codes, const scheme& row) const {
    const std::string_view ending = row.codes.substr(1);
    if (!codes.name.ends_with(ending) || (!row.dtypes.empty() && !is_among(name_of(codes.dtype), row.dtypes)))
      return {};
    std::string name =
        codes.name.substr(0, codes.name.size() - ending.size()) + (row.codes[0] == '~' ? "weight" : "");
    return present(name, row.marks).empty() ? std::nullopt : std::optional(std::move(name));
  }

  /// Without a config, the shape of the scales tells AWQ from GPTQ.
  [[nodiscard]] bool is_meant(const scheme& row, const weight_entry& codes, std::string_view name) const {
    if (!config_.method.empty()) return is_among(config_.method, row.methods);
    if (row.describe != &describe_awq) return is_among("none", row.methods);
    const weight_entry* const scales = find_part(file_, name, "~scales");
    return scales != nullptr && scales->shape.size() == 2 && codes.shape.size() == 2 &&
           scales->shape[1] == 8 * codes.shape[1];
  }

  void group_by_scheme(const weight_entry& codes) {
    if (used_[index_.position_of(codes)] || codes.quantization) return;
    const scheme* likely = nullptr;
    for (const scheme& row : schemes) {
      const std::optional<std::string> name = weight_for(codes, row);
      if (name && is_meant(row, codes, *name)) return describe(add(codes, row, *name), row);
      if (name && likely == nullptr) likely = &row;
    }
    if (likely != nullptr) refuse(add(codes, *likely, *weight_for(codes, *likely)), doubt_about(*likely));
  }

  [[nodiscard]] error doubt_about(const scheme& row) const {
    if (config_.method.empty())
      return {errc::missing, "this weight is quantized, and no config.json beside the file says how"};
    return {errc::unsupported,
            {"the config gives the method ", quote(config_.method),
             ", but the parts of this weight are those of ", row.name.empty() ? "another" : row.name}};
  }

  grouped_weight& add(const weight_entry& codes, const scheme& row, const std::string& name) {
    grouped_weight& weight = groups_.weights.emplace_back(grouped_weight{.name = name});
    claim(&codes, weight.parts);
    for (const std::string_view patterns : {row.marks, row.parts}) {
      for (const weight_entry* entry : present(name, patterns)) claim(entry, weight.parts);
    }
    for (const weight_entry* entry : present(name, companions)) claim(entry, weight.companions);
    // A weight that takes the place of a plain entry would have its name twice.
    const bool clashes = name != codes.name && file_.find(name) != nullptr;
    if (!numbers_.try_emplace(name, groups_.weights.size() - 1).second || clashes) {
      weight.name = codes.name;
      numbers_.try_emplace(codes.name, groups_.weights.size() - 1);
      refuse(weight,
             {errc::duplicate, {"these are codes for ", quote(name), ", which the file has already"}});
    }
    return weight;
  }

  void refuse(grouped_weight& weight, const error& reason) const {
    weight.refusal = config_.refusal.empty() ? reason.message() : config_.refusal;
  }

  void describe(grouped_weight& weight, const scheme& row) {
    if (!config_.refusal.empty()) weight.refusal = config_.refusal;
    if (!weight.refusal.empty()) return;
    weight.scheme = row.name;
    layer in(file_, config_, weight);
    try {
      if (in.find("~pre_quant_scale") != nullptr)
        throw error(errc::unsupported, "tenon cannot decode a weight whose inputs have a pre_quant_scale");
      row.describe(in);
      if (row.describe == &describe_gptq) note_if_zeros(in.find("~bias"));
    } catch (const error& failure) {
      if (failure.code() == errc::io || failure.code() == errc::truncated) throw;
      refuse(weight, failure);
    }
  }

  /// Early quantizers gave every layer a bias.
  void note_if_zeros(const weight_entry* bias) {
    if (bias == nullptr || bias->shape.size() != 1 || facts_of(bias->dtype).kind != dtype_kind::real) return;
    const any_tensor values = elements_as(dtype::float64, index_, *bias);
    const auto* const first = static_cast<const double*>(values.data());
    if (std::all_of(first, first + values.size(), [](double value) { return value == 0; }))
      groups_.needless.push_back(index_.position_of(*bias));
  }

  /// In a model that is quantized, codes that no row explains must not pass for values.
  void refuse_if_codes(const weight_entry& entry) {
    if (config_.method.empty() || used_[index_.position_of(entry)] || !may_be_codes(entry.dtype) ||
        entry.quantization || entry.shape.size() < 2 ||
        (entry.shape.size() > 3 && !entry.name.ends_with("blocks")))
      return;
    const std::size_t word = entry.name.rfind('.') + 1;
    const bool is_weight = !is_numeric(entry.dtype) || entry.name.find("weight", word) != std::string::npos ||
                           entry.name.ends_with("blocks");
    if (config_.is_known && !is_weight) return;
    std::string name = entry.name.substr(0, word);
    name = name.ends_with("weight.") ? name.substr(0, word - 1) : name + "weight";
    if (const auto same = numbers_.find(name);
        same != numbers_.end() && !groups_.weights[same->second].refusal.empty())
      return claim(&entry, groups_.weights[same->second].parts);
    if (numbers_.contains(name) || file_.find(name) != nullptr ||
        (config_.is_known && !is_numeric(entry.dtype)))
      name = entry.name;
    if (!numbers_.try_emplace(name, groups_.weights.size()).second) return;
    grouped_weight& weight = groups_.weights.emplace_back(grouped_weight{.name = name});
    claim(&entry, weight.parts);
    refuse(weight, {errc::missing,
                    {"the model is quantized by the method ", quote(config_.method),
                     ", but the file has no scales for these ", name_of(entry.dtype), " codes"}});
  }

  const weight_file& file_;
  const weight_index& index_;
  const settings& config_;
  std::vector<bool> used_;
  name_numbers numbers_;  // Of the weights, by their names.
  weight_groups groups_;
};

}  // namespace tenon::detail::quantized
