#pragma once

// NumPy's .npy files: one tensor each.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/npy/read.hpp>
#include <tenon/params/npy/write.hpp>
#include <tenon/base/restore_macros.hpp>
