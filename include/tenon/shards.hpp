#pragma once

// TensorFlow.js weight manifests, and the shard files that they list.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/shards/read.hpp>
#include <tenon/params/shards/write.hpp>
#include <tenon/base/restore_macros.hpp>
