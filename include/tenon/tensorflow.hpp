#pragma once

// Whole TensorFlow graphs: in any encoding, with their statistics, and as typed ops in running order.

#include <tenon/base/hide_macros.hpp>
#include <tenon/models/tensorflow/graph_file.hpp>
#include <tenon/models/tensorflow/profile.hpp>
#include <tenon/models/tensorflow/program.hpp>
#include <tenon/models/tensorflow/read.hpp>
#include <tenon/ops.hpp>
#include <tenon/base/restore_macros.hpp>
