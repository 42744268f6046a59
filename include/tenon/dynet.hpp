#pragma once

// DyNet's text format: as one more parameter file, and with what only DyNet has.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/dynet/collection.hpp>
#include <tenon/params/dynet/loader.hpp>
#include <tenon/params/dynet/read.hpp>
#include <tenon/params/dynet/saver.hpp>
#include <tenon/params/dynet/write.hpp>
#include <tenon/base/restore_macros.hpp>
