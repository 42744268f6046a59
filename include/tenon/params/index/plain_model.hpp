#pragma once

// Shows a quantized model as the plain one: the parts of each weight become one float32 entry.

#include <tenon/base/compiler.hpp>
#include <tenon/params/index/weight_groups.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

namespace tenon {

class weight_file;

namespace detail {

/// The quantized weights of one open file. They are found when they are first asked for, since that reads
/// some small entries. Calls may come from several threads at once, and each passes the file that has this
/// object.
class plain_model {
 public:
  static constexpr std::size_t no_weight = ~std::size_t{0};

  explicit plain_model(std::function<weight_groups(const weight_file&)> find) : find_(std::move(find)) {}

  [[nodiscard]] TENON_DECL const weight_groups& groups(const weight_file& file);

  /// The weight that the entry is a part of, or `no_weight`. Call `groups` first.
  [[nodiscard]] std::size_t weight_with(std::size_t position) const { return weights_[position]; }

  /// `file` with all its weights decoded.
  [[nodiscard]] TENON_DECL weight_file whole(const weight_file& file);

 private:
  std::function<weight_groups(const weight_file&)> find_;
  std::mutex mutex_;
  std::optional<weight_groups> groups_;
  std::vector<std::size_t> weights_;
  std::shared_ptr<const weight_file> whole_;
};

/// `file` with its weights decoded, but with the entries at the positions `kept` as they are stored. If one
/// is a part of a weight, so are the other parts. If one has a `quantization`, it is listed as its integers.
TENON_DECL weight_file decoded_except(const weight_file& file, const std::vector<std::size_t>& kept);

}  // namespace detail
}  // namespace tenon

#ifndef TENON_SEPARATE_COMPILATION
#include <tenon/params/index/plain_model.ipp>
#endif
