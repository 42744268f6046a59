#pragma once

// Fills a struct from a `weight_file` that is open already. It brings in no format.

#include <tenon/params/load.hpp>
#include <tenon/reflect.hpp>
