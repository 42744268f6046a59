#pragma once

// Protobuf's wire format, for any struct whose fields have numbers.

#include <tenon/base/hide_macros.hpp>
#include <tenon/codecs/pb/verbs.hpp>
#include <tenon/base/restore_macros.hpp>
