#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/params/formats.ipp>
#include <tenon/params/load.ipp>
#include <tenon/params/save.ipp>
#include <tenon/params/slots.ipp>
#include <tenon/params/values.ipp>
#include <tenon/params/views.ipp>
#endif
