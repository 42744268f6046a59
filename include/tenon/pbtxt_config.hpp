#pragma once

// A schemaless protobuf text document as a config.

#include <tenon/config.hpp>
#include <tenon/graph.hpp>
#include <tenon/pbtxt.hpp>
#include <tenon/pbtxt_config/repeated_paths.hpp>
#include <tenon/pbtxt_config/to_config.hpp>
