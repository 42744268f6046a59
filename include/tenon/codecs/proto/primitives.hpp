#pragma once

// The reader's terminals as Spirit X3 parsers. The context holds the reader under its own type as the key.

#include <tenon/codecs/proto/reader.hpp>
#include <tenon/codecs/proto/syntax_tree.hpp>
#include <tenon/reflect/boost.hpp>

#include <boost/spirit/home/x3/core/parser.hpp>
#include <boost/spirit/home/x3/support/context.hpp>
// The headers of X3's operators use these without including them.
#include <boost/spirit/home/x3/support/traits/is_variant.hpp>
#include <boost/spirit/home/x3/support/traits/tuple_traits.hpp>

#include <concepts>
#include <string_view>

namespace tenon::detail::proto {

namespace x3 = boost::spirit::x3;

/// The tree is built in the reader, so no parser has an attribute.
struct no_attribute {
  using attribute_type = x3::unused_type;
  static constexpr bool has_attribute = false;
};

struct terminal : x3::parser<terminal>, no_attribute {
  constexpr explicit terminal(bool (reader::*function)(const char*&)) : take(function) {}

  bool parse(const char*& at, const char* /*end*/, const auto& context, const auto&... /*unused*/) const {
    return (x3::get<reader>(context).*take)(at);
  }

  bool (reader::*take)(const char*&);
};

/// A keyword or a punctuation mark.
struct lit : x3::parser<lit>, no_attribute {
  constexpr explicit lit(std::string_view token) : text(token) {}

  bool parse(const char*& at, const char* /*end*/, const auto& context, const auto&... /*unused*/) const {
    return x3::get<reader>(context).literal(at, text);
  }

  std::string_view text;
};

/// The last alternative: it reports what the others would have taken.
struct expected : x3::parser<expected>, no_attribute {
  constexpr explicit expected(std::string_view what) : wanted(what) {}

  bool parse(const char*& at, const char* /*end*/, const auto& context, const auto&... /*unused*/) const {
    reader& terminals =
        x3::get<reader>(context);  // With a known type, GCC sees that the call does not return.
    terminals.fail_expecting(at, wanted);
  }

  std::string_view wanted;
};

/// Makes a node of the tree from what `subject` matches.
template <std::derived_from<x3::parser_base> Subject>
struct node : x3::parser<node<Subject>>, no_attribute {
  constexpr node(part what, const Subject& inner) : kind(what), subject(inner) {}

  bool parse(const char*& at, const char* end, const auto& context, const auto&... /*unused*/) const {
    reader& tree = x3::get<reader>(context);
    tree.open(kind, at);
    const bool matched = subject.parse(at, end, context, x3::unused, x3::unused);
    return tree.close(matched, at);
  }

  part kind;
  Subject subject;
};

}  // namespace tenon::detail::proto
