#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/models/tflite/plan.ipp>
#include <tenon/models/tflite/program.ipp>
#endif
