#pragma once

// How a reader chooses among the alternatives of a variant where no class name decides. Each format rates how
// well a value fits a type; the ranking is the same for all.

#include <tenon/reflect/schema.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <tuple>
#include <utility>

namespace tenon::detail {

enum class fitness : std::uint8_t {
  none,       ///< The value is of another kind.
  faulty,     ///< It is of the right kind, but something inside it will be an error.
  converted,  ///< Such as 1 for a float.
  exact,
};

/// How well a value fits a type. For a list, the counts are sums over its items.
struct fit {
  fitness grade = fitness::exact;
  bool ruled_out = false;      ///< A required member is missing, or a map cannot hold the values.
  bool opaque = false;         ///< The type has a hook, so only reading the value would tell.
  std::size_t keys = 0;        ///< The value's own keys that the type takes.
  std::size_t skipped = 0;     ///< Its own keys that the type does not name.
  std::size_t unfilled = 0;    ///< The members that it has no key for.
  std::size_t inner_keys = 0;  ///< The keys that are taken further inside.

  /// The value's writer left out no member for being zero, so each unfilled one counts against the type.
  bool has_every_member = false;

  static fit graded(bool exact, bool converted = false) {
    return {exact ? fitness::exact : converted ? fitness::converted : fitness::none};
  }

  void lower_to(fitness most) { grade = std::min(grade, most); }

  /// Adds an item of a list.
  void add_item(const fit& item) {
    lower_to(item.grade);
    ruled_out = ruled_out || item.ruled_out;
    opaque = opaque || item.opaque;
    keys += item.keys;
    skipped += item.skipped;
    unfilled += item.unfilled;
    inner_keys += item.inner_keys;
  }

  /// Adds the value under one of the keys.
  void add_value(const fit& value) {
    lower_to(value.ruled_out ? fitness::faulty : std::max(value.grade, fitness::faulty));
    inner_keys += value.keys + value.inner_keys;
  }

  /// The same for a member of a struct. A required enum can thus tell alternatives apart by its word.
  void add_member(const field_schema& field, const fit& value) {
    add_value(value);
    if (field.required && field.type->is_scalar() && value.grade == fitness::none) ruled_out = true;
  }

  void add_unfilled(const field_schema& field) {
    ++unfilled;
    ruled_out = ruled_out || field.required;
  }

  /// `allowed` says whether the reader passes over such a key, or keeps it.
  void add_skipped(bool allowed) {
    ++skipped;
    if (!allowed) lower_to(fitness::faulty);
  }

  /// Whether this fit is better than that of an earlier alternative.
  [[nodiscard]] bool beats(const fit& earlier) const {
    if (grade == fitness::none || earlier.grade == fitness::none) return grade > earlier.grade;
    if (opaque == earlier.opaque) return rank() > earlier.rank();
    if (opaque) return earlier.ruled_out || earlier.grade == fitness::faulty;
    return !ruled_out && skipped == 0 && (keys != 0 || grade == fitness::exact);
  }

 private:
  /// The keys count for more than a fault, so that a mistake in a file gives the error of the struct that was
  /// meant, and does not choose another. Unfilled members count if keys are skipped, but not always: a
  /// file that tenon wrote may lack any member that was zero.
  [[nodiscard]] std::tuple<bool, std::size_t, bool, std::size_t, std::size_t, fitness> rank() const {
    const std::size_t fewer_unfilled = SIZE_MAX - (skipped != 0 || has_every_member ? unfilled : 0);
    return {!ruled_out, keys, grade != fitness::faulty, inner_keys, fewer_unfilled, grade};
  }
};

struct rated_alternative {
  const alternative_schema* alternative = nullptr;  ///< Null if none fits.
  fit how{fitness::none};
};

/// The first alternative that fits best.
template <std::invocable<const alternative_schema&> Rate>
rated_alternative best_of(const variant_schema& type, const Rate& rate) {
  rated_alternative winner;
  for (const alternative_schema& candidate : type.alternatives) {
    if (const fit how = rate(candidate); how.beats(winner.how)) winner = {&candidate, how};
  }
  return winner;
}

/// Serves one read. Rating a value means rating the variants inside it once for each alternative, which would
/// take time exponential in the depth if their results were not remembered.
class alternative_ranking {
 public:
  /// The first alternative that fits best. `value` is any address that identifies the value, and `rate` gives
  /// its fit to an alternative.
  template <std::invocable<const alternative_schema&> Rate>
  rated_alternative best(const variant_schema& type, const void* value, const Rate& rate) {
    const std::size_t call = ++calls_;
    const key place{reinterpret_cast<std::uintptr_t>(&type), reinterpret_cast<std::uintptr_t>(value)};
    if (const auto found = known_.find(place); found != known_.end()) return found->second;
    const rated_alternative winner = best_of(type, rate);
    // A value with no variant inside is cheaper to rate again than to remember.
    if (calls_ != call) known_.emplace(place, winner);
    return winner;
  }

 private:
  using key = std::pair<std::uintptr_t, std::uintptr_t>;

  std::map<key, rated_alternative> known_;
  std::size_t calls_ = 0;
};

}  // namespace tenon::detail
