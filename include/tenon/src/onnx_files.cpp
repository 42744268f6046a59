#include <tenon/src/prelude.hpp>
