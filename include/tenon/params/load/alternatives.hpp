#pragma once

// Gives a variant among the weights the alternative that fits the file best.

#include <tenon/base/compiler.hpp>
#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/codecs/registry/class_name.hpp>
#include <tenon/params/load/slots.hpp>
#include <tenon/params/load/untouched.hpp>
#include <tenon/params/load/walk.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

namespace tenon::detail {

/// With `Namesakes`, among the alternatives that have the `class_name` of the first.
template <bool Marked, variant_type Variant, bool Namesakes>
std::size_t best_alternative(const std::string& name, slot_collector& slots);

template <class Variant, std::size_t Index>
consteval bool is_namesake_of_first() {
  using first = std::variant_alternative_t<0, Variant>;
  using other = std::variant_alternative_t<Index, Variant>;
  if constexpr (has_constant_name<first> && has_constant_name<other>) {
    return class_names<first>.front() == class_names<other>.front();
  } else {
    return false;
  }
}

template <class Variant>
inline constexpr bool first_has_namesakes = []<std::size_t... Index>(std::index_sequence<Index...>) {
  return ((Index != 0 && is_namesake_of_first<Variant, Index>()) || ...);
}(std::make_index_sequence<std::variant_size_v<Variant>>());

/// The file chooses only if the variant is as a new one is. An alternative with a `class_name` may have been
/// chosen by a config, even if it is the first, so it gives way only to another size of itself.
template <bool Marked, variant_type Variant>
std::size_t wanted_alternative(const Variant& value, const std::string& name, slot_collector& slots) {
  if (value.index() != 0) return value.index();
  if constexpr (!named_class<std::variant_alternative_t<0, Variant>>) {
    if (slots.has_grown(name) || has_new_sizes<Marked>(value))
      return best_alternative<Marked, Variant, false>(name, slots);
  } else if (slots.has_grown(name)) {
    return best_alternative<Marked, Variant, false>(name, slots);
  } else if constexpr (first_has_namesakes<Variant>) {
    if (has_new_sizes<Marked>(value) &&
        have_equal_settings(std::get<0>(value), std::get<0>(*std::make_unique<Variant>())))
      return best_alternative<Marked, Variant, true>(name, slots);
  }
  return 0;
}

/// The visitor of a load. It lists the slots, and chooses alternatives on the way.
struct load_visitor {
  slot_collector& slots;

  void tensor(const std::string& name, auto& value) const { slots.tensor(name, value); }
  void scalar(const std::string& name, auto& value) const { slots.scalar(name, value); }
  [[nodiscard]] field_context& context() const { return slots.context(); }

  template <bool Marked>
  void enter(const std::string& name, auto& container) const {
    slots.enter<Marked>(name, container);
  }

  [[nodiscard]] std::string field_name(std::string_view parent, const field_info& field) const {
    return slots.field_name(parent, field);
  }

  template <bool Marked, class Variant>
    requires std::default_initializable<Variant> && std::movable<Variant>
  void choose(const std::string& name, Variant& value) const {
    const std::size_t best = wanted_alternative<Marked>(value, name, slots);
    if (best == value.index()) return;
    const auto old = std::make_shared<Variant>(std::move(value));
    // NOLINTBEGIN(bugprone-use-after-move): it is filled again. A temporary might not fit on the stack.
    slots.record_growth(name, [&value, old] { value = std::move(*old); });
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (emplace_if<Index>(Index == best, value), ...);
    }(std::make_index_sequence<std::variant_size_v<Variant>>());
    // NOLINTEND(bugprone-use-after-move)
  }

 private:
  template <std::size_t Index, variant_type Variant>
  static void emplace_if([[maybe_unused]] bool wanted, [[maybe_unused]] Variant& value) {
    if constexpr (std::default_initializable<std::variant_alternative_t<Index, Variant>>) {
      if (wanted) value.template emplace<Index>();
    }
  }
};

/// Plans the load of an alternative that is only tried, to see how well it fits.
class alternative_trial {
 public:
  /// `parent` must outlive the trial.
  TENON_DECL alternative_trial(slot_collector& parent, const std::string& name);

  struct visitor : load_visitor {
    alternative_trial& trial;

    template <class T>
    void tensor(const std::string& name, T& value) const {
      trial.count(name);
      if constexpr (slot_collector::is_writable<T>()) {
        slots.tensor(name, value);
      } else {  // A view takes whatever it is shown, unless the program has given it a shape.
        weight_slot& slot = slots.add(name, tensor_destination(trial.never_filled_));
        if (slots.keep_shapes) detail::expect_shape_of(value, slot);
      }
    }

    void scalar(const std::string& name, auto& value) const {
      trial.count(name);
      slots.scalar(name, value);
    }
  };

  [[nodiscard]] visitor lister() { return {{slots_}, *this}; }

  /// After the walk.
  [[nodiscard]] TENON_DECL fit rate();

 private:
  TENON_DECL void count(const std::string& name);

  offered_weights offered_;
  any_tensor never_filled_;
  slot_collector slots_;
  fit how_{.has_every_member = true};
};

template <bool Marked, class Variant, std::size_t Index, bool Namesakes>
fit fit_of([[maybe_unused]] const std::string& name, [[maybe_unused]] slot_collector& slots) {
  using type = std::variant_alternative_t<Index, Variant>;
  if constexpr (std::default_initializable<type> && (!Namesakes || is_namesake_of_first<Variant, Index>())) {
    const auto tried = std::make_unique<type>();
    alternative_trial trial(slots, name);
    alternative_trial::visitor lister = trial.lister();
    walk_weights<Marked>(*tried, name, lister);
    return trial.rate();
  } else {
    return {fitness::none};
  }
}

template <bool Marked, variant_type Variant, bool Namesakes>
std::size_t best_alternative(const std::string& name, slot_collector& slots) {
  // Without remembering each answer, nested variants would be tried an exponential number of times.
  static char type_tag;
  if (const auto known = slots.known_choices().find({&type_tag, name}); known != slots.known_choices().end())
    return known->second;
  std::size_t index = 0;
  fit best{fitness::none};
  const auto consider = [&](std::size_t next, const fit& how) {
    if (!how.beats(best)) return;
    index = next;
    best = how;
  };
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (consider(Index, fit_of<Marked, Variant, Index, Namesakes>(name, slots)), ...);
  }(std::make_index_sequence<std::variant_size_v<Variant>>());
  return slots.known_choices()[{&type_tag, name}] = index;
}

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/load/alternatives.ipp>
#endif
