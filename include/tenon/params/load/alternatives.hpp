#pragma once

// Gives a variant among the weights the alternative that takes the most entries of the file.

#include <tenon/params/load/slots.hpp>
#include <tenon/params/load/walk.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace tenon::detail {

/// Adds up the elements that the program has given to an object's tensors.
struct element_counter : passive_visitor {
  std::size_t count = 0;

  void tensor(const std::string& /*name*/, const auto& value) {
    if (const auto shape = detail::given_shape(value)) count += element_count(*shape);
  }
  static void scalar(const std::string& /*name*/, const auto& /*value*/) {}
};

template <bool Marked, class T>
std::size_t given_elements(const T& object) {
  element_counter counter;
  walk_weights<Marked>(object, "", counter);
  return counter.count;
}

/// Whether the program has left the choice to the file: the variant is as a new one is. An alternative with a
/// `class_name` may have been chosen by a config, even if it is the first.
template <bool Marked, variant_type Variant>
bool is_unchosen(const Variant& value, const std::string& name, const slot_collector& slots) {
  if (value.index() != 0) return false;
  if (slots.has_grown(name)) return true;
  return !named_class<std::variant_alternative_t<0, Variant>> &&
         given_elements<Marked>(value) == given_elements<Marked>(*std::make_unique<Variant>());
}

template <bool Marked, variant_type Variant>
alternative_fit best_alternative(const std::string& name, const slot_collector& slots);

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
  [[nodiscard]] bool choose(const std::string& name, Variant& value) const {
    if (!is_unchosen<Marked>(value, name, slots)) return true;
    const std::size_t best = best_alternative<Marked, Variant>(name, slots).index;
    if (best == 0) return true;
    const auto old = std::make_shared<Variant>(std::move(value));
    // NOLINTBEGIN(bugprone-use-after-move): it is filled again. A temporary might not fit on the stack.
    slots.record_growth(name, [&value, old] { value = std::move(*old); });
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (emplace_if<Index>(Index == best, value), ...);
    }(std::make_index_sequence<std::variant_size_v<Variant>>());
    // NOLINTEND(bugprone-use-after-move)
    return true;
  }

 private:
  template <std::size_t Index, variant_type Variant>
  static void emplace_if([[maybe_unused]] bool wanted, [[maybe_unused]] Variant& value) {
    if constexpr (std::default_initializable<std::variant_alternative_t<Index, Variant>>) {
      if (wanted) value.template emplace<Index>();
    }
  }
};

/// The visitor that tries an alternative. It lists no slot, and counts the names that the file has and lacks.
struct fit_counter : load_visitor {
  alternative_fit fit;

  void tensor(const std::string& name, const auto& /*value*/) {
    const std::size_t entries = slots.entries_for(name);
    fit.taken += entries;
    fit.missing += entries == 0 ? 1 : 0;
  }
  void scalar(const std::string& name, const auto& value) { tensor(name, value); }

  template <bool Marked, class Variant>
  bool choose(const std::string& name, const Variant& value) {
    if (value.index() != 0) return true;
    const alternative_fit best = best_alternative<Marked, Variant>(name, slots);
    fit.taken += best.taken;
    fit.missing += best.missing;
    return false;
  }
};

template <bool Marked, class Alternative>
alternative_fit fit_of([[maybe_unused]] const std::string& name, [[maybe_unused]] const slot_collector& slots,
                       std::size_t index) {
  if constexpr (std::default_initializable<Alternative>) {
    const auto tried = std::make_unique<Alternative>();
    slot_collector trial = slots.for_trial();
    fit_counter counter{{trial}, {index}};
    walk_weights<Marked>(*tried, name, counter);
    return counter.fit;
  } else {
    return {index};
  }
}

/// Of those that take the most entries, the first that lacks the fewest. If none takes any, the first.
template <bool Marked, variant_type Variant>
alternative_fit best_alternative(const std::string& name, const slot_collector& slots) {
  // Without remembering each answer, nested variants would be tried an exponential number of times.
  static char type_tag;
  if (const auto known = slots.known_fits().find({&type_tag, name}); known != slots.known_fits().end())
    return known->second;
  alternative_fit best;
  const auto consider = [&](const alternative_fit& next) {
    const bool lacks_fewer = next.taken == best.taken && next.taken != 0 && next.missing < best.missing;
    if (next.index == 0 || next.taken > best.taken || lacks_fewer) best = next;
  };
  [&]<std::size_t... Index>(std::index_sequence<Index...>) {
    (consider(fit_of<Marked, std::variant_alternative_t<Index, Variant>>(name, slots, Index)), ...);
  }(std::make_index_sequence<std::variant_size_v<Variant>>());
  return slots.known_fits()[{&type_tag, name}] = best;
}

}  // namespace tenon::detail
