#include <tenon/pad/bytes.ipp>
#include <tenon/src/prelude.hpp>
