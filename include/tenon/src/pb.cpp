#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/codecs/pb/verbs.ipp>
#endif
