#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/formats/any_format.ipp>
#include <tenon/formats/save_file.ipp>
#include <tenon/params/load/alternatives.ipp>
#include <tenon/params/load/load.ipp>
#include <tenon/params/load/slots.ipp>
#include <tenon/params/load/views.ipp>
#include <tenon/params/save/like.ipp>
#include <tenon/params/save/sources.ipp>
#include <tenon/params/values/values.ipp>
#endif
