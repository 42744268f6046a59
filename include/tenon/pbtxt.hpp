#pragma once

// Protobuf's text format, to and from plain structs or a schemaless `document`.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/pbtxt/document.hpp>
#include <tenon/codecs/pbtxt/edit.hpp>
#include <tenon/codecs/pbtxt/verbs.hpp>
#include <tenon/base/restore_macros.hpp>
