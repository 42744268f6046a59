#pragma once

// The calls by which a pickle would rebuild a tensor, read as descriptions.

#include <tenon/base/sizes.hpp>
#include <tenon/base/wording.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/pytorch/dtypes.hpp>
#include <tenon/formats/pytorch/pickle_numpy.hpp>
#include <tenon/formats/pytorch/pickle_object.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace tenon::detail::checkpoint {

using pickle::kind;
using pickle::object;
using objects = std::span<const object* const>;

TENON_COLD inline error bad_record(std::string_view complaint, errc code = errc::syntax) {
  return {code, "the checkpoint " + std::string(complaint)};
}

inline std::size_t size_in(const object& number, const char* what) {
  if (number.kind != kind::integer) throw bad_record(std::string("has no 64-bit integer for ") + what);
  if (static_cast<std::int64_t>(number.bits) < 0)
    throw bad_record(std::string("has a negative number for ") + what, errc::out_of_range);
  return narrowed_size(number.bits);
}

inline extents sizes_in(const object& list, const char* what) {
  const object* const items = list.is_call_of("torch", "Size") ? list.argument(0) : &list;
  if (items == nullptr || !items->is_sequence()) throw bad_record("has a shape or strides that are no tuple");
  extents sizes;
  for (const object* item : items->items) sizes.push_back(size_in(*item, what));
  return sizes;
}

/// A persistent id: `("storage", class, key, device, count)`, and in a legacy file a view or None.
struct storage_record {
  std::string_view key{};
  std::string_view class_name{};
  std::optional<dtype> type{};  ///< An untyped storage holds uint8.
  std::size_t count = 0;
  std::size_t view_first = 0;  ///< The part that tensors may use.
  std::size_t view_count = 0;
};

inline bool is_storage(const object& value) {
  return value.kind == kind::persistent && value.head->kind == kind::tuple && !value.head->items.empty() &&
         value.head->items[0]->is_text("storage");
}

inline storage_record storage_in(const object& value) {
  constexpr std::size_t longest_key = 256;
  const objects id = value.head->items;
  if (id.size() < 5 || id[2]->kind != kind::text) throw bad_record("has a malformed reference to a storage");
  if (id[2]->text.size() > longest_key)
    throw bad_record("names a storage with more than 256 bytes", errc::limit);
  storage_record storage{.key = id[2]->text, .class_name = id[1]->global_name()};
  for (const auto column : {&torch_dtype::storage, &torch_dtype::script_storage}) {
    if (const torch_dtype* row = find_dtype(column, storage.class_name)) storage.type = row->type;
  }
  if (storage.class_name == "UntypedStorage" || storage.class_name == "QUInt8Storage")
    storage.type = dtype::uint8;
  if (storage.class_name == "QInt8Storage") storage.type = dtype::int8;
  if (storage.class_name == "QInt32Storage") storage.type = dtype::int32;
  storage.view_count = storage.count = size_in(*id[4], "the size of a storage");
  if (id.size() == 5 || id[5]->kind == kind::none) return storage;

  const objects view = id[5]->items;
  if (view.size() != 3) throw bad_record("has a malformed view of a storage");
  storage.view_first = size_in(*view[1], "the offset of a view");
  storage.view_count = size_in(*view[2], "the size of a view");
  if (storage.view_first > storage.count || storage.view_count > storage.count - storage.view_first)
    throw bad_record("has a view that lies outside its storage", errc::out_of_range);
  return storage;
}

/// Its offset and strides count PyTorch's elements.
struct tensor_record {
  std::string unreadable{};  ///< If it is set, the rest may be unknown.
  storage_record storage{};
  std::optional<pickle::numpy_numbers> array{};  ///< If it is set, the tensor has no storage.
  dtype type = dtype::float32;
  std::optional<dtype> cast{};  ///< The dtype that loading gives the stored elements, if that is another.
  std::size_t offset = 0;
  extents shape{};
  extents strides{};
  bool conjugated = false;  ///< This and `negated` must be applied to the stored values.
  bool negated = false;
  const object* scaling = nullptr;  ///< For a quantized tensor, a tuple of its scheme and the terms of that.
};

