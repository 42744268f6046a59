#pragma once

// WebNN's `pad`, for any contiguous tensor.

#include <tenon/base/hide_macros.hpp>
#include <tenon/pad/options.hpp>
#include <tenon/pad/pad.hpp>
#include <tenon/pad/shape.hpp>
#include <tenon/base/restore_macros.hpp>
