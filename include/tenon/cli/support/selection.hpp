#pragma once

// `--only`, `--skip` and `--rename`, which `convert` and `diff` share.

#include <tenon/base/utf8.hpp>
#include <tenon/cli/support/arguments.hpp>
#include <tenon/error.hpp>

#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

/// Whether the part of a glob between brackets, such as `0-3x` or `!0`, matches `character`.
inline bool is_in_set(std::string_view set, std::string_view character) {
  const bool negated = set.size() > 1 && (set[0] == '!' || set[0] == '^');
  set.remove_prefix(negated ? 1 : 0);
  const auto next = [&] {
    const std::string_view taken = set.substr(0, tenon::detail::character_length(set));
    set.remove_prefix(taken.size());
    return taken;
  };
  while (!set.empty()) {
    const std::string_view least = next();
    std::string_view most = least;
    if (set.size() > 1 && set[0] == '-') {
      set.remove_prefix(1);
      most = next();
    }
    if (least <= character && character <= most) return !negated;
  }
  return negated;
}

/// The length of the element that starts `glob` if it matches `character`, or else 0.
inline std::size_t matching_element(std::string_view glob, std::string_view character) {
  if (glob.starts_with('?')) return 1;
  const std::size_t close = glob.starts_with('[') ? glob.find(']', 2) : std::string_view::npos;
  if (close != std::string_view::npos) return is_in_set(glob.substr(1, close - 1), character) ? close + 1 : 0;
  return glob.starts_with(character) ? character.size() : 0;
}

/// `*` is any text, dots included. `?` and `[0-3]` are one character. A name always matches itself.
inline bool matches_glob(std::string_view glob, std::string_view name) {
  if (glob == name) return true;
  // After a mismatch, the last star takes one more character. No earlier star need be tried again.
  bool starred = false;
  std::string_view glob_after_star;
  std::string_view name_after_star;
  while (!name.empty()) {
    const std::string_view character = name.substr(0, tenon::detail::character_length(name));
    if (glob.starts_with('*')) {
      starred = true;
      glob = glob_after_star = glob.substr(1);
      name_after_star = name;
    } else if (const std::size_t length = matching_element(glob, character); length != 0) {
      glob.remove_prefix(length);
      name.remove_prefix(character.size());
    } else if (starred) {
      glob = glob_after_star;
      name = name_after_star = name_after_star.substr(tenon::detail::character_length(name_after_star));
    } else {
      return false;
    }
  }
  return glob.find_first_not_of('*') == std::string_view::npos;
}

/// Splits the value of `option` at its first `=`.
inline std::pair<std::string, std::string> split_at_equals(const std::string& text, std::string_view option,
                                                           std::string_view form) {
  const std::size_t equals = text.find('=');
  if (equals == std::string::npos)
    throw tenon::error(tenon::errc::invalid_argument,
                       {option, " needs ", form, ", not ", tenon::detail::quote(text)});
  return {text.substr(0, equals), text.substr(equals + 1)};
}

/// Remembers which of its rules have matched a name.
class name_selection {
 public:
  /// The arguments refer to this object. `whose` says whose names are renamed.
  std::vector<argument> arguments(const std::string& whose) {
    return {
        {"--only", "GLOB", "Takes only the tensors that match, as 'layers.0.*' does. It may be repeated.",
         [this](const std::string& glob) { only_.push_back({glob}); }},
        {"--skip", "GLOB", "Leaves out the tensors that match. It may be repeated.",
         [this](const std::string& glob) { skip_.push_back({glob}); }},
        {"--rename", "OLD=NEW", "Replaces OLD wherever it occurs in " + whose + ". It may be repeated.",
         [this](const std::string& text) {
           auto [from, to] = split_at_equals(text, "--rename", "OLD=NEW");
           renames_.push_back({std::move(from), std::move(to)});
         }},
    };
  }

  [[nodiscard]] bool empty() const { return only_.empty() && skip_.empty() && renames_.empty(); }

  /// Whether a tensor that has these names is taken. A glob need match only one of them.
  bool takes(std::initializer_list<std::string_view> names) {
    const bool wanted = only_.empty() || any_matches(only_, names);
    return !any_matches(skip_, names) && wanted;
  }

  /// Each rule works on the result of the one before. An empty OLD puts NEW in front.
  std::string renamed(std::string name) {
    for (rule& each : renames_) {
      for (std::size_t at = name.find(each.text); at != std::string::npos;) {
        each.matched = true;
        name.replace(at, each.text.size(), each.replacement);
        at = each.text.empty() ? std::string::npos : name.find(each.text, at + each.replacement.size());
      }
    }
    return name;
  }

  /// A rule that matched nothing is most likely misspelled. So is a choice that leaves no tensor.
  void require_matches(std::size_t tensors_taken) const {
    require_matched(only_, "--only", "; a glob must match the whole name, as '*.weight' does");
    require_matched(skip_, "--skip", "; a glob must match the whole name, as '*.bias' does");
    if (tensors_taken == 0 && !skip_.empty())
      throw tenon::error(tenon::errc::invalid_argument, "--skip leaves no tensor");
    require_matched(renames_, "--rename", "");
  }

 private:
  struct rule {
    std::string text;
    std::string replacement{};
    bool matched = false;
  };

  static bool any_matches(std::vector<rule>& globs, std::initializer_list<std::string_view> names) {
    bool any = false;
    for (rule& glob : globs) {
      for (const std::string_view name : names) {
        if (matches_glob(glob.text, name)) any = glob.matched = true;
      }
    }
    return any;
  }

  static void require_matched(const std::vector<rule>& rules, std::string_view option,
                              std::string_view advice) {
    for (const rule& each : rules) {
      if (!each.matched) {
        throw tenon::error(tenon::errc::missing,
                           {option, " ", tenon::detail::quote(each.text), " matches no tensor", advice});
      }
    }
  }

  std::vector<rule> only_;
  std::vector<rule> skip_;
  std::vector<rule> renames_;
};

inline tenon::error renamed_alike(std::string_view first, std::string_view second, std::string_view result) {
  using tenon::detail::quote;
  return {tenon::errc::duplicate, tenon::detail::text_from({"--rename gives both ", quote(first), " and ",
                                                            quote(second), " the name ", quote(result)})};
}
