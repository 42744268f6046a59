#pragma once

#ifdef _WIN32
#include <tenon/io/platform/win32.ipp>
#else
#include <tenon/io/platform/posix.ipp>
#endif
