#pragma once

// Any parameter file to and from a struct, a map of tensors or one tensor.

#include <tenon/base/hide_macros.hpp>
#include <tenon/identify.hpp>
#include <tenon/load.hpp>
#include <tenon/npy.hpp>
#include <tenon/params/dynet/read.hpp>
#include <tenon/params/dynet/write.hpp>
#include <tenon/params/formats.hpp>
#include <tenon/params/load_file.hpp>
#include <tenon/params/save.hpp>
#include <tenon/safetensors.hpp>
#include <tenon/shards.hpp>
#include <tenon/base/restore_macros.hpp>
