#pragma once

// What parameter formats share: an index of named tensors, and the matching of them to destinations.

#include <tenon/weights/entry.hpp>
#include <tenon/weights/file.hpp>
#include <tenon/weights/matching.hpp>
#include <tenon/weights/options.hpp>
#include <tenon/weights/plan.hpp>
#include <tenon/weights/stored_file.hpp>
#include <tenon/weights/writing.hpp>
