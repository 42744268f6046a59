#include <tenon/cli/inspect/structs/proto.hpp>
#include <tenon/codecs/proto/loader.hpp>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "target.hpp"

namespace {

// With no folders, only the built-in files can be imported.
const fuzz::registration schema("proto", [](std::string_view input) {
  fuzz::attempt([&] {
    const std::string code = structs::proto::header_code(
        tenon::detail::proto::loader({}, fuzz::limits).load("input.proto", input), "input.proto");
    const auto is_code = [](char letter) { return letter == '\n' || structs::is_printable(letter); };
    if (!std::all_of(code.begin(), code.end(), is_code) || code.find("\\\n") != std::string::npos)
      std::abort();
  });
});

}  // namespace
