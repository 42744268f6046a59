#pragma once

// Whole TensorFlow graphs: in any encoding, with their statistics, and as typed ops in running order.

#include <tenon/ops.hpp>
#include <tenon/tensorflow/graph_file.hpp>
#include <tenon/tensorflow/profile.hpp>
#include <tenon/tensorflow/program.hpp>
#include <tenon/tensorflow/read.hpp>
