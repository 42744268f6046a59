#include <tenon/params/identify.ipp>
#include <tenon/src/prelude.hpp>
