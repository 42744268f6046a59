#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/models/tensorflow/graph_file.ipp>
#include <tenon/models/tensorflow/graph_model.ipp>
#include <tenon/models/tensorflow/plan.ipp>
#include <tenon/models/tensorflow/profile.ipp>
#endif
