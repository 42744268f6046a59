#pragma once

// What parameter formats share: an index of named tensors, and the matching of them to destinations.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/index/entry.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/index/stored_file.hpp>
#include <tenon/params/load/matching.hpp>
#include <tenon/params/load/plan.hpp>
#include <tenon/params/read/reader.hpp>
#include <tenon/base/restore_macros.hpp>
