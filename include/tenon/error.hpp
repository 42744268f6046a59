#pragma once

// The one error type, and the limits that readers enforce.

#include <tenon/base/hide_macros.hpp>
#include <tenon/base/error.hpp>
#include <tenon/base/limits.hpp>
#include <tenon/version.hpp>
#include <tenon/base/restore_macros.hpp>
