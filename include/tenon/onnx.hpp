#pragma once

// ONNX models: as their messages, and as typed ops in running order.

#include <tenon/base/hide_macros.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/models/onnx/files.hpp>
#include <tenon/models/onnx/program.hpp>
#include <tenon/models/onnx/read.hpp>
#include <tenon/registry.hpp>
#include <tenon/base/restore_macros.hpp>
