#pragma once

// Protobuf's text format, to and from plain structs or a schemaless `document`.

#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>
