#pragma once

// NumPy's .npy files: one tensor each.

#include <tenon/npy/read.hpp>
#include <tenon/npy/write.hpp>
