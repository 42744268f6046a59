#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/models/tensorflow/schema/node_def.hpp>

#include <string_view>

namespace tenon::detail {

TENON_DECL bool cannot_change_result(std::string_view name, const attr_value& value, const node_def& node);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/models/tensorflow/ops/unnamed.ipp>
#endif
