#pragma once

// Protobuf's text format, to and from plain structs or a schemaless `document`.

#include <tenon/pbtxt/document.hpp>
#include <tenon/pbtxt/verbs.hpp>
