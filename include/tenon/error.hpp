#pragma once

// The one error type, and the limits that readers enforce.

#include <tenon/base/error.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/version.hpp>
