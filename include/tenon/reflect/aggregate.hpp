#pragma once

// Boost.PFR ties the members of an aggregate; this header fills two gaps in it.
// - Its count converts a probe to each member, which fails on `std::optional<Eigen::VectorXf>` and
//   `std::vector<std::unique_ptr<T>>` and stalls on a large `std::array`. Empty braces do neither, but only a
//   private function of PFR takes a count from outside.
// - It has names only from 1.84, and those rest on that count and refuse local types.

#include <tenon/base/compiler.hpp>
#include <tenon/reflect/boost.hpp>
#include <tenon/reflect/spelling.hpp>

#include <boost/pfr/core.hpp>
#include <boost/preprocessor/repetition/repeat.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon::detail {

/// As many as PFR ties in Boost 1.81.
inline constexpr std::size_t most_members = 100;

template <class T, std::size_t Count>
inline constexpr bool takes_braces = false;

// A pack cannot expand to empty braces, so the preprocessor writes the lists.
#define TENON_BRACES(z, index, unused) {},
#define TENON_TAKES_BRACES(z, count, unused)     \
  template <class T>                             \
  inline constexpr bool takes_braces<T, count> = \
      requires { T{BOOST_PP_REPEAT_##z(count, TENON_BRACES, ~)}; };
BOOST_PP_REPEAT(102, TENON_TAKES_BRACES, ~)
#undef TENON_TAKES_BRACES
#undef TENON_BRACES

template <class T, std::size_t Low = 0, std::size_t High = most_members + 1>
consteval std::size_t count_members() {
  constexpr std::size_t middle = (Low + High + 1) / 2;
  if constexpr (Low == High) {
    return Low;
  } else if constexpr (takes_braces<T, middle>) {
    return count_members<T, middle, High>();
  } else {
    return count_members<T, Low, middle - 1>();
  }
}

/// Converts to the bases of `T` alone. It cannot be copied, so that `std::any` does not take it.
template <class T>
struct base_probe {
  base_probe() = default;
  base_probe(const base_probe&) = delete;
  template <class Base>
    requires(std::is_base_of_v<Base, T> && !std::same_as<Base, T>)
  operator Base() const {
    return {};
  }
};

template <class T>
concept has_base = requires { T{base_probe<T>{}}; };

template <class T>
concept plain_aggregate = std::is_class_v<T> && std::is_aggregate_v<T> && !has_base<T>;

template <class T>
inline constexpr std::size_t member_count = count_members<T>();

/// A member type that PFR is known to count correctly.
template <class T>
inline constexpr bool is_simple = std::is_scalar_v<T> || std::same_as<T, std::string>;
template <class T>
inline constexpr bool is_simple<std::vector<T>> = is_simple<T>;

/// Converts only to simple members. The deleted conversion stops brace elision from matching it to the first
/// field of any other member.
struct simple_probe {
  simple_probe() = default;
  simple_probe(const simple_probe&) = delete;

  template <class Member>
    requires is_simple<Member>
  operator Member() {
    return {};
  }
  template <class Member>
  operator Member() = delete;
};

template <std::size_t>
using simple_probe_for = simple_probe;

/// Whether PFR can count the members. We must know beforehand, because its failure is a hard error. If one
/// extra probe also fits, the struct has a C array.
template <class T, std::size_t... Index>
consteval bool has_simple_members(std::index_sequence<Index...>) {
  constexpr std::size_t largest = 1024;  // The count's cost grows with the size.
  return sizeof(T) <= largest && requires { T{simple_probe_for<Index>{}...}; } &&
         !requires { T{simple_probe_for<Index>{}..., simple_probe{}}; };
}

/// The private names are looked up without qualification, so that this still compiles with a Boost that lacks
/// them.
namespace pfr_internals {

using namespace boost::pfr::detail;

template <class T, std::size_t Count>
concept available =
    requires(T& object) { tie_as_tuple(object, std::integral_constant<std::size_t, Count>{}); };

template <std::size_t Count, class T>
constexpr auto tie(T& object) {
  return tie_as_tuple(object, std::integral_constant<std::size_t, Count>{});
}

}  // namespace pfr_internals

#ifdef TENON_NVCC  // It refuses PFR's count of any struct.
template <class T>
concept needs_pfr_internals = pfr_internals::available<T, member_count<T>>;
#else
template <class T>
concept needs_pfr_internals = !has_simple_members<T>(std::make_index_sequence<member_count<T>>{}) &&
                              pfr_internals::available<T, member_count<T>>;
#endif

/// References to the members, for `tied_member`.
template <class T>
constexpr auto tie_members(T& object) {
  using plain = std::remove_const_t<T>;
  static_assert(member_count<plain> <= most_members,
                "tenon: a struct has more than 100 members; list them as `members` in tenon::describe<T>");
  if constexpr (needs_pfr_internals<plain>) {
    return pfr_internals::tie<member_count<plain>>(object);
  } else {
    return boost::pfr::structure_tie(object);
  }
}

template <std::size_t Index, class Tied>
constexpr auto& tied_member(const Tied& tied) {
  return get<Index>(tied);
}

#ifdef TENON_NVCC

/// Never defined. nvcc mixes up the addresses of a struct's members if that struct is itself a member.
template <class T>
extern T unborn_object;

template <class T>
inline constexpr auto unborn_members = detail::tie_members(unborn_object<T>);

#else

/// Provides the addresses of a `T`'s members without constructing one. An `extern T` would not work for local
/// types.
template <class T>
union unborn {
  char nothing{};
  T object;
  constexpr unborn() {}
  constexpr ~unborn() {}
};

/// Never read or written. Not const, so that a large one takes no space in the program's file.
template <class T>
inline unborn<T> unborn_object;

template <class T>
inline constexpr auto unborn_members = detail::tie_members(unborn_object<T>.object);

#endif

/// Clang 14 takes the address of a member as a template argument only inside a class.
template <class Member>
struct address {
  Member* value;
};

template <class Member>
constexpr address<Member> address_of(Member& member) {
  return {std::addressof(member)};
}

template <class T, std::size_t Index>
inline constexpr std::string_view member_name =
    spelling<detail::address_of(tied_member<Index>(unborn_members<T>))>;

static_assert(member_count<spelling_probe> == 1 && member_name<spelling_probe, 0> == "known_name",
              "tenon: this compiler or this Boost hides the names of members; use GCC or Clang");

}  // namespace tenon::detail
