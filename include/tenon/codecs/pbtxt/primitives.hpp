#pragma once

// The reader's terminals as Spirit X3 parsers.

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/pbtxt/diagnosis.hpp>
#include <tenon/codecs/pbtxt/reader.hpp>
#include <tenon/reflect/boost.hpp>

#include <boost/spirit/home/x3/core/parser.hpp>
#include <boost/spirit/home/x3/support/context.hpp>
// The headers of X3's operators use these without including them.
#include <boost/spirit/home/x3/support/traits/is_variant.hpp>
#include <boost/spirit/home/x3/support/traits/tuple_traits.hpp>

#include <concepts>

namespace tenon::detail::pbtxt {

namespace x3 = boost::spirit::x3;

/// The context holds the reader under its own type as the key.
template <bool (reader::*Take)(const char*&)>
struct terminal : x3::parser<terminal<Take>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  TENON_ALWAYS_INLINE bool parse(const char*& at, const char* /*end*/, const auto& context,
                                 const auto&... /*unused*/) const {
    return (x3::get<reader>(context).*Take)(at);
  }
};

/// The last alternative: it reports what the others would have taken.
struct expected : x3::parser<expected> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit expected(const char* what) : wanted(what) {}

  bool parse(const char*& at, const char* end, const auto&... /*unused*/) const {
    fail_expecting(wanted, at, end);
  }

  const char* wanted;
};

/// Parses `subject` in a function of its own. GCC would otherwise compile a recursive rule once for each use.
template <std::derived_from<x3::parser_base> Subject>
struct not_inlined : x3::parser<not_inlined<Subject>> {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;

  constexpr explicit not_inlined(const Subject& inner) : subject(inner) {}

  TENON_NOINLINE bool parse(const char*& at, const char* end, const auto& context,
                            const auto&... /*unused*/) const {
    return subject.parse(at, end, context, x3::unused, x3::unused);
  }

  Subject subject;
};

}  // namespace tenon::detail::pbtxt
