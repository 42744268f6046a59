// Each public header starts with this and ends with restore_macros.hpp, so neither has `#pragma once`.
// <windows.h> defines these ordinary words as macros.

#ifdef _WIN32
// The first header of libstdc++ removes `min` and `max` for good, and its others count on that.
#include <cstddef>

#pragma push_macro("far")
#pragma push_macro("interface")
#pragma push_macro("max")
#pragma push_macro("min")
#pragma push_macro("near")
#pragma push_macro("small")
#undef far
#undef interface
#undef max
#undef min
#undef near
#undef small
#endif