/// The classes that PyTorch pickled directly before 0.3, such as `torch.FloatTensor`.
inline bool is_tensor_class(const object& callable) {
  return (callable.module_name() == "torch" || callable.module_name() == "torch.cuda") &&
         callable.text.ends_with("Tensor");
}

inline bool is_variable_class(const object& callable) {
  return (callable.module_name() == "torch.nn.parameter" && callable.text == "Parameter") ||
         (callable.module_name() == "torch.autograd.variable" && callable.text == "Variable");
}

inline bool is_rebuilder(const object& callable) {
  const std::string_view module = callable.module_name();
  return (module == "torch._utils" || module == "torch._tensor" || module == "torch.tensor") &&
         callable.text.starts_with("_rebuild_");
}

/// A storage that is saved by itself counts as a tensor with one axis.
inline bool is_tensor(const object& value) {
  if (value.kind != kind::call) return is_storage(value);
  return is_rebuilder(*value.head) || is_tensor_class(*value.head) || is_variable_class(*value.head);
}

class tensor_reader {
 public:
  explicit tensor_reader(tensor_record& record) : record_(record) {}

  /// `value` passes `is_tensor`, or is a NumPy array.
  void read(const object& value) {
    if (pickle::is_numpy_array(value)) {
      take_array(value);
    } else if (is_storage(value)) {
      take_storage(value);
      record_.shape = {record_.storage.view_count};
      record_.strides = {1};
    } else if (value.state == nullptr || has_only_flags_in_state(value)) {
      read_call(*value.head, value.arguments->items);
    } else if (!is_rebuilder(*value.head) && value.state->kind == kind::tuple) {
      read_call(*value.head, value.state->items);
    } else {
      record_.unreadable = "the pickle changes it after making it";
    }
  }

 private:
  /// An old `Parameter` may take its tensor as an argument, and have `requires_grad` first in its state.
  static bool has_only_flags_in_state(const object& value) {
    return is_variable_class(*value.head) && value.state->kind == kind::tuple &&
           !value.state->items.empty() && value.state->items[0]->kind == kind::boolean;
  }

  void read_call(const object& callable, objects arguments) {
    constexpr int most_wrappers = 8;
    if (++calls_ > most_wrappers) throw bad_record("wraps a tensor more than 8 times", errc::limit);
    const std::string_view name = callable.global_name();
    if (name == "_rebuild_tensor" || name == "_rebuild_tensor_v2" || is_tensor_class(callable)) {
      read_plain(at_least(4, arguments), 6);
    } else if (name == "_rebuild_tensor_v3") {
      read_plain(at_least(7, arguments), 7);
      take_dtype(*arguments[6]);
    } else if (name == "_rebuild_qtensor") {
      read_quantized(at_least(5, arguments));
    } else if (name.starts_with("_rebuild_parameter") || is_variable_class(callable)) {
      if (!is_tensor(*at_least(1, arguments)[0])) return refuse("it is a parameter that holds no tensor");
      read(*arguments[0]);
    } else if (name.starts_with("_rebuild_from_type")) {
      if (!is_rebuilder(*at_least(3, arguments)[0])) return refuse("it is of a class that rebuilds itself");
      read_call(*arguments[0], arguments[2]->items);
    } else if (name.starts_with("_rebuild_device_tensor_from_") || name == "_rebuild_xla_tensor") {
      read_from_device(at_least(2, arguments));
    } else {
      read_unsupported(name, arguments);
    }
  }

  static objects at_least(std::size_t count, objects arguments) {
    if (arguments.size() < count) throw bad_record("rebuilds a tensor from too few arguments");
    return arguments;
  }

