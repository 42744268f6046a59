#pragma once

// Any parameter file to and from a struct, a map of tensors or one tensor.

#include <tenon/params/formats.hpp>
#include <tenon/params/load.hpp>
#include <tenon/params/save.hpp>
