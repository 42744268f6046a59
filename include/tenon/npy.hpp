#pragma once

// NumPy's .npy files: one tensor each.

#include <tenon/params/npy/read.hpp>
#include <tenon/params/npy/write.hpp>
