#pragma once

// The one way to fill an op struct from a node.

#include <tenon/base/compiler.hpp>
#include <tenon/error.hpp>
#include <tenon/graph/attributes.hpp>
#include <tenon/graph/constants.hpp>
#include <tenon/graph/input.hpp>
#include <tenon/graph/node_view.hpp>
#include <tenon/reflect.hpp>

#include <concepts>
#include <cstddef>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace tenon {

struct bind_options {
  /// Allows a constant to fill a tensor member by a conversion that can change values.
  bool allow_lossy = false;
  /// `ignore` passes over every attribute and input that the struct does not name, whatever it may change.
  tenon::unknown unknown = unknown::error;
  tenon::limits limits{};
};

namespace detail {

/// Hands out the inputs and attributes of a node, and knows which of them no member took.
class node_parts {
 public:
  using unnamed_test = bool (*)(const node_view&, const attribute_view&);

  /// `node` outlives the calls that follow.
  TENON_DECL void start(const node_view& node);

  [[nodiscard]] TENON_DECL bool has_input(int index) const;
  TENON_DECL edge take_input(int index);
  TENON_DECL std::vector<edge> take_inputs(int start, int end);

  /// Null if the node has none of the field's names.
  TENON_DECL const attribute_view* take_attribute(const field_info& field);

  TENON_DECL void refuse_unnamed(unnamed_test passes) const;

 private:
  TENON_DECL edge take_position(std::size_t position);

  [[nodiscard]] TENON_COLD TENON_DECL error unnamed(const attribute_view& attribute) const;

  const node_view* node_ = nullptr;
  std::vector<bool> taken_;  // Of each input.
  std::vector<bool> named_;  // Of each attribute.
  std::vector<const field_info*> attribute_fields_;
};

/// What the binder needs from a framework. It may also have `fill(member)` for its own kinds of member, and
/// `finish()` to check a node once its members are filled.
template <class Framework>
concept graph_framework = requires(Framework& framework, const node_view& node,
                                   const attribute_view& attribute, const field_info& field, int member) {
  /// The value behind an edge, valid until the next call; null if it is not a constant.
  *framework.template constant_for<int>(edge{});
  framework.read(attribute, member, bind_options{});
  /// Gives the member its op's default for an attribute that the node leaves out, if there is one.
  framework.read_default(field, member);
  { Framework::passes_unnamed(node, attribute) } -> std::same_as<bool>;
};

/// Fills op structs from nodes, one after another.
template <graph_framework Framework>
class node_binder {
 public:
  node_binder(Framework& framework, const bind_options& options) : framework_(framework), options_(options) {}

  template <class Op>
  Op bind(const node_view& node) {
    if constexpr (built_from_settings<Op>) {
      auto settings = bind<typename Op::settings>(node);
      return located_in({.path = node.name}, [&] { return Op(std::move(settings)); });
    } else {
      static_assert(reflected<Op>,
                    "tenon: make this op an aggregate, or list its `members` in tenon::describe<T>");
      parts_.start(node);
      Op op = Op();  // With braces, GCC 12 at -O2 wrongly warns of an uninitialized optional.
      try {
        detail::for_each_member(op, [&](std::size_t index, auto& member) {
          field_ = &fields_of<Op>[index];
          this->fill(member);
        });
      } catch (const error& failure) {
        throw relocated(relocated(failure, {.path = field_->name}), {.path = node.name});
      }
      if constexpr (requires { framework_.finish(); }) framework_.finish();
      if (options_.unknown == unknown::error) parts_.refuse_unnamed(&Framework::passes_unnamed);
      return op;
    }
  }

 private:
  template <int Index, class Value>
  void fill(input<Index, Value>& member) {
    member.from = parts_.take_input(Index);
    if constexpr (!std::is_void_v<Value>) {
      const auto* constant = framework_.template constant_for<Value>(member.from);
      member.value = constant == nullptr
                         ? std::nullopt
                         : std::optional(detail::constant_as<Value>(*constant, {options_.allow_lossy}));
    }
  }

  template <int Index, class Value>
  void fill(std::optional<input<Index, Value>>& member) {
    if (parts_.has_input(Index)) fill(member.emplace());
  }

  template <int Start, int End>
  void fill(inputs<Start, End>& member) {
    member.from = parts_.take_inputs(Start, End);
  }

  template <class Member>
  void fill(Member& member) {
    if constexpr (requires { framework_.fill(member); }) {
      framework_.fill(member);
    } else if (const attribute_view* attribute = parts_.take_attribute(*field_)) {
      framework_.read(*attribute, member, options_);
    } else if constexpr (!is_instance<Member, std::optional>) {
      framework_.read_default(*field_, member);
    }
  }

  Framework& framework_;
  bind_options options_;
  node_parts parts_;
  const field_info* field_ = nullptr;  // The one being filled.
};

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/graph/binder.ipp>
#endif
