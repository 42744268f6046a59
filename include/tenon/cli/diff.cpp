// Compares the tensors of two files, whatever their formats.

#include <tenon/base/read_real.hpp>
#include <tenon/cli/diff/comparison.hpp>
#include <tenon/cli/diff/report.hpp>
#include <tenon/cli/support/input_file.hpp>
#include <tenon/cli/support/open_parameters.hpp>
#include <tenon/cli/support/run_tool.hpp>
#include <tenon/cli/support/selection.hpp>

#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace {

struct diff_request {
  std::string a;
  std::string b;
  tolerance allowed;
  name_selection selection;
  bool json = false;
};

argument tolerance_option(const std::string& name, double& number, std::string help) {
  return {name, "X", std::move(help), [name, &number](const std::string& text) {
            const auto read = tenon::detail::read_real<double>(text);
            number = read.value();
            if (text.empty() || read.length != text.size() || !std::isfinite(number) || number < 0)
              throw std::runtime_error(name + " needs a number that is not negative, such as 1e-5");
          }};
}

std::vector<argument> arguments_for(diff_request& asked) {
  std::vector<argument> arguments{
      positional("A", asked.a, "A file, known by its content; a model's folder; or - for standard input."),
      positional("B", asked.b, "The same. Relative errors are relative to its values."),
      tolerance_option("--atol", asked.allowed.absolute,
                       "Values agree if |a - b| <= atol + rtol * |b|. The default is 0."),
      tolerance_option("--rtol", asked.allowed.relative, "The default is 0 too."),
      flag("--json", asked.json, "Prints the figures of every tensor as JSON."),
  };
  for (argument& each : asked.selection.arguments("A's names")) arguments.push_back(std::move(each));
  return arguments;
}

int diff(const diff_request& asked, const tenon::open_options& reading) {
  if (asked.a == "-" && asked.b == "-") throw std::runtime_error("only one of A and B can be standard input");
  const input_file a(path_from(asked.a), reading);
  const input_file b(path_from(asked.b), reading);
  const compared_files files{open_plain_tensors(a), open_plain_tensors(b), asked.allowed};
  const comparison found = compare_files(files, asked.selection);
  if (asked.json) {
    print_json_report(files, found);
  } else {
    print_report(files, found);
  }
  for (const shared_tensor& each : found.shared) {
    if (!each.result.failure.empty()) throw std::runtime_error(each.result.failure);
  }
  return found.agrees() ? 0 : 1;
}

}  // namespace

int main(int count, char** arguments) {
  diff_request asked;
  return run_tool(
      {arguments, arguments + count},
      {"diff",
       "Compares the tensors of two models or parameter files, of any formats, and lists the worst first.\n"
       "Exits with 0 if the tensors agree, 1 if they do not, and 2 on an error.",
       arguments_for(asked), [&](const tenon::open_options& reading) { return diff(asked, reading); }, 2});
}
