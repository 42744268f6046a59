#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/reflect/layout.ipp>
#include <tenon/reflect/schema.ipp>
#endif
