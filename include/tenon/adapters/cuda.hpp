#pragma once

// Tensors in the memory of an NVIDIA GPU. This needs the CUDA runtime, and no nvcc.

#if !__has_include(<cuda_runtime_api.h>)
#error "tenon: this adapter needs the CUDA runtime's headers on the include path"
#endif

#include <cuda_runtime_api.h>

// clang-format off
#include <tenon/base/hide_macros.hpp>
#if __has_include(<dlpack/dlpack.h>)
#include <tenon/adapters/dlpack.hpp>
#endif
#include <tenon/base/error.hpp>
#include <tenon/tensor/dtype.hpp>
#include <tenon/tensor/extents.hpp>
#include <tenon/tensor/traits.hpp>
#include <tenon/base/restore_macros.hpp>
// clang-format on

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace tenon {
namespace detail {

inline void check_cuda(cudaError_t status, std::string_view action) {
  if (status == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // Otherwise the program's next check would find this error again.
  throw error(status == cudaErrorMemoryAllocation ? errc::limit : errc::io,
              {"CUDA cannot ", action, ": ", cudaGetErrorString(status)});
}

inline int current_gpu() {
  int device = 0;
  check_cuda(cudaGetDevice(&device), "find a GPU");
  return device;
}

/// Stands for the GPU of memory that is on none.
inline constexpr int no_gpu = -1;

inline int gpu_of(const void* memory) {
  if (memory == nullptr) return no_gpu;
  cudaPointerAttributes place{};
  check_cuda(cudaPointerGetAttributes(&place, memory), "find the tensor's GPU");
  return place.type == cudaMemoryTypeDevice || place.type == cudaMemoryTypeManaged ? place.device : no_gpu;
}

/// A function of CUDA's driver, which then need not be linked. Null if there is none.
template <class Function>
Function* driver_function(const char* name) {
  void* found = nullptr;
#if CUDART_VERSION >= 12050
  const cudaError_t status = cudaGetDriverEntryPointByVersion(name, &found, 12000, cudaEnableDefault);
#else
  const cudaError_t status = cudaGetDriverEntryPoint(name, &found, cudaEnableDefault);
#endif
  return status == cudaSuccess ? reinterpret_cast<Function*>(found) : nullptr;
}

/// The runtime names GPU 0 also for a thread that has used none. Only the driver can tell the two apart.
inline bool thread_has_gpu() {
  static auto* const get_context = driver_function<int(void**)>("cuCtxGetCurrent");
  void* context = nullptr;
  return get_context == nullptr || get_context(&context) != 0 || context != nullptr;
}

/// Makes a GPU the current one of this thread for a while. A thread that had none keeps it, since selecting
/// GPU 0 afterwards would make a context there, of hundreds of megabytes.
class using_gpu {
 public:
  explicit using_gpu(int device)
      : before_(device),
        device_(device),
        status_(thread_has_gpu() ? cudaGetDevice(&before_) : cudaSetDevice(device)) {
    if (status_ == cudaSuccess && device_ != before_) status_ = cudaSetDevice(device_);
  }
  using_gpu(const using_gpu&) = delete;
  using_gpu& operator=(const using_gpu&) = delete;
  ~using_gpu() {
    if (device_ != before_) static_cast<void>(cudaSetDevice(before_));
  }

  [[nodiscard]] cudaError_t status() const { return status_; }

 private:
  int before_;
  int device_;
  cudaError_t status_;
};

/// Each thread has a stream of its own, so their copies overlap.
inline void copy_with_gpu(int device, void* to, const void* from, std::size_t size,
                          cudaMemcpyKind direction) {
  if (device == no_gpu)
    throw error(errc::invalid_argument, "this tensor's data is not in the memory of a GPU");
  const using_gpu gpu(device);
  check_cuda(gpu.status(), "select the GPU");
  check_cuda(cudaMemcpyAsync(to, from, size, direction, cudaStreamPerThread), "copy");
  check_cuda(cudaStreamSynchronize(cudaStreamPerThread), "copy");
}

/// Frees memory by `Free`, with the GPU that gave it.
template <auto Free>
struct cuda_deleter {
  int device = no_gpu;

  void operator()(void* memory) const {
    const using_gpu gpu(device);
    static_cast<void>(Free(memory));
  }
};

/// What the traits of all tensors on a GPU share.
struct cuda_traits {
  static const extents& shape(const auto& t) { return t.shape(); }
  static tenon::dtype dtype(const auto& t) { return t.dtype(); }

  template <class T>
  static void upload(T& t, std::size_t offset, std::span<const std::byte> bytes) {
    static_assert(!std::is_const_v<std::remove_pointer_t<decltype(t.data())>>,
                  "tenon: this tensor is read-only");
    void* const start = t.data();
    copy_with_gpu(t.device(), static_cast<std::byte*>(start) + offset, bytes.data(), bytes.size(),
                  cudaMemcpyHostToDevice);
  }

  static void download(const auto& t, std::size_t offset, std::span<std::byte> bytes) {
    const void* const start = t.data();
    copy_with_gpu(t.device(), bytes.data(), static_cast<const std::byte*>(start) + offset, bytes.size(),
                  cudaMemcpyDeviceToHost);
  }

  /// Null if no more memory can be pinned. Ordinary memory then serves.
  static std::shared_ptr<std::byte> staging(const auto& t, std::size_t size) {
    if (t.device() == no_gpu) return nullptr;
    const using_gpu gpu(t.device());
    void* pinned = nullptr;
    if (gpu.status() != cudaSuccess || cudaHostAlloc(&pinned, size, cudaHostAllocPortable) != cudaSuccess) {
      static_cast<void>(cudaGetLastError());
      return nullptr;
    }
    return {static_cast<std::byte*>(pinned), cuda_deleter<cudaFreeHost>{t.device()}};
  }
};

}  // namespace detail

namespace cuda {

/// Elements on a GPU that someone else owns. It is read-only if `T` is const.
template <class T>
  requires element<std::remove_const_t<T>>
class tensor_view {
 public:
  /// Empty, of shape `[0]`.
  tensor_view() = default;
  tensor_view(T* data, const extents& shape, memory_order order = memory_order::row_major)
      : data_(data), shape_(shape), order_(order), device_(detail::gpu_of(data)) {}

  [[nodiscard]] T* data() const { return data_; }
  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] memory_order order() const { return order_; }
  /// The number of its GPU, or -1 if it is on none.
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] std::size_t size() const { return detail::element_count(shape_); }
  [[nodiscard]] static tenon::dtype dtype() { return dtype_of<std::remove_const_t<T>>; }

 private:
  T* data_ = nullptr;
  extents shape_{0};
  memory_order order_ = memory_order::row_major;
  int device_ = detail::no_gpu;
};

/// Row-major elements on a GPU, which it owns. It can be moved, and not copied.
template <element T>
  requires std::is_trivially_copyable_v<T>
class tensor {
 public:
  /// Empty, of shape `[0]`. A load puts it on the GPU that is current on the calling thread.
  tensor() = default;

  /// On the current GPU. The elements are not initialized.
  explicit tensor(const extents& shape) : shape_(shape) {
    const std::size_t bytes = detail::checked_product(shape, sizeof(T));
    if (bytes == 0) return;
    memory_.get_deleter().device = detail::current_gpu();
    void* memory = nullptr;
    detail::check_cuda(cudaMalloc(&memory, bytes), "allocate the tensor");
    memory_.reset(memory);
  }

  tensor(tensor&& other) noexcept
      : memory_(std::move(other.memory_)), shape_(std::exchange(other.shape_, {0})) {}
  tensor& operator=(tensor other) noexcept {
    memory_.swap(other.memory_);
    std::swap(shape_, other.shape_);
    return *this;
  }
  ~tensor() = default;

  /// An address on the GPU.
  [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
  /// The number of its GPU, or -1 if it has no elements.
  [[nodiscard]] int device() const { return memory_ ? memory_.get_deleter().device : detail::no_gpu; }
  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return detail::element_count(shape_); }
  [[nodiscard]] static tenon::dtype dtype() { return dtype_of<T>; }

 private:
  std::unique_ptr<void, detail::cuda_deleter<cudaFree>> memory_;
  extents shape_{0};
};

#if __has_include(<dlpack/dlpack.h>)

/// Lets tenon fill or read a `DLTensor` that is on a GPU, which must outlive this view.
class dlpack_view {
 public:
  explicit dlpack_view(const DLTensor& viewed)
      : tensor_(&viewed), shape_(tensor_traits<DLTensor>::shape(viewed)) {
    const DLDeviceType device = viewed.device.device_type;
    if (device != kDLCUDA && device != kDLCUDAManaged)
      throw error(errc::invalid_argument,
                  {"the DLTensor is on a device of type ", int{device}, ", not CUDA's"});
    device_ = detail::gpu_of(viewed.data);
  }
  explicit dlpack_view(const DLTensor&&) = delete;

  [[nodiscard]] void* data() const { return static_cast<std::byte*>(tensor_->data) + tensor_->byte_offset; }
  [[nodiscard]] int device() const { return device_; }
  [[nodiscard]] const extents& shape() const { return shape_; }
  [[nodiscard]] tenon::dtype dtype() const { return tensor_traits<DLTensor>::dtype(*tensor_); }

 private:
  friend struct tensor_traits<dlpack_view>;

  const DLTensor* tensor_;
  extents shape_;
  int device_ = detail::no_gpu;
};

#endif

}  // namespace cuda

template <class T>
struct tensor_traits<cuda::tensor_view<T>> : detail::cuda_traits {
  static memory_order order(const cuda::tensor_view<T>& t) { return t.order(); }
};

template <class T>
struct tensor_traits<cuda::tensor<T>> : detail::cuda_traits {
  static void resize(cuda::tensor<T>& t, std::span<const std::size_t> shape) {
    t = {};  // The old and the new memory may not both fit.
    t = cuda::tensor<T>(extents(shape));
  }
};

#if __has_include(<dlpack/dlpack.h>)
template <>
struct tensor_traits<cuda::dlpack_view> : detail::cuda_traits {
  static detail::dlpack_strides strides(const cuda::dlpack_view& t) {
    return tensor_traits<DLTensor>::strides(*t.tensor_);
  }
};
#endif

}  // namespace tenon
