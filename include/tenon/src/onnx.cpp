#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/models/onnx/attributes.ipp>
#include <tenon/models/onnx/plan.ipp>
#endif
