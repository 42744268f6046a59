#pragma once

#include <tenon/base/progress.hpp>
#include <tenon/codecs/config/key_case.hpp>
#include <tenon/error.hpp>
#include <tenon/reflect/read_options.hpp>

#include <cstddef>

namespace tenon::json {

enum class dialect {
  python,    ///< As Python's `json` module and Keras write it.
  protobuf,  ///< Protobuf's JSON mapping.
};

/// What null means for a member that cannot hold it, in Python's dialect.
enum class nulls { keep_default, error };

struct read_options {
  json::dialect dialect = dialect::python;
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
  progress_callback progress{};
  json::nulls nulls = nulls::error;
};

struct write_options {
  json::dialect dialect = dialect::python;
  /// Of field names and enum words in Python's dialect. Reading takes either case.
  key_case keys = key_case::unchanged;
  /// Spaces for each level; 0 gives one line.
  std::size_t indent = 2;
  /// Also writes the plain fields that would be left out: zeros in protobuf's dialect, and those that a
  /// struct with `unknown_fields` did not find in its file.
  bool defaults = false;
  /// Also writes the tensor members, as nested lists.
  bool weights = false;
};

}  // namespace tenon::json
