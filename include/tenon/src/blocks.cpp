#include <tenon/src/prelude.hpp>
#include <tenon/tensor/blocks/format.ipp>
