#include <tenon/src/prelude.hpp>

#if TENON_HAS_BOOST && TENON_HAS_NLOHMANN
#include <tenon/models/tensorflow/mappers/mapped_node.ipp>
#include <tenon/models/tensorflow/mappers/mapper.ipp>
#include <tenon/models/tensorflow/mappers/param_values.ipp>
#include <tenon/models/tensorflow/mappers/resolve.ipp>
#include <tenon/models/tensorflow/mappers/validate.ipp>
#include <tenon/models/tensorflow/ops/attributes.ipp>
#include <tenon/models/tensorflow/ops/bind.ipp>
#endif