  void read_plain(objects arguments, std::size_t flags_at) {
    if (arguments[2]->items.size() > max_rank) return refuse("it has more than 16 axes");
    record_.offset = size_in(*arguments[1], "an offset");
    record_.shape = sizes_in(*arguments[2], "an extent");
    record_.strides = sizes_in(*arguments[3], "a stride");
    if (record_.shape.size() != record_.strides.size()) {
      throw bad_record(text_from({"gives the shape ", record_.shape, " the strides ", record_.strides}));
    }
    if (!is_storage(*arguments[0])) return refuse("its elements are in no storage of the file");
    take_storage(*arguments[0]);
    if (flags_at < arguments.size() && arguments[flags_at]->kind != kind::none)
      take_flags(*arguments[flags_at]);
  }

  void read_quantized(objects arguments) {
    read_plain(arguments, arguments.size());
    const objects terms = arguments[4]->items;
    const std::string_view scheme = terms.empty() ? std::string_view() : terms[0]->global_name();
    const bool is_per_channel =
        scheme == "per_channel_affine" || scheme == "per_channel_affine_float_qparams";
    if (!is_per_channel && scheme != "per_tensor_affine")
      return refuse("it is quantized by the scheme torch." + excerpt(scheme));
    if (terms.size() != (is_per_channel ? 4U : 3U))
      throw bad_record("has malformed terms for a quantized tensor");
    record_.scaling = arguments[4];
  }

  /// XLA and some other devices save a copy on the CPU, and then the dtype. In older files the copy was a
  /// NumPy array, in which bfloat16 had to become float32.
  void read_from_device(objects arguments) {
    if (!is_tensor(*arguments[0]) && !pickle::is_numpy_array(*arguments[0]))
      return refuse("it was saved from a device without a copy of its elements");
    read(*arguments[0]);
    const dtype stored = record_.type;
    take_dtype(*arguments[1]);
    if (record_.type == stored) return;
    if (!record_.array || is_packed(record_.type)) return refuse("the pickle changes its dtype");
    record_.cast = std::exchange(record_.type, stored);
  }

  void take_array(const object& value) {
    record_.array = pickle::numpy_array_in(value);
    if (!record_.array) return refuse("its elements are in a NumPy array that tenon cannot decode");
    record_.type = record_.array->layout.dtype;
    record_.shape = record_.array->layout.shape;
    record_.strides = record_.array->layout.strides;
  }

  void take_storage(const object& value) {
    record_.storage = storage_in(value);
    if (!record_.storage.type) return refuse("its storage is a " + excerpt(record_.storage.class_name));
    record_.type = *record_.storage.type;
  }

  void take_dtype(const object& name) {
    const torch_dtype* row = find_dtype(&torch_dtype::name, name.global_name());
    if (row == nullptr) return refuse("it has the dtype torch." + excerpt(name.global_name()));
    record_.type = row->type;
  }

  void take_flags(const object& flags) {
    const object* const conj = flags.at("conj");
    const object* const neg = flags.at("neg");
    if (!flags.keyed || flags.items.size() != (conj != nullptr ? 2U : 0U) + (neg != nullptr ? 2U : 0U))
      throw bad_record("gives a tensor other flags than conj and neg", errc::unsupported);
    record_.conjugated = conj != nullptr && conj->bits != 0;
    record_.negated = neg != nullptr && neg->bits != 0;
  }

  void read_unsupported(std::string_view function, objects arguments) {
    if (function == "_rebuild_meta_tensor_no_storage" && arguments.size() > 1) {
      take_dtype(*arguments[0]);
      record_.shape = sizes_in(*arguments[1], "an extent");
      refuse("it is on the meta device, and has no data");
    } else if (function.starts_with("_rebuild_sparse")) {
      refuse("it is sparse; call to_dense() on it in PyTorch before saving");
    } else {
      refuse("it is of a kind that PyTorch makes with " + excerpt(function));
    }
  }

  void refuse(std::string_view reason) { record_.unreadable = reason; }

  tensor_record& record_;
  int calls_ = 0;
};

}  // namespace tenon::detail::checkpoint
