#pragma once

// TensorFlow's GraphDef as plain structs, and what can be learned from one.

#include <tenon/graph/constant.hpp>
#include <tenon/graph/graph_def.hpp>
#include <tenon/graph/graph_index.hpp>
#include <tenon/graph/order.hpp>
#include <tenon/graph/statistics.hpp>
