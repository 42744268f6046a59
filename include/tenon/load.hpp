#pragma once

// Fills a struct from a `weight_file` that is open already. It brings in no format.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/load/bind.hpp>
#include <tenon/params/load/for_each_weight.hpp>
#include <tenon/params/load/load.hpp>
#include <tenon/params/shapes/sizes_of.hpp>
#include <tenon/params/values/values.hpp>
#include <tenon/reflect.hpp>
#include <tenon/base/restore_macros.hpp>
