#include <opencv2/core.hpp>
#include <unsupported/Eigen/CXX11/Tensor>
#include <xnnpack.h>

#include <array>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <utility>

#include "peers.hpp"

namespace {

/// The same job with unpadded leading axes made one, and channels folded into the width where the mode
/// allows.
job folded(job work) {
  const auto fold_into = [&](std::size_t axis) {
    work.shape[axis] *= work.shape[axis + 1];
    work.widths[axis] *= work.shape[axis + 1];
    work.shape.erase(work.shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1);
    work.widths.erase(work.widths.begin() + static_cast<std::ptrdiff_t>(axis) + 1);
  };
  while (work.widths[0] == 0 && work.widths[1] == 0) fold_into(0);
  if (work.mode == tenon::pad_mode::constant && work.widths.back() == 0) fold_into(work.shape.size() - 2);
  return work;
}

template <class T, int Rank>
task eigen_task(const job& work) {
  using tensor = Eigen::Tensor<T, Rank, Eigen::RowMajor>;
  std::array<Eigen::Index, Rank> shape{};
  std::array<Eigen::Index, Rank> padded{};
  std::array<std::pair<Eigen::Index, Eigen::Index>, Rank> widths{};
  for (std::size_t axis = 0; axis < Rank; ++axis) {
    const auto width = static_cast<Eigen::Index>(work.widths[axis]);
    shape[axis] = static_cast<Eigen::Index>(work.shape[axis]);
    padded[axis] = shape[axis] + 2 * width;
    widths[axis] = {width, width};
  }
  return [=] {
    Eigen::TensorMap<tensor>(static_cast<T*>(work.output), padded) =
        Eigen::TensorMap<const tensor>(static_cast<const T*>(work.input), shape).pad(widths);
  };
}

void check(xnn_status status) {
  if (status != xnn_status_success) throw std::runtime_error("XNNPACK refused a job");
}

}  // namespace

task with_eigen(const job& work) {
  if (work.mode != tenon::pad_mode::constant) return {};
  const job best = folded(work);
  if (best.element_size == 1) return best.shape.size() == 2 ? eigen_task<std::uint8_t, 2>(best) : task();
  switch (best.shape.size()) {
    case 2:
      return eigen_task<float, 2>(best);
    case 3:
      return eigen_task<float, 3>(best);
    case 4:
      return eigen_task<float, 4>(best);
    default:
      return {};
  }
}

task with_xnnpack(const job& work) {
  if (work.mode != tenon::pad_mode::constant) return {};
  const job best = folded(work);
  const bool bytes = best.element_size == 1;
  const std::uint32_t zero = 0;
  xnn_operator_t created = nullptr;
  check(xnn_initialize(nullptr));
  check((bytes ? xnn_create_constant_pad_nd_x8 : xnn_create_constant_pad_nd_x32)(&zero, 0, &created));
  const std::shared_ptr<xnn_operator> op(created, xnn_delete_operator);
  check((bytes ? xnn_setup_constant_pad_nd_x8 : xnn_setup_constant_pad_nd_x32)(
      created, best.shape.size(), best.shape.data(), best.widths.data(), best.widths.data(), best.input,
      best.output, nullptr));
  return [op] { check(xnn_run_operator(op.get(), nullptr)); };
}

task with_opencv(const job& work) {
  job best = folded(work);
  int channels = 1;
  if (best.widths.back() == 0) {
    channels = static_cast<int>(best.shape.back());
    best.shape.pop_back();
    best.widths.pop_back();
  }
  // It pads one image at a time.
  const std::size_t rank = best.shape.size();
  if (rank > 3 || (rank == 3 && best.widths[0] != 0)) return {};
  const std::size_t images = rank == 3 ? best.shape[0] : 1;
  const int type = CV_MAKETYPE(best.element_size == 1 ? CV_8U : CV_32F, channels);
  const cv::Size size(static_cast<int>(best.shape[rank - 1]), static_cast<int>(best.shape[rank - 2]));
  const cv::Size border(static_cast<int>(best.widths[rank - 1]), static_cast<int>(best.widths[rank - 2]));
  const int kind = work.mode == tenon::pad_mode::constant ? cv::BORDER_CONSTANT
                   : work.mode == tenon::pad_mode::edge   ? cv::BORDER_REPLICATE
                                                          : cv::BORDER_REFLECT_101;
  std::vector<std::pair<cv::Mat, cv::Mat>> pairs;
  auto* from = static_cast<std::uint8_t*>(const_cast<void*>(best.input));
  auto* to = static_cast<std::uint8_t*>(best.output);
  for (std::size_t i = 0; i < images; ++i) {
    const auto& [input, output] =
        pairs.emplace_back(cv::Mat(size, type, from), cv::Mat(size + border * 2, type, to));
    from += input.total() * input.elemSize();
    to += output.total() * output.elemSize();
  }
  cv::setNumThreads(1);
  return [=]() mutable {
    for (auto& [input, output] : pairs) {
      cv::copyMakeBorder(input, output, border.height, border.height, border.width, border.width, kind);
    }
  };
}
