#pragma once

// https://protobuf.dev/reference/protobuf/textformat-spec/
// The grammar knows no user type and never backtracks: each terminal that matches tells the sink at once.

#include <tenon/base/text.hpp>
#include <tenon/codecs/pbtxt/primitives.hpp>

#include <boost/spirit/home/x3/nonterminal/rule.hpp>
#include <boost/spirit/home/x3/operator/alternative.hpp>
#include <boost/spirit/home/x3/operator/kleene.hpp>
#include <boost/spirit/home/x3/operator/list.hpp>
#include <boost/spirit/home/x3/operator/optional.hpp>
#include <boost/spirit/home/x3/operator/sequence.hpp>

#include <string_view>

namespace tenon::detail::pbtxt {
namespace grammar {

template <char Symbol>
inline constexpr terminal<&reader::symbol<Symbol>> symbol;
template <char Symbol>
inline constexpr terminal<&reader::open<Symbol>> open;
template <char Symbol>
inline constexpr terminal<&reader::close<Symbol>> close;
inline constexpr terminal<&reader::open_list> open_list;
inline constexpr terminal<&reader::identifier_name> identifier_name;
inline constexpr terminal<&reader::bracketed_name> bracketed_name;
inline constexpr terminal<&reader::end_field> end_field;
inline constexpr terminal<&reader::strings> strings;
inline constexpr terminal<&reader::word> word;
inline constexpr terminal<&reader::start> start;
inline constexpr terminal<&reader::finish> finish;

inline constexpr x3::rule<class message_id> message{"message"};

// clang-format off
inline constexpr auto message_value = (open<'{'> >> message >> (close<'}'> | expected(R"(a field name or "}")")))
                                    | (open<'<'> >> message >> (close<'>'> | expected(R"(a field name or ">")")));
inline constexpr auto value         = strings | word | message_value;

inline constexpr auto list_end      = symbol<']'> | expected(R"(a comma or "]" after the list item)");
inline constexpr auto list          = open_list >> (symbol<']'> | ((value | expected("a value")) % symbol<','> >> list_end));
inline constexpr auto message_item  = message_value | expected(R"(a message, as no ":" stands before this list)");
inline constexpr auto message_list  = open_list >> (symbol<']'> | (message_item % symbol<','> >> list_end));

inline constexpr auto field_name    = identifier_name | bracketed_name;
inline constexpr auto field_value   = (symbol<':'> >> (value | list | expected("a value")))
                                    | message_value | message_list | expected(R"(":" or "{")");
inline constexpr auto field         = field_name >> field_value >> end_field >> -(symbol<','> | symbol<';'>);

inline constexpr auto message_def   = not_inlined(*field);
inline constexpr auto file          = start >> message >> (finish | expected("a field name"));
// clang-format on

BOOST_SPIRIT_DEFINE(message)

}  // namespace grammar

/// Sends the events of `text` to `events`.
inline void parse_events(std::string_view text, sink& events, const read_options& options) {
  text = without_bom(text);
  reader terminals(text, events, options);
  const char* at = text.data();
  try {
    grammar::file.parse(at, text.data() + text.size(), x3::make_context<reader>(terminals), x3::unused,
                        x3::unused);
  } catch (const failure& cause) {
    report(cause, text, events.path());
  }
}

}  // namespace tenon::detail::pbtxt
