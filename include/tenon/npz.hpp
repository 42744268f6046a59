#pragma once

// NumPy's .npz archives: named arrays, stored or deflated.

#include <tenon/params/npz/read.hpp>
#include <tenon/params/npz/write.hpp>
