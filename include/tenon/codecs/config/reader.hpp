#pragma once

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/codecs/config/options.hpp>
#include <tenon/codecs/config/reading_schema.hpp>
#include <tenon/codecs/config/tagged.hpp>
#include <tenon/reflect/schema.hpp>
#include <tenon/reflect/weight_words.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace tenon::detail {

/// What a model reader knows of a framework's classes. `tagged` is the innermost object with a class name.
class class_policy {
 public:
  /// Whether a struct may leave out `key`, given that its value in `object` is `content`.
  [[nodiscard]] virtual bool may_go_unnamed(const config& tagged, std::string_view key, const config& content,
                                            const config& object) const = 0;

  /// The only name that a struct for this class may have. Empty if any of the class's names will do.
  [[nodiscard]] virtual std::string required_name(const config& tagged) const = 0;

  /// The class's own default for a field that its config leaves out; null if it has none.
  [[nodiscard]] virtual config default_for(const config& tagged, const field_schema& field) const = 0;

  /// Sees each tagged object before its config fills a struct, and may throw.
  virtual void check(const config& tagged, const message_layout& layout) const = 0;

 protected:
  ~class_policy() = default;
};

/// A place where several classes have the name that a config asks for.
struct namesake_choice {
  std::size_t taken = 0;  ///< Among those classes.
  std::size_t count = 0;
};

/// Fills an object from a config by its table.
class config_reader {
 public:
  explicit config_reader(const json::read_options& options) : options_(options) {}

  /// `policy` must outlive the reader.
  config_reader(const json::read_options& options, const class_policy& policy)
      : options_(options), policy_(&policy) {}

  config_path path;
  /// What the description says of the tensor member that is being read, if any.
  weight_words open_weight;
  /// The class that the last error was about, if it was not known.
  std::string missing_class;

  /// Set by a caller that tells namesakes apart by more than their settings. The reader follows the choices
  /// that are there, in the order in which it meets them, and adds the rest, taking the first class of each.
  std::vector<namesake_choice>* choices = nullptr;

  [[nodiscard]] std::size_t choices_met() const { return choices_met_; }
  [[nodiscard]] const json::read_options& options() const { return options_; }

  /// A reader with the same rules, for a config that a hook has come upon.
  [[nodiscard]] config_reader sibling() const {
    config_reader made(options_);
    made.policy_ = policy_;
    return made;
  }

  TENON_DECL void read(const schema& type, void* object, const config& item);

  /// Calls `use` on each item of a list. In Python's dialect any other value is a list of one.
  template <std::invocable<const config&> Use>
  void each_item(const config& item, const Use& use) {
    const config& list = without_tuple(item);
    if (!list.is_array()) {
      if (options_.dialect == json::dialect::protobuf) throw unexpected_value("a list", item);
      return use(item);
    }
    for (std::size_t i = 0; i < list.size(); ++i) {
      enter(i);
      use(list[i]);
      path.leave();
    }
  }

  /// The list that `item` is, which must have `length` items.
  TENON_DECL static const config& list_of(std::size_t length, const config& item);

  /// Gives what `make` makes of one item of a list.
  template <std::invocable<const config&> Make>
  auto from_item(const config& list, std::size_t index, const Make& make) {
    enter(index);
    auto made = make(list[index]);
    path.leave();
    return made;
  }

  TENON_DECL const alternative_schema& choose(const variant_schema& type, const config& item);

  /// Calls `use` on the part of `item` that holds the chosen alternative.
  template <std::invocable<const config&> Use>
  void inside(const variant_schema& type, const alternative_schema& chosen, const config& item,
              const Use& use) {
    if (chosen.names.empty()) return use(item);
    if (!type.class_key.empty()) {
      reached_.push_back({find_key(item, type.class_key), 1, true});
      use(item);
      return reached_.pop_back();
    }
    const config* const outer = std::exchange(tagged_, &item);
    enter("config");
    use(body_of(item));
    path.leave();
    tagged_ = outer;
  }

 private:
  template <class Step>
  void enter(const Step& step) {
    if (path.depth() >= options_.limits.depth) throw past_limit("nesting", "depth", options_.limits.depth);
    path.enter(step);
  }

  /// A struct that is being filled from an object.
  struct open_object {
    const message_layout& layout;
    void* target;
    std::size_t first_given;  ///< Where its fields start in `given_`.
  };

  struct given_key {
    const field_schema* field;
    bool is_null;
  };

  /// A value that is taken although no field has its key: by a dotted name or a weight of an open struct, or
  /// as the name of its class.
  struct reached_value {
    const config* content;
    std::size_t levels;    ///< The number of keys that lead to it.
    bool is_written_back;  ///< Whether that struct puts it back in its place when it is written.
  };

  TENON_DECL void message(const message_layout& layout, void* object, const config& item);

  TENON_DECL void member(const open_object& open, const field_schema& field,
                         std::span<const std::string_view> keys, const config& content);

  TENON_DECL void weights(const open_object& open, const config& item);

  /// Null if no alternative has the name.
  TENON_DECL const alternative_schema* choose_named(const variant_schema& type, const config& item,
                                                    std::string_view name);

  /// Fills the plain fields that the config of a class left out.
  TENON_DECL void give_class_defaults(const open_object& open);

  [[nodiscard]] TENON_DECL bool is_given(const open_object& open, const field_schema& field) const;

  TENON_DECL void mark_given(given_key next, std::string_view key, std::size_t first_given);

  /// `index` is the field's in `given_fields`.
  TENON_DECL void note_spelling(const open_object& open, const field_schema& field, std::size_t index,
                                std::span<const std::string_view> keys) const;

  TENON_DECL void finish(const open_object& open, member_list& kept);

  /// Adds a key that no field has to `kept`, less the values inside it that dotted names have taken. Those
  /// lie at most `levels` objects further down.
  TENON_DECL void keep(const std::string& key, const config& content, member_list& kept,
                       std::size_t levels) const;

  /// Throws unless a key of `object` that no field has may be passed over. `name` is the dotted path to the
  /// key from the struct's own object.
  TENON_DECL void check_unnamed(const message_layout& layout, const std::string& name, const std::string& key,
                                const config& content, const config& object);

  TENON_DECL void sequence(const sequence_schema& type, void* object, const config& item);

  TENON_DECL void string_map(const map_schema& type, void* object, const config::object_t& members);

  TENON_DECL void map(const map_schema& type, void* object, const config& item);

  const json::read_options& options_;
  const class_policy* policy_ = nullptr;
  const config* tagged_ = nullptr;
  std::vector<given_key> given_;  // The fields seen so far, for all open messages.
  std::vector<reached_value> reached_;
  alternative_ranking ranking_;
  std::size_t choices_met_ = 0;
};

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/codecs/config/reader.ipp>
#endif
