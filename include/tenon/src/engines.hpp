#pragma once

// Every format's reader and writer. formats/table.hpp cannot include these, since every program includes it.

#include <tenon/formats/dynet/engine.hpp>
#include <tenon/formats/gguf/engine.hpp>
#include <tenon/formats/hdf5/engine.hpp>
#include <tenon/formats/npy/engine.hpp>
#include <tenon/formats/npz/engine.hpp>
#include <tenon/formats/onnx/engine.hpp>
#include <tenon/formats/pickle/engine.hpp>
#include <tenon/formats/pytorch/engine.hpp>
#include <tenon/formats/safetensors/engine.hpp>
#include <tenon/formats/shards/engine.hpp>
#include <tenon/formats/tf_checkpoint/engine.hpp>
#include <tenon/formats/tflite/engine.hpp>
