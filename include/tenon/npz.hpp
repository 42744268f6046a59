#pragma once

// NumPy's .npz archives: named arrays, stored or deflated.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/npz/read.hpp>
#include <tenon/params/npz/write.hpp>
#include <tenon/base/restore_macros.hpp>
