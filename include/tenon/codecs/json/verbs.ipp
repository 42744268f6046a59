#pragma once

#include <tenon/base/text.hpp>
#include <tenon/codecs/json/direct_reader.hpp>
#include <tenon/codecs/json/verbs.hpp>

#include <string_view>

namespace tenon::detail {

TENON_DECL bool read_json_directly(std::string_view text, const schema& type, void* object,
                                   const json::read_options& options) {
  if (options.progress) return false;
  try {
    json_direct_reader(without_bom(text), options).read(type, object);
    return true;
  } catch (const error&) {
    return false;
  } catch (const config::exception&) {  // From a hook.
    return false;
  }
}

}  // namespace tenon::detail
