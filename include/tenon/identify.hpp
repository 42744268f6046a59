#pragma once

// Says what a file is, by its content.

#include <tenon/params/identify.hpp>
