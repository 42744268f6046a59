#pragma once

// The whole library. The adapters are included one by one, as each needs its own library.

#include <tenon/config.hpp>
#include <tenon/dynet.hpp>
#include <tenon/error.hpp>
#include <tenon/gguf.hpp>
#include <tenon/graph.hpp>
#include <tenon/hdf5.hpp>
#include <tenon/identify.hpp>
#include <tenon/io.hpp>
#include <tenon/json.hpp>
#include <tenon/keras.hpp>
#include <tenon/load.hpp>
#include <tenon/npy.hpp>
#include <tenon/npz.hpp>
#include <tenon/onnx.hpp>
#include <tenon/ops.hpp>
#include <tenon/pad.hpp>
#include <tenon/params.hpp>
#include <tenon/pb.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/pbtxt_config.hpp>
#include <tenon/pytorch.hpp>
#include <tenon/reflect.hpp>
#include <tenon/registry.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/shards.hpp>
#include <tenon/tensor.hpp>
#include <tenon/tensorflow.hpp>
#include <tenon/tflite.hpp>
#include <tenon/threads.hpp>
#include <tenon/weights.hpp>
