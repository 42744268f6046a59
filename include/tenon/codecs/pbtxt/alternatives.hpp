#pragma once

// Which alternative of a variant a message or a list is meant for.

#include <tenon/base/compiler.hpp>
#include <tenon/base/text.hpp>
#include <tenon/codecs/alternative_fit.hpp>
#include <tenon/codecs/pbtxt/bind_scalar.hpp>
#include <tenon/codecs/pbtxt/grammar.hpp>
#include <tenon/codecs/pbtxt/outline.hpp>
#include <tenon/reflect/read_options.hpp>
#include <tenon/reflect/schema.hpp>

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

namespace tenon::detail::pbtxt {

/// The binder must choose before it has seen the fields. So the first variant that leaves a choice makes this
/// class parse the text once more, into an outline. Other texts are parsed only once.
class alternative_chooser {
 public:
  alternative_chooser(std::string_view text, const read_options& options) : text_(text), options_(options) {}

  /// For the message or list that opens at `at`. Null if no alternative has that shape.
  TENON_NOINLINE const alternative_schema* choose(const variant_schema& type, outline::shape shape,
                                                  const char* at) {
    const alternative_schema* first = nullptr;
    std::size_t candidates = 0;
    for (const alternative_schema& one : type.alternatives) {
      if (has_shape(*one.type, shape) && candidates++ == 0) first = &one;
    }
    if (candidates < 2) return first;
    if (!outline_)
      parse_events(text_, outline_.emplace(without_bom(text_).data()), {.limits = options_.limits});
    const alternative_schema* chosen = best(type, outline_->opened_at(at)).alternative;
    return chosen != nullptr ? chosen : first;  // Reading the first one gives the error.
  }

 private:
  using value = outline::value;

  static bool has_shape(const schema& type, outline::shape shape) {
    if (shape == outline::shape::scalar) return type.is_scalar();
    return shape == outline::shape::list ? type.is_repeated() : type.is_message();
  }

  rated_alternative best(const variant_schema& type, const value& item) {
    return ranking_.best(type, &item, [&](const alternative_schema& one) {
      return one.names.empty() && has_shape(*one.type, item.shape) ? rate(*one.type, item)
                                                                   : fit{fitness::none};
    });
  }

  fit rate(const schema& type, const value& item) {
    switch (type.kind) {
      case schema_kind::message:
        return rate_message(type.as<message_schema>().layout(), item);
      case schema_kind::built:
        return rate(*type.as<built_schema>().settings, item);
      case schema_kind::optional:
        return rate(*type.as<optional_schema>().content, item);
      case schema_kind::sequence:
        return rate_items(*type.as<sequence_schema>().element, item);
      case schema_kind::map:
        return rate_items(*type.as<map_schema>().entry, item);
      case schema_kind::variant:
        return rate_variant(type.as<variant_schema>(), item);
      default:
        return item.shape == outline::shape::scalar ? rate_scalar(type, item.scalar) : fit{fitness::none};
    }
  }

  static fit rate_scalar(const schema& type, const token& found) {
    const bool takes_number = type.kind == schema_kind::boolean || type.kind == schema_kind::enumeration;
    return fit::graded(suits(type, found, !is_integer(found)),
                       suits(type, found, true) || (takes_number && is_integer(found)));
  }

  fit rate_items(const schema& element, const value& item) {
    if (item.shape != outline::shape::list) return rate(element, item);
    fit whole;
    for (const value* one = item.first_child(); one != item.next_sibling(); one = one->next_sibling())
      whole.add_item(rate(element, *one));
    return whole;
  }

  fit rate_message(const message_layout& layout, const value& item) {
    if (item.shape != outline::shape::message) return {fitness::none};
    fit whole;
    std::vector<bool> filled(layout.fields.size());
    for (const value* one = item.first_child(); one != item.next_sibling(); one = one->next_sibling()) {
      if (const field_schema* field = layout.find(one->name)) {
        filled[layout.index_of(*field)] = true;
        whole.add_member(*field, rate(*field->type, *one));
      } else {
        whole.add_skipped(layout.unknown_offset || options_.unknown == unknown::ignore);
      }
    }
    // A field that repeats counts once.
    for (const field_schema& field : layout.fields) {
      if (filled[layout.index_of(field)]) {
        ++whole.keys;
      } else {
        whole.add_unfilled(field);
      }
    }
    return whole;
  }

  fit rate_variant(const variant_schema& type, const value& item) {
    if (item.shape != outline::shape::message || !type.has_classes()) return best(type, item).how;
    const alternative_schema* named = item.descendants != 0 ? type.find(item.first_child()->name) : nullptr;
    if (named == nullptr) return {fitness::none};
    fit whole{.keys = 1};
    whole.add_value(rate(*named->type, *item.first_child()));
    return whole;
  }

  std::string_view text_;
  const read_options& options_;
  std::optional<outline> outline_;
  alternative_ranking ranking_;
};

}  // namespace tenon::detail::pbtxt
