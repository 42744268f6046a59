#pragma once

// TensorFlow.js weight manifests, and the shard files that they list.

#include <tenon/shards/read.hpp>
#include <tenon/shards/write.hpp>
