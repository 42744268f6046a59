#pragma once

// Graph nodes as op structs, and the op mappers of TensorFlow.js.

#include <tenon/graph.hpp>
#include <tenon/ops/bind.hpp>
#include <tenon/ops/builders.hpp>
#include <tenon/ops/input.hpp>
#include <tenon/ops/mapped_node.hpp>
#include <tenon/ops/mapper.hpp>
#include <tenon/ops/mapper_of.hpp>
#include <tenon/ops/resolve.hpp>
#include <tenon/ops/validate.hpp>
#include <tenon/registry.hpp>
