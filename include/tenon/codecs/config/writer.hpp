#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/reflect/schema.hpp>

#include <deque>
#include <string>

namespace tenon::detail {

class config_writer;

/// For a type that no table describes: a tensor, a tuple, or a class with hooks or without a default
/// constructor.
struct writing_schema : comparable_schema {
  config (*write)(const void* object, config_writer& writer);
};

TENON_DECL bool have_equal_configs(const schema& type, const void* a, const void* b);

/// Makes the config of an object by its table. In every function here, `preset` is the value that a reader
/// starts from. A null preset stands for a value-initialized object.
class config_writer {
 public:
  explicit config_writer(const json::write_options& options) : options_(options) {}

  [[nodiscard]] const json::write_options& options() const { return options_; }

  TENON_DECL config document(const schema& type, const void* object);

  TENON_DECL config write(const schema& type, const void* object, const void* preset = nullptr);

 private:
  template <class Step>
  config write_at(const Step& step, const schema& type, const void* object, const void* preset = nullptr) {
    path_.enter(step);
    config written = write(type, object, preset);
    path_.leave();
    return written;
  }

  /// Here `preset` may be null only in Python's dialect, for an object that was not read from a file.
  [[nodiscard]] TENON_DECL bool is_left_out(const message_layout& layout, const field_schema& field,
                                            const void* object, const void* preset) const;

  /// Null unless the file that `object` came from had a field under another name, which is to be kept.
  /// `index` is the field's in `given_fields`.
  [[nodiscard]] TENON_DECL const given_fields::key_path* spelling_of(const message_layout& layout,
                                                                     std::size_t index,
                                                                     const void* object) const;

  [[nodiscard]] TENON_DECL std::string key_of(const field_schema& field) const;

  TENON_DECL config message(const message_schema& type, const void* object, const void* preset);

  TENON_DECL void add_weights(const message_layout& layout, const void* object, config& written);

  TENON_DECL config sequence(const sequence_schema& type, const void* object, const void* preset);

  TENON_DECL config map(const map_schema& type, const void* object);

  const json::write_options& options_;
  config_path path_;
  std::deque<std::string> map_keys_;  // The keys in `path_`, which must outlive an exception.
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/writer.ipp>
#endif
