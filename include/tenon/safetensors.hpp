#pragma once

// The safetensors format, in one file or in shards with an index.

#include <tenon/safetensors/read.hpp>
#include <tenon/safetensors/write.hpp>
