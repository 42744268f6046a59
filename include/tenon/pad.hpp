#pragma once

// WebNN's `pad`, for any contiguous tensor.

#include <tenon/pad/options.hpp>
#include <tenon/pad/pad.hpp>
#include <tenon/pad/shape.hpp>
