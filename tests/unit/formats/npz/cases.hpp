#pragma once

// Runs the cases of the corpus for .npz and PyTorch, which are described alike.

#include <tenon/codecs/json/parser.hpp>
#include <tenon/safetensors.hpp>

#include <algorithm>
#include <filesystem>
#include <string>

#include "unit/params/weights/support.hpp"

namespace testing {

/// `answer` is a safetensors file, which holds complex128 as pairs of float64 and lacks what is `unreadable`.
/// The corpus's answer for Python's values also lacks their NumPy array.
inline void check_answer(const tenon::weight_file& file, const std::filesystem::path& answer_path,
                         const names& unreadable = {}) {
  const tenon::weight_file answer = tenon::safetensors::open(answer_path);
  const bool lacks_array = answer_path.filename() == "python_values.safetensors";
  if (lacks_array) CHECK(file.find("history") != nullptr);
  CHECK(file.entries().size() == answer.entries().size() + unreadable.size() + (lacks_array ? 1 : 0));
  for (const tenon::weight_entry& entry : answer.entries()) {
    CAPTURE(entry.name);
    const tenon::any_tensor expected = tensor_in(answer, entry.name);
    const tenon::any_tensor read = tensor_in(file, entry.name);
    if (read.dtype() == tenon::dtype::complex128) {
      CHECK(std::ranges::equal(read.bytes(), expected.bytes()));
    } else {
      CHECK(read == expected);
    }
  }
  for (const std::string& name : unreadable)
    CHECK(error_of([&] { return tensor_in(file, name); }).code() == tenon::errc::unsupported);
}

using opener = tenon::weight_file (*)(const std::filesystem::path&, const tenon::open_options&);

inline tenon::config cases_in(const std::filesystem::path& folder) {
  return tenon::config::parse(read_file(corpus(folder) / "cases.json")).at("cases");
}

/// Every case must give its answer or be rejected, as it expects. Only `refused` may be unsupported.
inline void check_cases(const std::filesystem::path& folder, opener open, const std::string& refused) {
  for (const tenon::config& each : cases_in(folder)) {
    const auto name = each.at("file").get<std::string>();
    CAPTURE(name);
    if (name == "quantized.pt") continue;  // Its answer lacks the quantized tensors, so it has its own test.
    const std::filesystem::path path = corpus(folder) / name;
    if (each.at("expect") != "reject" && name != refused) {
      check_answer(open(path, {}), corpus(folder) / each.at("answer").get<std::string>(),
                   each.value("unreadable", names()));
      continue;
    }
    const tenon::error failure = error_of([&] { return read_all(open(path, {})); });
    CAPTURE(failure.what());
    CHECK(tenon::detail::path_from(failure.where().file).parent_path() == path.parent_path());
    if (name == refused) CHECK(failure.code() == tenon::errc::unsupported);
    if (name.starts_with("cut_")) CHECK(failure.code() == tenon::errc::truncated);
  }
}

}  // namespace testing
