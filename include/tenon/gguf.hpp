#pragma once

// GGUF, the format of llama.cpp: quantized tensors and typed metadata, in one file or in parts.

#include <tenon/base/hide_macros.hpp>
#include <tenon/params/gguf/from_struct.hpp>
#include <tenon/params/gguf/read.hpp>
#include <tenon/params/gguf/write.hpp>
#include <tenon/base/restore_macros.hpp>
