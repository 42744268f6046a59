#pragma once

// Protobuf's wire format, for any struct whose fields have numbers.

#include <tenon/codecs/pb/verbs.hpp>
