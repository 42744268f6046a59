#pragma once

// Each source file here compiles the engines of one room. A room whose dependency is absent is left out.

#ifndef TENON_SEPARATE_COMPILATION
#error "tenon: to compile the engines once, build every file with -DTENON_SEPARATE_COMPILATION"
#endif

#if __has_include(<boost/version.hpp>)
#include <boost/version.hpp>
#endif

#if defined(BOOST_VERSION) && BOOST_VERSION >= 108100
#define TENON_HAS_BOOST 1
#else
#define TENON_HAS_BOOST 0
#endif

#if __has_include(<nlohmann/json.hpp>)
#define TENON_HAS_NLOHMANN 1
#else
#define TENON_HAS_NLOHMANN 0
#endif
