#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST
#include <tenon/graph/attributes.ipp>
#include <tenon/graph/binder.ipp>
#include <tenon/models/tensorflow/constant.ipp>
#include <tenon/models/tensorflow/order.ipp>
#include <tenon/models/tensorflow/statistics.ipp>
#endif
