#pragma once

// From the name of a class in a file to a C++ type.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/registry/class_name.hpp>
#include <tenon/codecs/registry/factory.hpp>
#include <tenon/codecs/registry/registry.hpp>
#include <tenon/config.hpp>
#include <tenon/base/restore_macros.hpp>
