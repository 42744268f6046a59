#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/params/npz/read.ipp>
#include <tenon/params/npz/write.ipp>
#endif
