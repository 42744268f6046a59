#if !__has_include(<CLI/CLI.hpp>)
#error "tenon: the tools need CLI11 2.1 or later (Debian: libcli11-dev)"
#endif

#include <tenon/cli/support/arguments.hpp>

#include <CLI/CLI.hpp>

#include <memory>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

bool is_positional(const argument& given) { return !given.name.starts_with('-'); }

std::string usage_line(const command_syntax& syntax) {
  std::string line = "usage: " + syntax.program + " [OPTION...]";
  for (const argument& each : syntax.arguments) {
    if (is_positional(each)) line += ' ' + each.name;
  }
  return line;
}

/// Gives the same usage line in each version of CLI11, and leaves out its notes on each option.
class help_formatter final : public CLI::Formatter {
 public:
  explicit help_formatter(std::string usage) : usage_(std::move(usage)) { column_width(24); }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return '\n' + usage_ + '\n';
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_name().empty() ? "" : ' ' + option->get_type_name();
  }

 private:
  std::string usage_;
};

void add_to(CLI::App& app, const argument& each) {
  if (is_positional(each)) {
    app.add_option(each.name, CLI::callback_t(), each.help)->required();
  } else if (each.value_name.empty()) {
    app.add_flag(each.name, each.help)->disable_flag_override()->group(each.heading);
  } else {
    app.add_option(each.name, CLI::callback_t(), each.help)
        ->type_name(each.value_name)
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->group(each.heading);
  }
}

}  // namespace

bool parse_arguments(const command_syntax& syntax, const std::vector<std::string>& words) {
  CLI::App app(syntax.description, syntax.program);
  app.allow_windows_style_options(false);  // A path may start with a slash.
  app.formatter(std::make_shared<help_formatter>(usage_line(syntax)));
  app.set_help_flag("-h,--help", "Prints this.")->group("Options");
  app.set_version_flag("--version", syntax.version, "Prints the version.")->group("Options");
  for (const argument& each : syntax.arguments) add_to(app, each);
  for (const argument& each : syntax.arguments) {
    for (const std::string& other : each.excludes) app.get_option(each.name)->excludes(app.get_option(other));
    for (const std::string& other : each.needs) app.get_option(each.name)->needs(app.get_option(other));
  }

  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));  // CLI11 takes words from the back.
  } catch (const CLI::Success& request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError& failure) {
    throw std::runtime_error(failure.what() + ('\n' + usage_line(syntax)) + "\n--help lists the options.");
  }
  for (const argument& each : syntax.arguments) {
    for (const std::string& value : app.get_option(each.name)->results()) each.take(value);
  }
  return true;
}
