#pragma once

// What parameter formats share: an index of named tensors, and the matching of them to destinations.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/entry.hpp>
#include <tenon/params/file.hpp>
#include <tenon/params/matching.hpp>
#include <tenon/params/options.hpp>
#include <tenon/params/plan.hpp>
#include <tenon/params/stored_file.hpp>
#include <tenon/base/restore_macros.hpp>
