#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/models/onnx/files.ipp>
#endif
