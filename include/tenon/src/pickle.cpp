#include <tenon/formats/pickle/read.ipp>
#include <tenon/src/prelude.hpp>
