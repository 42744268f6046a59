#pragma once

#if __has_include(<boost/version.hpp>)
#include <boost/version.hpp>
#endif

// Spirit X3 calls `typeid` unless it is told not to.
#if !defined(__cpp_rtti) && !defined(BOOST_SPIRIT_X3_NO_RTTI)
#define BOOST_SPIRIT_X3_NO_RTTI
#endif

#if !defined(BOOST_VERSION) || BOOST_VERSION < 108100
#error "tenon: this header needs Boost 1.81 or later (Debian and Ubuntu: libboost1.81-dev or newer)"
#endif
