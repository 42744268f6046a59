#pragma once

#define TENON_VERSION_MAJOR 2
#define TENON_VERSION_MINOR 0
#define TENON_VERSION_PATCH 0

/// For comparing in `#if`: 1.2.3 is 10203.
#define TENON_VERSION (TENON_VERSION_MAJOR * 10000 + TENON_VERSION_MINOR * 100 + TENON_VERSION_PATCH)

#if __cplusplus < 202002L
#error "tenon: compile with -std=c++20 or later"
#endif
