#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/reflect/schema.hpp>

#include <deque>
#include <string>

namespace tenon::detail {

class config_writer;

/// For a type that no table describes: one with hooks, or without a default constructor.
struct writing_schema : schema {
  config (*write)(const void* object, config_writer& writer);
};

/// Makes the config of an object by its table.
class config_writer {
 public:
  explicit config_writer(const json::write_options& options) : options_(options) {}

  TENON_DECL config document(const schema& type, const void* object);

  TENON_DECL config write(const schema& type, const void* object);

 private:
  template <class Step>
  config write_at(const Step& step, const schema& type, const void* object) {
    path_.enter(step);
    config written = write(type, object);
    path_.leave();
    return written;
  }

  /// In protobuf's dialect. Even with `.defaults`, a field with presence is written only when it is set.
  [[nodiscard]] TENON_DECL bool is_left_out(const field_schema& field, const void* object,
                                            const void* preset) const;

  TENON_DECL static bool is_absent(const schema& type, const void* member);

  TENON_DECL config message(const message_schema& type, const void* object);

  TENON_DECL config sequence(const sequence_schema& type, const void* object);

  TENON_DECL config map(const map_schema& type, const void* object);

  const json::write_options& options_;
  config_path path_;
  std::deque<std::string> map_keys_;  // The keys in `path_`, which must outlive an exception.
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/writer.ipp>
#endif
