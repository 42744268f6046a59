#pragma once

// Names the sizes that hold for a whole file. The file has only numbers, so two extents get one name if the
// names of their layers say so, or else if they are equal.

#include <tenon/cli/inspect/structs/checkpoint/extent_sites.hpp>
#include <tenon/cli/inspect/structs/checkpoint/size_words.hpp>
#include <tenon/cli/inspect/structs/identifiers.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs {

/// The first part of the dotted `name` that `other` lacks and that is no number, such as "vision_tower".
inline std::string distinct_part(std::string_view name, std::string_view other) {
  const std::string parts = '.' + std::string(other) + '.';
  for (std::size_t start = 0; start < name.size();) {
    const std::string part(name.substr(start, name.find('.', start) - start));
    if (!stem_of(part).empty() && parts.find('.' + part + '.') == std::string::npos) return stem_of(part);
    start += part.size() + 1;
  }
  return "other";
}

class shared_sizes {
 public:
  struct named_size {
    std::string name;
    std::size_t value;
    bool attracts;  ///< Whether an extent of this value is taken to be this size.
  };

  /// Sets the `extent` of the sites, each of which has one value throughout the file.
  shared_sizes(const extent_sites& sites, scope& names) : names_(names) {
    for (const std::string_view word : {"hidden", "ffn", "vocab", "q_size", "kv_size"})
      name_by_word(sites, word);
    for (const extent_site* site : sites) {
      if (site->has_plain_word() && site->word != "layers") name_by_word(sites, site->word);
    }
    std::map<std::pair<std::size_t, std::size_t>, extent_sites> by_value;
    for (std::size_t i = 0; i < sites.size(); ++i) {
      extent_site& site = *sites[i];
      if (site.extent.empty()) site.extent = known_extent(site);
      if (site.extent.empty() && site.value() != 0)
        by_value[{site.value(), may_match(site) ? 0 : i + 1}].push_back(&site);
    }
    for (const auto& group : by_value) name_by_member(group.second, sites);
  }

  [[nodiscard]] const std::vector<named_size>& all() const { return all_; }

 private:
  /// Small numbers are too often equal by chance.
  static bool may_match(const extent_site& site) {
    return site.value() > 3 && !site.is_count && !is_independent_size(site.word);
  }

  static std::size_t uses_of(const extent_sites& sites) {
    std::size_t uses = 0;
    for (const extent_site* site : sites) uses += site->uses;
    return uses;
  }

  void add(const std::string& wanted, const extent_sites& sites) {
    all_.push_back({names_.add(wanted), sites[0]->value(),
                    !is_independent_size(sites[0]->word) && sites[0]->word != "layers"});
    for (extent_site* site : sites) site->extent = all_.back().name;
  }

  /// The commonest value gets the word itself. Another that several sites agree on belongs to another part of
  /// the model, such as a vision tower.
  void name_by_word(const extent_sites& sites, std::string_view word) {
    if (usual_.contains(word)) return;
    std::map<std::size_t, extent_sites> by_value;
    for (extent_site* site : sites) {
      if (site->word == word && site->value() != 0) by_value[site->value()].push_back(site);
    }
    if (by_value.empty()) return;
    const auto commonest =
        std::max_element(by_value.begin(), by_value.end(), [](const auto& a, const auto& b) {
          return std::pair(a.second.size(), uses_of(a.second)) <
                 std::pair(b.second.size(), uses_of(b.second));
        });
    usual_[word] = commonest->second[0];
    add(std::string(word), commonest->second);
    for (const auto& [value, group] : by_value) {
      if (value != commonest->first && (group.size() > 1 || is_independent_size(word)))
        add(distinct_part(group[0]->sample, usual_[word]->sample) + '_' + std::string(word), group);
    }
  }

  [[nodiscard]] std::string known_extent(const extent_site& site) const {
    if (site.is_count) return {};
    if (!site.word.empty() && !site.has_plain_word()) {  // Such as "3*hidden".
      const auto factor = static_cast<std::size_t>(site.word[0] - '0');
      for (const named_size& size : all_) {
        if (size.name.ends_with(site.word.substr(2)) && site.value() == factor * size.value)
          return std::string(site.word.substr(0, 2)) + size.name;
      }
    }
    for (const named_size& size : all_) {
      if (size.attracts && size.value == site.value() && may_match(site)) return size.name;
    }
    return site.value() == 1 ? "1" : "";
  }

  /// An extent that occurs once could be compared with nothing, so it gets no name.
  void name_by_member(const extent_sites& group, const extent_sites& sites) {
    const extent_site& first = *group[0];
    if (first.word == "layers") {
      const auto is_rival = [&](const extent_site* site) {
        return site != &first && site->word == first.word;
      };
      const bool is_plain = first.label.empty() || std::none_of(sites.begin(), sites.end(), is_rival);
      return add(is_plain ? "layers" : first.label + "_layers", group);
    }
    if (uses_of(group) == 1) return;
    const auto output =
        std::find_if(group.begin(), group.end(), [](const extent_site* site) { return site->axis == "out"; });
    const extent_site& source = output != group.end() ? **output : first;
    add(source.label + '_' + (source.is_count ? "experts" : source.axis), group);
  }

  scope& names_;
  std::vector<named_size> all_;
  std::map<std::string_view, const extent_site*> usual_;  // For each word, a site that got it as it is.
};

}  // namespace structs
