#pragma once

// TensorFlow's GraphDef as plain structs, and what can be learned from one.

#include <tenon/base/hide_macros.hpp>
#include <tenon/models/tensorflow/constant.hpp>
#include <tenon/models/tensorflow/graph_index.hpp>
#include <tenon/models/tensorflow/order.hpp>
#include <tenon/models/tensorflow/schema/graph_def.hpp>
#include <tenon/models/tensorflow/statistics.hpp>
#include <tenon/base/restore_macros.hpp>
