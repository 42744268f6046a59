#pragma once

// The config dictionary, its conversion to and from structs, and JSON.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/config/config.hpp>
#include <tenon/codecs/config/from_config.hpp>
#include <tenon/codecs/config/key_case.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/codecs/config/to_config.hpp>
#include <tenon/json.hpp>
#include <tenon/reflect.hpp>
#include <tenon/base/restore_macros.hpp>
