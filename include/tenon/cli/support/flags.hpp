#pragma once

// The flags that stand for the library's options.

#include <tenon/cli/support/arguments.hpp>
#include <tenon/weights.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

template <std::unsigned_integral Number>
argument number_option(const std::string& name, Number& number, std::string help) {
  return {name, "N", std::move(help), [name, &number](const std::string& text) {
            const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
            if (failure != std::errc() || end != text.data() + text.size())
              throw std::runtime_error(name + " needs a whole number, in digits");
          }};
}

/// The flags that all the tools have.
inline std::vector<argument> reading_flags(tenon::open_options& options) {
  std::vector<argument> flags{
      number_option("--depth", options.limits.depth, "Sets the limit on nesting."),
      number_option("--keys", options.limits.keys, "Sets the limit on keys."),
      number_option("--header-bytes", options.limits.header_bytes, "Sets the limit on a header's size."),
      number_option("--constant-bytes", options.limits.constant_bytes,
                    "Sets the limit on a constant's size."),
      flag("--outside-links", options.limits.outside_links,
           "Follows links to data outside the model's folder."),
      flag("--skip-checksums", options.skip_checksums, "Verifies no checksum."),
  };
  for (argument& each : flags) each.heading = "For a file that is refused";
  flags.push_back(option("--variant", "NAME", options.variant,
                         "Opens that variant of a folder's weights, such as fp16."));
  flags.push_back(option("--revision", "NAME", options.revision,
                         "Opens that branch, tag or commit of a model in a cache."));
  return flags;
}

/// The library's errors suggest its options. This adds the flag for the one that `message` names.
inline std::string with_flag_for_option(std::string message) {
  constexpr auto flags = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"limits.depth", "--depth N"},
      {"limits.keys", "--keys N"},
      {"limits.header_bytes", "--header-bytes N"},
      {"limits.constant_bytes", "--constant-bytes N"},
      {"limits.outside_links", "--outside-links"},
      {" .skip_checksums", "--skip-checksums"},
      {" .allow_lossy", "--allow-lossy"},
      {" .beyond_ggml", "--beyond-ggml"},
      {" .force", "--force"},
  });
  for (const auto& [option, flag] : flags) {
    if (message.find(option) != std::string::npos)
      return message.append(" (with this tool: ").append(flag) + ')';
  }
  return message;
}
