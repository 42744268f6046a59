#pragma once

#include <tenon/base/progress.hpp>
#include <tenon/error.hpp>

namespace tenon {

/// What to do with a field that the struct does not name and has no `unknown_fields` member to keep.
enum class unknown { error, ignore };

/// For reading a structured format.
struct read_options {
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  progress_callback progress{};
};

}  // namespace tenon
