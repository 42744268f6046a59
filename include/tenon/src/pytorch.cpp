#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/params/pytorch/read.ipp>
#include <tenon/params/pytorch/write.ipp>
#endif
