#pragma once

// A schemaless protobuf text document as a config.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/pbtxt/repeated_paths.hpp>
#include <tenon/codecs/pbtxt/to_config.hpp>
#include <tenon/config.hpp>
#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/base/restore_macros.hpp>
