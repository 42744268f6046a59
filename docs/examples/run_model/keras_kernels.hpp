#pragma once

// The arithmetic of Keras's layers for sequences, which are batch, time, features.

#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <numeric>

#include "index_kernels.hpp"
#include "kernels.hpp"

namespace app {

/// The slice at `index` along `axis`, without that axis.
inline tensor slice_at(const tensor& x, std::size_t axis, std::size_t index) {
  require(axis < x.shape.size(), "the input has too few axes");
  return gather(x, axis, {static_cast<std::int64_t>(index)}, {});
}

/// One of the `count` gates that lie side by side in the rows of a matrix.
inline tensor gate(const tensor& all, std::size_t index, std::int64_t count) {
  const auto rows = static_cast<std::int64_t>(all.shape.at(0));
  return slice_at(reshape(all, {rows, count, -1}), 1, index);
}

inline tensor reversed_in_time(const tensor& x) {
  require(x.shape.size() == 3, "this layer takes a batch of sequences");
  integers times(x.shape[1]);
  std::iota(times.rbegin(), times.rend(), 0);
  return gather(x, 1, times, {times.size()});
}

/// Gives `step` each time's input, and gives its last result, or all of them as a sequence.
template <std::invocable<const tensor&> Step>
tensor recur(const tensor& x, bool keep_all, const Step& step) {
  require(x.shape.size() == 3 && x.shape[1] != 0, "this layer takes a batch of sequences");
  tensors results;
  for (std::size_t time = 0; time < x.shape[1]; ++time)
    results.push_back(expand_dims(step(slice_at(x, 1, time)), 1));
  return keep_all ? concat(results, 1) : slice_at(results.back(), 1, 0);
}

/// Each argument is batch, time, head, features, and so is the result.
inline tensor attend(const tensor& query, const tensor& key, const tensor& value) {
  require(key.shape[0] == query.shape[0] && value.shape[0] == query.shape[0], "the batches differ in size");
  const float scale = 1 / std::sqrt(static_cast<float>(query.shape[3]));
  tensors batch;
  for (std::size_t item = 0; item < query.shape[0]; ++item) {
    tensors heads;
    for (std::size_t head = 0; head < query.shape[2]; ++head) {
      const auto part = [&](const tensor& all) { return slice_at(slice_at(all, 0, item), 1, head); };
      const tensor scores = multiply(matmul(part(query), transposed(part(key))), tensor({}, scale));
      heads.push_back(expand_dims(matmul(softmax(scores), part(value)), 1));
    }
    batch.push_back(expand_dims(concat(heads, 1), 0));
  }
  return concat(batch, 0);
}

}  // namespace app
