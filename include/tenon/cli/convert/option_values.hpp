#pragma once

// The values of `--dtype` and `--shard-size`.

#include <tenon/base/read_real.hpp>
#include <tenon/base/utf8.hpp>
#include <tenon/error.hpp>
#include <tenon/tensor.hpp>

#include <cmath>
#include <cstddef>
#include <limits>
#include <string>
#include <string_view>

inline tenon::dtype float_type_named(const std::string& text) {
  struct spellings {
    tenon::dtype type;
    std::string_view as_in_ggml;
    std::string_view as_in_variants;
  };
  const std::string name = tenon::detail::lower_case(text);
  for (const spellings& known :
       {spellings{tenon::dtype::float16, "f16", "fp16"}, spellings{tenon::dtype::bfloat16, "bf16", "bf16"},
        spellings{tenon::dtype::float32, "f32", "fp32"}, spellings{tenon::dtype::float64, "f64", "fp64"}}) {
    if (name == name_of(known.type) || name == known.as_in_ggml || name == known.as_in_variants)
      return known.type;
  }
  throw tenon::error(tenon::errc::invalid_argument,
                     {"--dtype needs float16, bfloat16, float32 or float64, not ", tenon::detail::quote(text),
                      "; tenon does not quantize"});
}

/// As in transformers, "2GB" counts in thousands, and "2GiB" in 1,024s.
inline std::size_t byte_size_from(const std::string& text) {
  const auto number = tenon::detail::read_real<double>(text);
  std::string unit = tenon::detail::lower_case(std::string_view(text).substr(number.length));
  std::erase(unit, ' ');
  double bytes = number.value();
  if (const std::size_t power =
          unit.find_first_of("kmgt") == 0 ? std::string_view(" kmgt").find(unit[0]) : 0) {
    const bool is_binary = unit.substr(1).starts_with('i');
    bytes *= std::pow(is_binary ? 1024.0 : 1000.0, static_cast<double>(power));
    unit.erase(0, is_binary ? 2 : 1);
  }
  const bool in_range = bytes >= 1 && bytes < static_cast<double>(std::numeric_limits<std::size_t>::max());
  if (!in_range || (!unit.empty() && unit != "b")) {
    throw tenon::error(tenon::errc::invalid_argument,
                       {"--shard-size needs a size such as 2GB or 500MiB, not ", tenon::detail::quote(text)});
  }
  return static_cast<std::size_t>(std::round(bytes));
}
