#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/params/hdf5/read.ipp>
#endif
