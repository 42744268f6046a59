#pragma once

// The config dictionary, its conversion to and from structs, and JSON.

#include <tenon/config/config.hpp>
#include <tenon/config/from_config.hpp>
#include <tenon/config/json.hpp>
#include <tenon/config/key_case.hpp>
#include <tenon/config/options.hpp>
#include <tenon/config/to_config.hpp>
#include <tenon/reflect.hpp>
