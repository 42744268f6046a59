#pragma once

#include <cstddef>
#include <functional>

/// The most bytes that `task` held at once from `operator new`, with the allocator's rounding and header.
std::size_t peak_heap(const std::function<void()>& task);
