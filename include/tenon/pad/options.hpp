#pragma once

#include <tenon/tensor/cast.hpp>
#include <tenon/tensor/float16.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

namespace tenon {

/// What `a b c` becomes with a width of 2 on each side.
enum class pad_mode {
  constant,    ///< `0 0 a b c 0 0`
  edge,        ///< `a a a b c c c`
  reflection,  ///< `c b a b c b a`
  symmetric,   ///< `b a a b c c b`
  wrap,        ///< `b c a b c a b`
};

namespace detail {

inline constexpr std::array<std::string_view, 5> pad_mode_names{"constant", "edge", "reflection", "symmetric",
                                                                "wrap"};

}  // namespace detail

[[nodiscard]] constexpr std::string_view name_of(pad_mode mode) {
  return detail::pad_mode_names[static_cast<std::size_t>(mode)];
}

[[nodiscard]] constexpr std::optional<pad_mode> pad_mode_named(std::string_view name) {
  for (std::size_t i = 0; i < detail::pad_mode_names.size(); ++i) {
    if (detail::pad_mode_names[i] == name) return static_cast<pad_mode>(i);
  }
  return std::nullopt;
}

/// Any arithmetic value, kept exact until the type of the elements is known.
class pad_value {
 public:
  pad_value() = default;

  template <class Number>
    requires std::is_arithmetic_v<Number> || detail::any_of_types<Number, float16, bfloat16>
  pad_value(Number number) {
    if constexpr (!std::is_integral_v<Number>) {
      number_ = static_cast<double>(number);
    } else if constexpr (std::is_signed_v<Number>) {
      number_ = std::int64_t{number};
    } else {
      number_ = std::uint64_t{number};
    }
  }

  /// The nearest `T`. An integer clamps, rounds half to even and takes NaN as 0.
  template <class T>
  [[nodiscard]] T as() const {
    return std::visit([](auto number) { return detail::nearest<T>(number); }, number_);
  }

 private:
  std::variant<std::int64_t, std::uint64_t, double> number_;
};

struct pad_options {
  /// The elements to add before each axis, and after it.
  std::vector<std::ptrdiff_t> begin{};
  std::vector<std::ptrdiff_t> end{};
  pad_mode mode = pad_mode::constant;
  /// What `pad_mode::constant` fills with.
  pad_value value{};
  /// Lifts WebNN's limits: negative widths crop as in ONNX, and wide mirrors repeat as in numpy.
  bool relaxed = false;
};

}  // namespace tenon
