#pragma once

// DyNet's text format: as one more parameter file, and with what only DyNet has.

#include <tenon/dynet/collection.hpp>
#include <tenon/dynet/loader.hpp>
#include <tenon/dynet/read.hpp>
#include <tenon/dynet/saver.hpp>
#include <tenon/dynet/write.hpp>
