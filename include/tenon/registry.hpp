#pragma once

// From the name of a class in a file to a C++ type.

#include <tenon/config.hpp>
#include <tenon/registry/class_name.hpp>
#include <tenon/registry/factory.hpp>
#include <tenon/registry/registry.hpp>
