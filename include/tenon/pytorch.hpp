#pragma once

// The files that `torch.save` writes. Nothing in them is ever run.

#include <tenon/params/pytorch/read.hpp>
#include <tenon/params/pytorch/write.hpp>
