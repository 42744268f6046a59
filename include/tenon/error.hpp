#pragma once

// The one error type, and the limits that readers enforce.

#include <tenon/error/error.hpp>
#include <tenon/error/limits.hpp>
#include <tenon/version.hpp>
