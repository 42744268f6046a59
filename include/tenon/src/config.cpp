#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/codecs/config/config.ipp>
#include <tenon/codecs/config/from_config.ipp>
#include <tenon/codecs/config/key_case.ipp>
#include <tenon/codecs/config/reader.ipp>
#include <tenon/codecs/config/tagged.ipp>
#include <tenon/codecs/config/tensors.ipp>
#include <tenon/codecs/config/writer.ipp>
#include <tenon/codecs/json/parser.ipp>
#include <tenon/codecs/json/printer.ipp>
#include <tenon/codecs/json/verbs.ipp>
#include <tenon/codecs/pbtxt/to_config.ipp>
#endif
