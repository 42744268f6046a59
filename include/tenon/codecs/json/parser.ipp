#pragma once

#include <tenon/codecs/json/parser.hpp>
#include <tenon/codecs/json/tree_parser.hpp>
#include <tenon/formats/wrong_format.hpp>

#include <string_view>

namespace tenon::detail {

TENON_DECL config parse_json(std::string_view text, const limits& bounds, const progress_callback& report,
                             unparsed_list* unparsed) {
  try {
    return json_parser(without_bom(text), bounds, report, unparsed).document();
  } catch (const error&) {
    reject_other_than_json(text);
    throw;
  }
}

}  // namespace tenon::detail
