#pragma once

// All the engines. In a program that is built with -DTENON_SEPARATE_COMPILATION, one file includes
// this.

// NOLINTBEGIN(bugprone-suspicious-include)
#include <tenon/base/hide_macros.hpp>
#include <tenon/src/blocks.cpp>
#include <tenon/src/config.cpp>
#include <tenon/src/core.cpp>
#include <tenon/src/dynet.cpp>
#include <tenon/src/gguf.cpp>
#include <tenon/src/graph.cpp>
#include <tenon/src/hdf5.cpp>
#include <tenon/src/identify.cpp>
#include <tenon/src/keras.cpp>
#include <tenon/src/npy.cpp>
#include <tenon/src/npz.cpp>
#include <tenon/src/onnx.cpp>
#include <tenon/src/onnx_files.cpp>
#include <tenon/src/onnx_tensors.cpp>
#include <tenon/src/ops.cpp>
#include <tenon/src/pad.cpp>
#include <tenon/src/params.cpp>
#include <tenon/src/pb.cpp>
#include <tenon/src/pbtxt.cpp>
#include <tenon/src/pickle.cpp>
#include <tenon/src/pytorch.cpp>
#include <tenon/src/quantized.cpp>
#include <tenon/src/reflect.cpp>
#include <tenon/src/safetensors.cpp>
#include <tenon/src/shards.cpp>
#include <tenon/src/tensorflow.cpp>
#include <tenon/src/tf_checkpoint.cpp>
#include <tenon/src/weights.cpp>
#include <tenon/src/zip.cpp>
#include <tenon/base/restore_macros.hpp>
// NOLINTEND(bugprone-suspicious-include)
