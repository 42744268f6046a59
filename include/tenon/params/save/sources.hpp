#pragma once

// Lists the weights of an object, to write them.

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/file.hpp>
#include <tenon/params/index/options.hpp>
#include <tenon/params/load/context.hpp>
#include <tenon/params/load/walk.hpp>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail {

/// The visitor of a save.
class source_collector : public passive_visitor {
 public:
  /// With a file's names, a field is listed under the alias that the file has.
  explicit source_collector(const offered_weights* offered = nullptr)
      : context_(offered != nullptr ? *offered : nothing_) {}
  source_collector(const source_collector&) = delete;
  source_collector& operator=(const source_collector&) = delete;
  ~source_collector() = default;

  /// An empty optional drops the weight. If the function is not set, the names are the field paths.
  std::function<std::optional<std::string>(const std::string&)> name_in_file{};
  /// They are as the members hold them, until `settle` is called.
  std::vector<named_tensor> tensors;
  /// One for each tensor since the last `settle`. They have no destination.
  std::vector<weight_slot> slots;

  field_context& context() { return context_; }

  [[nodiscard]] std::string field_name(std::string_view parent, const field_info& field) const {
    return context_.field_name(parent, field);
  }

  template <class T>
  void tensor(const std::string& name, const T& value) {
    const std::optional<std::string> stored = name_in_file ? name_in_file(name) : name;
    if (!stored) return;
    tensors.emplace_back(*stored, value);
    slots.push_back(context_.slot(name, {}));
    slots.back().flat = flat_range<T>;
  }

  template <class T>
  void scalar(const std::string& name, const T& value) {
    tensor(name, tensor_view<const T>(&value, {}));
  }

  /// Checks the declared shapes of the new tensors, and gives each its shape in the file. Then it forgets the
  /// sizes.
  TENON_DECL void settle();

 private:
  offered_weights nothing_;
  field_context context_;
};

/// `like`, with the collected tensors in place of the entries that they would be loaded from. With a `type`,
/// floating-point entries are listed as their members hold them, for the writer to convert. The members are
/// matched with `matched`, which is `like` with any of its quantized weights decoded.
TENON_DECL weight_file tensors_like(const weight_file& like, const weight_file& matched,
                                    source_collector& members, std::optional<dtype> type);

}  // namespace tenon::detail

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/save/like.ipp>
#include <tenon/params/save/sources.ipp>
#endif
