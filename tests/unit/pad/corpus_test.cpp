#include <tenon/pad.hpp>

#include <nlohmann/json.hpp>
#include <support/testing.hpp>

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace {

using nlohmann::json;

tenon::pad_value value_of(const json& number) {
  if (number.is_string()) return std::stod(number.get<std::string>());
  if (number.is_number_unsigned()) return number.get<std::uint64_t>();
  if (number.is_number_integer()) return number.get<std::int64_t>();
  return number.get<double>();
}

tenon::dtype dtype_named(const std::string& name) {
  auto type = tenon::dtype::boolean;
  while (name_of(type) != name) type = static_cast<tenon::dtype>(static_cast<int>(type) + 1);
  return type;
}

/// The corpus's numbers are exact in their dtype, and have one NaN.
tenon::any_tensor tensor_of(tenon::dtype type, const json& shape, const json& numbers) {
  tenon::any_tensor result(type, shape.get<std::vector<std::size_t>>());
  tenon::detail::visit_scalar(type, [&]<class T>(T) {
    for (std::size_t i = 0; i < numbers.size(); ++i)
      static_cast<T*>(result.data())[i] = value_of(numbers[i]).as<T>();
  });
  return result;
}

/// Returns the number of cases.
std::size_t run_cases(const std::string& file, bool relaxed) {
  const std::map<std::string, std::string> wording{
      {"rank_mismatch", "one width for each axis"},
      {"pad_too_wide", "than the extent"},
      {"negative_pad", "is negative"},
      {"too_large", "exceeds 2^31 - 1"},
      {"negative_size", "crops more"},
      {"empty_axis", "is empty"},
  };
  const json cases = json::parse(testing::read_file(testing::corpus("pad") / file));
  for (const json& item : cases) {
    INFO(item["name"].get<std::string>());
    // The widths of these cases, or their sums, need more than 32 bits.
    if (sizeof(std::ptrdiff_t) == 4 && item.value("error", "") == "too_large") continue;
    const tenon::dtype type = dtype_named(item["dtype"].get<std::string>());
    const tenon::any_tensor input = tensor_of(type, item["shape"], item["data"]);
    const tenon::pad_options how{.begin = item["begin"].get<std::vector<std::ptrdiff_t>>(),
                                 .end = item["end"].get<std::vector<std::ptrdiff_t>>(),
                                 .mode = tenon::pad_mode_named(item["mode"].get<std::string>()).value(),
                                 .value = value_of(item["value"]),
                                 .relaxed = relaxed};
    if (item.contains("error")) {
      CHECK(testing::contains(testing::message_of([&] { return tenon::pad(input, how); }),
                              wording.at(item["error"].get<std::string>())));
    } else {
      CHECK((tenon::pad(input, how) == tensor_of(type, item["expected_shape"], item["expected"])));
    }
  }
  return cases.size();
}

}  // namespace

TEST_CASE("every padding of the corpus gives its output or its error" * testing::needs_corpus()) {
  CHECK(run_cases("webnn.json", false) + run_cases("onnx.json", true) + run_cases("numpy.json", true) >= 312);
}
