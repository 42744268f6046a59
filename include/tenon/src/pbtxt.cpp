#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/codecs/pbtxt/edit.ipp>
#include <tenon/codecs/pbtxt/verbs.ipp>
#endif
