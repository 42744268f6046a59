#pragma once

// TensorFlow Lite models: their weights, and their ops as typed structs in running order.

#include <tenon/base/hide_macros.hpp>
#include <tenon/formats/tflite/read.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/models/tflite/program.hpp>
#include <tenon/models/tflite/read.hpp>
#include <tenon/registry.hpp>
#include <tenon/base/restore_macros.hpp>
