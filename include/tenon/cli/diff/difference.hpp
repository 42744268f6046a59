#pragma once

// How far the values of one tensor, A, are from those of another, B.

#include <tenon/cli/scan/lanes.hpp>
#include <tenon/cli/scan/pieces.hpp>
#include <tenon/tensor.hpp>

#include <algorithm>
#include <cmath>
#include <complex>
#include <concepts>
#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

/// As in `numpy.isclose(a, b)`.
struct tolerance {
  double absolute = 0;
  double relative = 0;

  [[nodiscard]] double around(double size) const { return absolute + relative * size; }
};

struct largest_error {
  double error = 0;
  std::vector<std::size_t> at{};
};

struct difference {
  std::size_t differing = 0;
  std::size_t beyond_tolerance = 0;
  largest_error absolute{};
  largest_error relative{};  ///< To B's value, where that is not 0.
  // Sums over the pairs of finite values.
  double products = 0;
  double squares_of_a = 0;
  double squares_of_b = 0;

  /// If the values differ only where B's are 0, the relative error is infinite.
  [[nodiscard]] largest_error relative_or_infinite() const {
    if (differing == 0 || relative.error != 0) return relative;
    return {std::numeric_limits<double>::infinity(), absolute.at};
  }

  /// NaN if just one tensor is all zeros.
  [[nodiscard]] double cosine() const {
    if (differing == 0) return 1;
    if (squares_of_a == 0 || squares_of_b == 0) return std::numeric_limits<double>::quiet_NaN();
    return std::clamp(products / (std::sqrt(squares_of_a) * std::sqrt(squares_of_b)), -1.0, 1.0);
  }

  /// Of two equal errors, the earlier stays.
  void merge(const difference& later) {
    differing += later.differing;
    beyond_tolerance += later.beyond_tolerance;
    if (later.absolute.error > absolute.error) absolute = later.absolute;
    if (later.relative.error > relative.error) relative = later.relative;
    products += later.products;
    squares_of_a += later.squares_of_a;
    squares_of_b += later.squares_of_b;
  }
};

/// Adds to a `difference`, piece by piece.
class difference_meter {
 public:
  difference_meter(const tolerance& allowed, difference& found) : allowed_(allowed), found_(found) {}

