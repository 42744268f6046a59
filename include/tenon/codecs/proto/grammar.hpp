#pragma once

// One grammar for proto2, proto3 and editions: https://protobuf.dev/reference/protobuf/edition-2024-spec/
// What only some of them allow is checked later, where the error can say why.

#include <tenon/codecs/proto/primitives.hpp>
#include <tenon/codecs/proto/syntax_tree.hpp>

#include <boost/spirit/home/x3/nonterminal/rule.hpp>
#include <boost/spirit/home/x3/operator/alternative.hpp>
#include <boost/spirit/home/x3/operator/kleene.hpp>
#include <boost/spirit/home/x3/operator/list.hpp>
#include <boost/spirit/home/x3/operator/optional.hpp>
#include <boost/spirit/home/x3/operator/plus.hpp>
#include <boost/spirit/home/x3/operator/sequence.hpp>

#include <cstddef>
#include <string_view>

namespace tenon::detail::proto {
namespace grammar {

inline constexpr terminal ident{&reader::identifier};
inline constexpr terminal number{&reader::number};
inline constexpr terminal string{&reader::string};
inline constexpr terminal braced{&reader::braced};
inline constexpr terminal within_depth{&reader::within_depth};
inline constexpr terminal end{&reader::end};

inline constexpr x3::rule<class option_id> option{"option"};
inline constexpr x3::rule<class option_list_id> option_list{"options"};
inline constexpr x3::rule<class field_id> field{"field"};
inline constexpr x3::rule<class enumeration_id> enumeration{"enum"};
inline constexpr x3::rule<class extend_id> extend{"extend"};
inline constexpr x3::rule<class message_declaration_id> message{"message"};

// clang-format off
inline constexpr auto semicolon       = lit(";") | expected(R"(";")");
inline constexpr auto equals          = lit("=") | expected(R"("=")");
inline constexpr auto open_body       = (lit("{") | expected(R"("{")")) >> within_depth;
inline constexpr auto empty_statement = lit(";");

inline constexpr auto any_ident       = ident | expected("a name");
inline constexpr auto full_ident      = ident >> *(lit(".") >> any_ident);
inline constexpr auto name            = node(part::name, any_ident);
inline constexpr auto type_name       = (lit(".") >> (full_ident | expected("a name"))) | full_ident;
inline constexpr auto type            = node(part::type, type_name);
inline constexpr auto any_type        = type | expected("a type");
inline constexpr auto sign            = lit("-") | lit("+");
inline constexpr auto signed_number   = node(part::number, -sign >> number);
inline constexpr auto integer         = signed_number | expected("a number");
inline constexpr auto strings         = node(part::string, +string);
inline constexpr auto any_string      = strings | expected("a string");
inline constexpr auto constant        = strings | signed_number | node(part::word, -sign >> full_ident)
                                      | node(part::aggregate, braced) | expected("a value");

inline constexpr auto extension_name  = lit("(") >> (type_name | expected("a name")) >> (lit(")") | expected(R"-(")")-"));
inline constexpr auto option_name     = node(part::name, (extension_name | any_ident) % lit("."));
inline constexpr auto assignment      = node(part::option, option_name >> equals >> constant);
inline constexpr auto option_def      = lit("option") >> assignment >> semicolon;
inline constexpr auto option_list_def = lit("[") >> assignment % lit(",") >> (lit("]") | expected(R"(a comma or "]")"));

inline constexpr auto range           = node(part::range, integer >> -(lit("to") >> (node(part::word, lit("max")) | integer)));
inline constexpr auto reserved_names  = (strings | node(part::name, ident)) % lit(",");
inline constexpr auto reserved        = node(part::reserved, lit("reserved") >> (reserved_names | range % lit(",")) >> semicolon);
inline constexpr auto extensions      = node(part::extensions, lit("extensions") >> range % lit(",") >> -option_list >> semicolon);

inline constexpr auto label           = node(part::label, lit("required") | lit("optional") | lit("repeated"));
inline constexpr auto map_type        = lit("map") >> lit("<") >> node(part::map_key, type_name | expected("a type"))
                                     >> (lit(",") | expected("a comma")) >> any_type >> (lit(">") | expected(R"(">")"));
inline constexpr auto numbered        = name >> equals >> integer >> -option_list;
inline constexpr auto group           = node(part::group, lit("group") >> ident >> lit("=") >> number) >> -option_list >> (braced | expected(R"("{")"));
inline constexpr auto unlabelled      = group | ((map_type | type) >> numbered >> semicolon);
inline constexpr auto field_def       = node(part::field, (label >> (unlabelled | expected("a type"))) | unlabelled);
inline constexpr auto fields_end      = lit("}") | expected(R"(a field or "}")");

inline constexpr auto oneof           = node(part::oneof, lit("oneof") >> name >> open_body >> *(option | field | empty_statement) >> fields_end);
inline constexpr auto extend_def      = node(part::extend, lit("extend") >> any_type >> open_body >> *(field | empty_statement) >> fields_end);

inline constexpr auto visibility      = lit("export") | lit("local");
inline constexpr auto enum_value      = node(part::enum_value, node(part::name, ident) >> equals >> integer >> -option_list >> semicolon);
inline constexpr auto enum_body       = *(option | reserved | enum_value | empty_statement) >> (lit("}") | expected(R"(a name or "}")"));
inline constexpr auto enumeration_def = node(part::enumeration, -visibility >> lit("enum") >> name >> open_body >> enum_body);

inline constexpr auto message_body    = *(message | enumeration | extend | extensions | reserved | option | oneof | field | empty_statement) >> fields_end;
inline constexpr auto message_def     = node(part::message, -visibility >> lit("message") >> name >> open_body >> message_body);

inline constexpr auto service         = lit("service") >> any_ident >> (braced | expected(R"("{")"));
inline constexpr auto import_kind     = node(part::label, lit("weak") | lit("public") | lit("option"));
inline constexpr auto import_file     = node(part::import, lit("import") >> -import_kind >> any_string >> semicolon);
inline constexpr auto package         = node(part::package, lit("package") >> node(part::name, full_ident | expected("a name")) >> semicolon);
inline constexpr auto syntax          = node(part::syntax, lit("syntax") >> equals >> any_string >> semicolon);
inline constexpr auto edition         = node(part::edition, lit("edition") >> equals >> any_string >> semicolon);

inline constexpr auto file            = -(syntax | edition)
                                     >> *(import_file | package | option | message | enumeration | extend | service | empty_statement)
                                     >> (end | expected(R"(a statement such as "message" or "enum")"));
// clang-format on

BOOST_SPIRIT_DEFINE(option, option_list, field, enumeration, extend, message)

}  // namespace grammar

/// The tree points into `text`. Throws a `pbtxt::failure`.
inline syntax_node parse_syntax(std::string_view text, std::size_t depth) {
  reader terminals(text, depth);
  const char* at = text.data();
  grammar::file.parse(at, text.data() + text.size(), x3::make_context<reader>(terminals), x3::unused,
                      x3::unused);
  return terminals.take_tree();
}

}  // namespace tenon::detail::proto
