#include <tenon/cli/diff/changed_values.hpp>
#include <tenon/cli/diff/report.hpp>
#include <tenon/cli/support/entry_text.hpp>
#include <tenon/cli/support/json_output.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/cli/support/values_text.hpp>
#include <tenon/config.hpp>

#include <algorithm>
#include <cstddef>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

void print_lone(const std::vector<lone_tensor>& tensors, std::string_view own, std::string_view other) {
  for (const lone_tensor& lone : tensors) {
    const std::string& unreadable = lone.entry->unreadable;
    std::cout << "only in " << own << ": " << printable(lone.name) << "  "
              << (unreadable.empty() ? type_and_shape_of(*lone.entry)
                                     : "unreadable: " + printable(unreadable));
    if (lone.twin != nullptr) {
      std::cout << (lone.transposed ? "  equals the transpose of " : "  equals ")
                << printable(lone.twin->name) << " in " << other;
    }
    std::cout << '\n';
  }
}

std::string error_text(const largest_error& largest) {
  return figure_text(largest.error) + " at " + tenon::detail::shape_text(largest.at);
}

/// Empty for tensors that are alike in every way.
std::string differences_in(const shared_tensor& each) {
  const tenon::weight_entry& a = *each.pair.a;
  const tenon::weight_entry& b = *each.pair.b;
  const difference& values = each.result.values;
  if (!each.result.failure.empty()) return "  could not be read";
  std::string text;
  if (a.shape != b.shape) text += tenon::detail::text_from({"  shapes ", a.shape, " and ", b.shape});
  if (type_of(a) != type_of(b)) text += "  dtypes " + type_of(a) + " and " + type_of(b);
  if (values.differing != 0) {
    text += "  abs " + error_text(values.absolute) + "  rel " + error_text(values.relative_or_infinite()) +
            "  cosine " + real_text(values.cosine(), 8);
    text +=
        each.agrees()
            ? "  within the tolerance"
            : tenon::detail::text_from({"  ", values.beyond_tolerance, " of ", elements_of(a), " differ"});
  } else if (!text.empty() && each.agrees()) {
    text += "  equal values";
  }
  return each.equals_transpose ? text + "  equals the other's transpose" : text;
}

/// Long lists and texts are cut short, so this says where they part.
std::string parting_of(const tenon::config& a, const tenon::config& b) {
  if (brief(a) != brief(b)) return {};
  const auto first_mismatch = [](const auto& x, const auto& y) {
    return std::to_string(std::mismatch(x.begin(), x.end(), y.begin(), y.end()).first - x.begin());
  };
  if (a.is_array() && b.is_array()) return ", which first differ at item " + first_mismatch(a, b);
  if (!a.is_string() || !b.is_string()) return ", of different types";
  return ", which first differ at byte " +
         first_mismatch(a.get_ref<const std::string&>(), b.get_ref<const std::string&>());
}

void print_changed(const std::vector<changed_value>& changed) {
  constexpr std::size_t most = 100;
  for (std::size_t i = 0; i < std::min(changed.size(), most); ++i) {
    const auto& [key, a, b] = changed[i];
    if (a && b) {
      std::cout << "metadata " << printable(key) << ": " << brief(*a) << " and " << brief(*b)
                << parting_of(*a, *b);
    } else {
      std::cout << "metadata only in " << (a ? "A: " : "B: ") << printable(key) << ": " << brief(a ? *a : *b);
    }
    std::cout << '\n';
  }
  if (changed.size() > most)
    std::cout << "metadata: " << changed.size() - most << " more, which --json lists\n";
}

void print_verdict(const comparison& found) {
  std::size_t equal = 0;
  std::size_t close = 0;
  std::size_t unread = 0;
  for (const shared_tensor& each : found.shared) {
    if (each.agrees()) ++(each.result.values.differing == 0 ? equal : close);
    if (!each.result.failure.empty()) ++unread;
  }
  std::cout << (found.agrees() ? "the tensors agree: " : "the tensors differ: ") << equal << " equal";
  const auto add = [](std::size_t count, std::string_view words) {
    if (count != 0) std::cout << ", " << count << ' ' << words;
  };
  add(close, "within the tolerance");
  add(found.shared.size() - equal - close - unread, "different");
  add(unread, "unreadable");
  add(found.only_in_a.size(), "only in A");
  add(found.only_in_b.size(), "only in B");
  std::cout << '\n';
}

void print_json_lone(const std::vector<lone_tensor>& tensors) {
  json_list list;
  for (const lone_tensor& lone : tensors) {
    tenon::config object = json_of(*lone.entry);
    object["name"] = lone.name;
    if (lone.twin != nullptr) object[lone.transposed ? "equals_transpose_of" : "equals"] = lone.twin->name;
    list.add(std::move(object));
  }
  json_list::close();
}

tenon::config json_of_shared(const shared_tensor& each) {
  tenon::config object = tenon::config::object();
  object["name"] = each.pair.b->name;
  object["agree"] = each.agrees();
  object["a"] = json_of(*each.pair.a);
  object["b"] = json_of(*each.pair.b);
  if (each.equals_transpose) object["equals_transpose"] = true;
  if (!each.result.failure.empty()) object["error"] = each.result.failure;
  if (!each.result.failure.empty() || !each.pair.is_comparable()) return object;
  const difference& values = each.result.values;
  object["differing"] = values.differing;
  object["beyond_tolerance"] = values.beyond_tolerance;
  for (const auto& [key, largest] :
       {std::pair<std::string, largest_error>("max_abs", values.absolute),
        std::pair<std::string, largest_error>("max_rel", values.relative_or_infinite())}) {
    object[key] = largest.error;
    if (values.differing != 0) object[key + "_at"] = largest.at;
  }
  object["cosine"] = values.cosine();
  return object;
}

}  // namespace

void print_report(const compared_files& files, const comparison& found) {
  print_lone(found.only_in_a, "A", "B");
  print_lone(found.only_in_b, "B", "A");
  for (const shared_tensor& each : found.shared) {
    if (const std::string text = differences_in(each); !text.empty())
      std::cout << printable(each.pair.b->name) << text << '\n';
  }
  print_changed(changed_values(files.a, files.b));
  print_verdict(found);
}

void print_json_report(const compared_files& files, const comparison& found) {
  const std::vector<changed_value> changed = changed_values(files.a, files.b);
  std::cout << "{\"agree\":" << (found.agrees() ? "true" : "false") << ",\n\"only_in_a\":";
  print_json_lone(found.only_in_a);
  std::cout << ",\n\"only_in_b\":";
  print_json_lone(found.only_in_b);
  std::cout << ",\n\"tensors\":";
  json_list tensors;
  for (const shared_tensor& each : found.shared) tensors.add(json_of_shared(each));
  json_list::close();
  std::cout << ",\n\"values\":";
  json_list values;
  for (const changed_value& each : changed) {
    tenon::config object = tenon::config::object();
    object["key"] = each.key;
    if (each.a) object["a"] = *each.a;
    if (each.b) object["b"] = *each.b;
    values.add(std::move(object));
  }
  json_list::close();
  std::cout << "}\n";
}
