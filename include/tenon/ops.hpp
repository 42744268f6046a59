#pragma once

// Graph nodes as op structs, and the op mappers of TensorFlow.js.

#include <tenon/base/hide_macros.hpp>
#include <tenon/graph.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/models/tensorflow/mappers/builders.hpp>
#include <tenon/models/tensorflow/mappers/mapped_node.hpp>
#include <tenon/models/tensorflow/mappers/mapper.hpp>
#include <tenon/models/tensorflow/mappers/mapper_of.hpp>
#include <tenon/models/tensorflow/mappers/resolve.hpp>
#include <tenon/models/tensorflow/mappers/validate.hpp>
#include <tenon/models/tensorflow/ops/bind.hpp>
#include <tenon/registry.hpp>
#include <tenon/base/restore_macros.hpp>
