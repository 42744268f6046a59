#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/io/file_kind.hpp>

#include <string_view>

namespace tenon::detail {

/// Binary protobuf has a control byte in nearly every tag; text may hold a stray one in a string.
TENON_DECL bool looks_binary(std::string_view bytes);

/// For a reader that has failed: throws a better error if the first bytes show a kind of file other than
/// `own`. A reader of binary protobuf passes `onnx` as `own`.
TENON_DECL void reject_foreign_file(std::string_view bytes, const error_place& place = {},
                                    file_kind own = file_kind::unknown);

/// The same for a text format, which also cannot be UTF-16.
TENON_DECL void reject_foreign_text(std::string_view bytes, const error_place& place = {});

/// The same for JSON.
TENON_DECL void reject_other_than_json(std::string_view bytes);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/io/foreign_file.ipp>
#endif
