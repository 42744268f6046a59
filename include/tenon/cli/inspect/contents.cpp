#include <tenon/cli/inspect/contents.hpp>
#include <tenon/cli/inspect/tensor_printer.hpp>
#include <tenon/cli/scan/entry_reader.hpp>
#include <tenon/cli/scan/figures.hpp>
#include <tenon/cli/support/entry_text.hpp>
#include <tenon/cli/support/flags.hpp>
#include <tenon/cli/support/json_output.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/cli/support/printable.hpp>
#include <tenon/config.hpp>
#include <tenon/identify.hpp>
#include <tenon/params/values/values.hpp>
#include <tenon/reflect/spelling.hpp>

#include <algorithm>
#include <array>
#include <cstddef>
#include <iostream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace {

/// The enumerator of `kind`.
template <std::size_t... Row>
std::string_view word_for(tenon::file_kind kind, std::index_sequence<Row...> /*rows*/) {
  using tenon::detail::file_formats;
  static constexpr std::array words{tenon::detail::spelling<file_formats[Row].kind>...};
  return words[static_cast<std::size_t>(&tenon::detail::format_of(kind) - file_formats.data())];
}

/// Such as "gguf". A folder or an index of shards has the format of its weights.
std::string format_word(const input_file& input, const tenon::weight_file& file) {
  const tenon::file_kind kind = input.content() == tenon::file_kind::folder
                                    ? tenon::identify(path_from(tenon::detail::index_of(file).file))
                                    : input.content();
  const std::string_view word =
      word_for(kind, std::make_index_sequence<tenon::detail::file_formats.size()>());
  return std::string(word.substr(0, word.rfind("_index")));
}

void add_figures(tenon::config& object, const tensor_figures& figures) {
  if (!figures.failure.empty()) {
    object["error"] = figures.failure;
    return;
  }
  object["nan"] = figures.values.nans;
  object["infinite"] = figures.values.infinities;
  if (figures.values.finite == 0) return;
  object["min"] = figures.values.min;
  object["max"] = figures.values.max;
  object["mean"] = figures.values.mean;
  object["deviation"] = figures.values.deviation();
  object["histogram"] = figures.histogram;
}

/// `figures` is empty, or has an item for each entry.
void print_json(const input_file& input, const tenon::weight_file& file,
                const std::vector<tensor_figures>& figures) {
  const std::string values = json_text(tenon::params::values(file));
  const std::string format = json_text(format_word(input, file));
  std::cout << "{\"format\":" << format << ",\n\"tensors\":";
  json_list tensors;
  for (std::size_t i = 0; i < file.entries().size(); ++i) {
    tenon::config object = json_of(file.entries()[i]);
    if (!figures.empty()) add_figures(object, figures[i]);
    tensors.add(std::move(object));
  }
  json_list::close();
  std::cout << ",\n\"values\":" << values << "}\n";
}

/// A bin that has any value shows at least the lowest bar.
std::string histogram_text(const tensor_figures& figures) {
  constexpr auto bars = std::to_array<std::string_view>({" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"});
  const std::size_t highest = std::max<std::size_t>(std::ranges::max(figures.histogram), 1);
  std::string text = "|";
  for (const std::size_t count : figures.histogram)
    text += bars[(count * (bars.size() - 1) + highest - 1) / highest];
  return text + '|';
}

/// Empty for a sound tensor.
std::string fault_in(const tensor_figures& figures) {
  if (!figures.failure.empty()) return printable(with_flag_for_option(figures.failure));
  const moments& values = figures.values;
  std::string text = values.nans == 0 ? "" : std::to_string(values.nans) + " NaN";
  if (values.infinities != 0)
    text += (text.empty() ? "" : ", ") + std::to_string(values.infinities) + " infinite";
  return text;
}

void print_figures(const tenon::weight_file& file, const std::vector<tensor_figures>& figures) {
  std::string faults;
  std::size_t faulty = 0;
  for (std::size_t i = 0; i < figures.size(); ++i) {
    const tenon::weight_entry& entry = file.entries()[i];
    const moments& values = figures[i].values;
    std::cout << printable(entry.name) << "  " << type_and_shape_of(entry);
    if (values.finite != 0) {
      std::cout << "  min " << figure_text(values.min) << "  max " << figure_text(values.max) << "  mean "
                << figure_text(values.mean) << "  std " << figure_text(values.deviation()) << "  "
                << histogram_text(figures[i]);
    }
    std::cout << '\n';
    if (const std::string fault = fault_in(figures[i]); !fault.empty()) {
      faults += "fault: " + printable(entry.name) + ": " + fault + '\n';
      ++faulty;
    }
  }
  std::cout << faults << "checked " << counted(figures.size(), "tensor") << ": "
            << (faulty == 0 ? "no faults" : counted(faulty, "fault")) << '\n';
}

/// Only a terminal gets a line end added, so that a file gets just the text.
void print_whole_value(const tenon::config& value) {
  if (!value.is_string()) {
    std::cout << json_text(value) << '\n';
    return;
  }
  const auto& text = value.get_ref<const std::string&>();
  std::cout << printable_lines(text) << (output_goes_to_terminal() && !text.ends_with('\n') ? "\n" : "");
}

void print_tensor(const tenon::weight_file& file, const tenon::weight_entry& entry, bool all) {
  entry_reader reader(file, entry);
  tensor_printer(entry.shape, speller_for(reader, entry), all).print();
  reader.verify();
}

}  // namespace

bool check_tensors(const input_file& input, bool as_json) {
  const tenon::weight_file file = open_plain_tensors(input);
  std::vector<const tenon::weight_entry*> entries;
  entries.reserve(file.entries().size());
  for (const tenon::weight_entry& entry : file.entries()) entries.push_back(&entry);
  const std::vector<tensor_figures> figures = figures_of(file, entries, "check");
  if (as_json) {
    print_json(input, file, figures);
  } else {
    print_figures(file, figures);
  }
  return std::ranges::all_of(figures, [](const tensor_figures& each) { return fault_in(each).empty(); });
}

void print_json_listing(const input_file& input) { print_json(input, open_stored_tensors(input), {}); }

void print_named(const input_file& input, const std::string& name, bool all) {
  const tenon::weight_file file = open_stored_tensors(input);
  // A quantized weight's codes may have its own name. Its other parts are printed as they are stored.
  for (const tenon::weight_file& each : {file.dequantized(), file}) {
    if (const tenon::weight_entry* entry = each.find(name)) return print_tensor(each, *entry, all);
  }
  const tenon::config values = tenon::params::values(file);
  if (const auto value = values.find(name); value != values.end()) return print_whole_value(*value);

  std::vector<std::string_view> known;
  for (const tenon::weight_entry& entry : file.entries()) known.emplace_back(entry.name);
  for (const auto& [key, value] : values.get_ref<const tenon::config::object_t&>()) known.emplace_back(key);
  throw tenon::error(
      tenon::errc::missing,
      {"no tensor or value is named ", tenon::detail::quote(name), tenon::detail::suggestion(name, known)},
      {.file = path_text(input.path())});
}
