#pragma once

// The fields of a struct and the values of an enum, and `describe<T>` to say what differs.

#include <tenon/base/hide_macros.hpp>
#include <tenon/reflect/box.hpp>
#include <tenon/reflect/bytes.hpp>
#include <tenon/reflect/describe.hpp>
#include <tenon/reflect/enumerators.hpp>
#include <tenon/reflect/fields.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema_of.hpp>
#include <tenon/reflect/unknown_fields.hpp>
#include <tenon/base/restore_macros.hpp>
