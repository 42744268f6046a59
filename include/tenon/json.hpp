#pragma once

// JSON, to and from plain structs or a `config`.

#include <tenon/codecs/json/verbs.hpp>
#include <tenon/reflect.hpp>
