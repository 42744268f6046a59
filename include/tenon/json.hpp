#pragma once

// JSON, to and from plain structs or a `config`.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/json/verbs.hpp>
#include <tenon/reflect.hpp>
#include <tenon/base/restore_macros.hpp>
