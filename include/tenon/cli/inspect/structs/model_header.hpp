#pragma once

// What the headers of whole models have in common.

#include <tenon/base/paths.hpp>
#include <tenon/cli/inspect/structs/printer.hpp>
#include <tenon/error.hpp>

#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace structs::models {

inline std::string listed(const std::vector<std::string>& items, std::string_view separator = ", ") {
  std::string text;
  for (const std::string& item : items) text.append(&item == items.data() ? "" : separator).append(item);
  return text;
}

/// The first few different values that a member takes, for its comment.
class samples {
 public:
  void add(std::string text) {
    constexpr std::size_t longest = 40;
    if (text.size() > longest) text = text.substr(0, longest - 3) + "...";
    if (seen_.size() > most || std::find(seen_.begin(), seen_.end(), text) != seen_.end()) return;
    seen_.push_back(seen_.size() < most ? std::move(text) : "...");
  }

  [[nodiscard]] std::string text() const { return listed(seen_); }

 private:
  static constexpr std::size_t most = 3;

  std::vector<std::string> seen_;
};

inline std::string optional_if(bool wanted, std::string_view type) {
  return wanted ? "std::optional<" + std::string(type) + '>' : std::string(type);
}

/// Such as `3 nodes, such as "conv1".`
inline std::string usage_text(std::size_t count, const std::string& noun, std::string_view first) {
  const std::string name = tenon::detail::in_quotes(first);
  if (count == 1) return "The " + noun + ' ' + name + '.';
  return std::to_string(count) + ' ' + noun + "s, such as " + name + '.';
}

/// `_FusedConv2D` becomes `fused_conv2d`, and `LeakyReLU` becomes `leaky_relu`.
inline std::string struct_word(std::string_view class_name) {
  std::string word = snake_case(class_name);
  if (const std::size_t at = word.find("re_lu"); at != std::string::npos) word.erase(at + 2, 1);
  return word.erase(0, word.find_first_not_of('_'));
}

/// A struct for the registry. No member may have a name that tenon looks for in such a struct.
inline definition registered_struct(std::string name, std::string_view class_name) {
  return {.name = std::move(name),
          .constants = {"static constexpr std::string_view class_name = " + literal(class_name) + ';'},
          .reserved = {"class_name", "class_aliases", "domain", "opsets", "category", "takes_arguments",
                       "takes_quantized", "variable_order", "weight_shapes", "from_config", "to_config"}};
}

/// How one framework's header is worded.
struct framework {
  std::string name;        ///< Of its namespace and its header.
  std::string result;      ///< What `read` gives.
  std::string registry;    ///< The name of the alias.
  std::string item;        ///< What one struct is filled from.
  std::string idle_class;  ///< A class that never needs a struct.
  std::string implied{};   ///< A sentence on the values that a kernel must assume for absent members.
};

inline std::string registry_code(const std::string& alias, const std::vector<std::string>& names) {
  constexpr std::size_t width = 106;
  const std::string start = "using " + alias + " = tenon::registry<";
  if (start.size() + listed(names).size() <= width) return start + listed(names) + ">;\n";
  std::string code = start;
  std::size_t line = width;
  for (const std::string& name : names) {
    const bool fits = line + name.size() + 2 <= width;
    code += (fits ? " " : "\n    ") + name + (&name == &names.back() ? ">;\n" : ",");
    line = (fits ? line : 3) + name.size() + 2;
  }
  return code;
}

/// `whole` has the structs, and `registered` names those that go into the registry.
inline std::string model_code(const framework& words, const std::filesystem::path& path, header whole,
                              std::vector<std::string> registered) {
  if (registered.empty()) {
    whole.definitions = {registered_struct("nothing", words.idle_class)};
    whole.definitions[0].comment = "This model computes nothing, but a registry cannot be empty.";
    registered = {"nothing"};
  }
  const std::string file = tenon::detail::path_text(path.filename());
  whole.comment = {"The " + words.registry + " of " + (file.empty() ? "a model" : file) +
                       ", written by `tenon-inspect --structs`. Edit them freely.",
                   "",
                   "Comments show what this model holds. A setting that has no effect, or only its usual "
                   "value, has no member.",
                   "A member that is not optional is set by every " + words.item +
                       " of this model; check its default before reading another."};
  if (!words.implied.empty()) whole.comment.push_back(words.implied);
  add_needed_includes(whole);
  whole.includes.insert("tenon/" + words.name + ".hpp");
  const std::string space = "tenon::" + words.name + "::";
  whole.closing = registry_code(words.registry, registered) + "\ninline " + space + words.result + '<' +
                  words.registry + "> load(\n    const std::filesystem::path& path, const " + space +
                  "read_options& options = {}) {\n  return " + space + "read<" + words.registry +
                  ">(path, options);\n}\n";
  return header_code(whole);
}

}  // namespace structs::models