  /// `a` and `b` are the elements of `where` from its element `first` on.
  template <tenon::element A, tenon::element B>
  void add_plainly(std::span<const A> a, std::span<const B> b, const piece& where, std::size_t first = 0) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      const gap found = measure(a[i], b[i]);
      if (found.distance == 0) continue;
      ++found_.differing;
      if (found.distance == infinite || found.distance > allowed_.around(found.size_of_b))
        ++found_.beyond_tolerance;
      if (found.distance > found_.absolute.error)
        found_.absolute = {found.distance, where.index_of(first + i)};
      if (found.size_of_b != 0 && found.distance / found.size_of_b > found_.relative.error)
        found_.relative = {found.distance / found.size_of_b, where.index_of(first + i)};
    }
  }

  template <tenon::element A, tenon::element B>
  void add(std::span<const A> a, std::span<const B> b, const piece& where) {
    std::size_t done = 0;
#ifdef TENON_VECTORS
    if constexpr (std::same_as<A, float> && std::same_as<B, float>) {
      for (; tenon::detail::has_fast_vectors() && a.size() - done >= vector_run; done += vector_run) {
        if (!add_by_vectors(a.data() + done, b.data() + done))
          add_plainly(a.subspan(done, vector_run), b.subspan(done, vector_run), where, done);
      }
    }
#endif
    add_plainly(a.subspan(done), b.subspan(done), where, done);
  }

 private:
  static constexpr double infinite = std::numeric_limits<double>::infinity();

  struct gap {
    double distance;
    double size_of_b;
  };

  /// For what has no distance: strings, NaNs and infinities.
  static gap same_or_not(bool same) { return {same ? 0 : infinite, 1}; }

  static bool is_same(double a, double b) { return a == b || (std::isnan(a) && std::isnan(b)); }

  void add_to_sums(double a, double b) {
    found_.products += a * b;
    found_.squares_of_a += a * a;
    found_.squares_of_b += b * b;
  }

  gap measure(double a, double b) {
    if (!std::isfinite(a) || !std::isfinite(b)) return same_or_not(is_same(a, b));
    add_to_sums(a, b);
    return {std::abs(a - b), std::abs(b)};
  }

  /// The distance is taken before rounding, since a double cannot tell large integers from their neighbours.
  template <std::integral Integer>
  gap measure(Integer a, Integer b) {
    using bits = std::make_unsigned_t<Integer>;
    add_to_sums(static_cast<double>(a), static_cast<double>(b));
    return {static_cast<double>(static_cast<bits>(std::max(a, b)) - static_cast<bits>(std::min(a, b))),
            std::abs(static_cast<double>(b))};
  }

  /// What a 64-bit number loses as a double.
  template <tenon::element T>
  static double rounded_off([[maybe_unused]] T number) {
    if constexpr (std::integral<T>) {
      const T low = number & 0xFFFF;  // The rest fits a double.
      return (static_cast<double>(number - low) - static_cast<double>(number)) + static_cast<double>(low);
    } else {
      return 0;
    }
  }

  /// For two of int64, uint64 and double, which no type holds together.
  template <tenon::element A, tenon::element B>
    requires(!std::same_as<A, B>)
  gap measure(A a, B b) {
    const auto x = static_cast<double>(a);
    const auto y = static_cast<double>(b);
    gap found = measure(x, y);
    if (found.distance != infinite) found.distance = std::abs((x - y) + (rounded_off(a) - rounded_off(b)));
    return found;
  }

  gap measure(std::complex<double> a, std::complex<double> b) {
    const gap real = measure(a.real(), b.real());
    const gap imaginary = measure(a.imag(), b.imag());
    return {std::hypot(real.distance, imaginary.distance), std::hypot(real.size_of_b, imaginary.size_of_b)};
  }

  static gap measure(const std::string& a, const std::string& b) { return same_or_not(a == b); }

#ifdef TENON_VECTORS
  /// For `vector_run` pairs. It adds nothing and gives false if one is not finite or sets a record, since
  /// only the plain code knows where a value is. Both are rare.
  TENON_FAST_VECTORS bool add_by_vectors(const float* a, const float* b) {
    const double_lanes zeros{};
    double_lanes products{};
    double_lanes squares_of_a{};
    double_lanes squares_of_b{};
    double_lanes absolute{};
    double_lanes relative{};
    integer_lanes differing{};
    integer_lanes beyond{};
    for (std::size_t i = 0; i < vector_run; i += lane_count) {
      const double_lanes x = lanes_at(a + i);
      const double_lanes y = lanes_at(b + i);
      products += x * y;
      squares_of_a += x * x;
      squares_of_b += y * y;
      const double_lanes distance = magnitudes(x - y);
      const double_lanes size = magnitudes(y);
      const double_lanes share = size > zeros ? distance / size : zeros;
      absolute = distance > absolute ? distance : absolute;
      relative = share > relative ? share : relative;
      differing += distance > zeros;
      beyond += distance > allowed_.absolute + allowed_.relative * size;
    }
    if (!std::isfinite(sum_of(squares_of_a + squares_of_b)) || largest_of(absolute) > found_.absolute.error ||
        largest_of(relative) > found_.relative.error)
      return false;
    found_.merge({.differing = count_in(differing),
                  .beyond_tolerance = count_in(beyond),
                  .products = sum_of(products),
                  .squares_of_a = sum_of(squares_of_a),
                  .squares_of_b = sum_of(squares_of_b)});
    return true;
  }
#endif

  tolerance allowed_;
  difference& found_;
};
