#include <tenon/cli/diff/compare_pairs.hpp>
#include <tenon/cli/diff/comparison.hpp>
#include <tenon/cli/diff/twins.hpp>
#include <tenon/cli/support/selection.hpp>
#include <tenon/weights.hpp>

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

namespace {

/// An .npy file stores no name, so its tensor goes with the other file's only one.
bool pairs_without_names(const compared_files& files) {
  return files.a.entries().size() == 1 && files.b.entries().size() == 1 &&
         (tenon::detail::index_of(files.a).nameless || tenon::detail::index_of(files.b).nameless);
}

/// A glob may match a tensor of A by its own name or by its new one, and its partner in B goes with it.
comparison pair_by_name(const compared_files& files, name_selection& selection) {
  comparison found;
  std::map<std::string, const tenon::weight_entry*> taken;
  std::vector<bool> has_partner(files.b.entries().size());
  for (const tenon::weight_entry& entry : files.a.entries()) {
    std::string name = pairs_without_names(files) ? files.b.entries()[0].name : selection.renamed(entry.name);
    const tenon::weight_entry* const partner = files.b.find(name);
    if (partner != nullptr) has_partner[tenon::detail::index_of(files.b).position_of(*partner)] = true;
    if (!selection.takes({entry.name, name})) continue;
    if (const auto [earlier, fresh] = taken.emplace(name, &entry); !fresh)
      throw renamed_alike(earlier->second->name, entry.name, name);
    if (partner != nullptr) {
      found.shared.push_back({{&entry, partner}});
    } else {
      found.only_in_a.push_back({&entry, std::move(name)});
    }
  }
  for (std::size_t i = 0; i < has_partner.size(); ++i) {
    const tenon::weight_entry& entry = files.b.entries()[i];
    if (!has_partner[i] && selection.takes({entry.name})) found.only_in_b.push_back({&entry, entry.name});
  }
  selection.require_matches(taken.size() + found.only_in_b.size());
  return found;
}

/// The error for an unreadable entry, whose shape may mean nothing. Empty for any other.
std::string refusal_of(const tenon::weight_file& file, const tenon::weight_entry& entry) {
  try {
    tenon::detail::index_of(file).require_readable(tenon::detail::index_of(file).position_of(entry));
    return {};
  } catch (const tenon::error& reason) {
    return reason.what();
  }
}

void measure_shared(const compared_files& files, std::vector<shared_tensor>& shared) {
  std::vector<shared_tensor*> measured;
  std::vector<tensor_pair> pairs;
  for (shared_tensor& each : shared) {
    each.result.failure = refusal_of(files.a, *each.pair.a);
    if (each.result.failure.empty()) each.result.failure = refusal_of(files.b, *each.pair.b);
    if (!each.result.failure.empty() || !each.pair.is_comparable()) continue;
    measured.push_back(&each);
    pairs.push_back(each.pair);
  }
  std::vector<pair_result> results = compare_pairs(files, pairs, wanted_answer::figures);
  for (std::size_t i = 0; i < results.size(); ++i) measured[i]->result = std::move(results[i]);
}

void try_transposes(const compared_files& files, std::vector<shared_tensor>& shared) {
  std::vector<shared_tensor*> tried;
  std::vector<tensor_pair> pairs;
  for (shared_tensor& each : shared) {
    const tensor_pair turned{each.pair.a, each.pair.b, true};
    if (each.agrees() || !turned.is_comparable()) continue;
    tried.push_back(&each);
    pairs.push_back(turned);
  }
  const std::vector<pair_result> results = compare_pairs(files, pairs, wanted_answer::verdict);
  for (std::size_t i = 0; i < results.size(); ++i) tried[i]->equals_transpose = results[i].agrees();
}

/// Sorts what has no figures first, then what is beyond the tolerance by its largest error, then the rest.
auto mildness_of(const shared_tensor& each) {
  return std::tuple(each.pair.is_comparable() && each.result.failure.empty(), each.agrees(),
                    -each.result.values.absolute.error, each.pair.a);
}

}  // namespace

comparison compare_files(const compared_files& files, name_selection selection) {
  comparison found = pair_by_name(files, selection);
  measure_shared(files, found.shared);
  try_transposes(files, found.shared);
  if (!found.only_in_a.empty() || !found.only_in_b.empty()) twin_search(files, found).run();
  std::ranges::sort(found.shared, {}, &mildness_of);
  return found;
}
