#pragma once

// A device whose memory the host cannot reach: it gives out no pointer, and keeps its bytes inverted.

#include <tenon/tensor.hpp>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <stdexcept>
#include <thread>
#include <vector>

namespace testing {

/// What all mock tensors have been asked to do since the last `reset`.
struct device_meter {
  std::mutex mutex;
  std::size_t staged = 0;
  std::size_t most_staged = 0;
  std::size_t uploads = 0;
  std::size_t uploaded = 0;
  std::size_t largest_transfer = 0;

  static device_meter& get() {
    static device_meter meter;
    return meter;
  }

  static void reset() { get().most_staged = get().uploads = get().uploaded = get().largest_transfer = 0; }
};

template <class T, bool KeepsBlocks = false>
class device_tensor {
 public:
  [[nodiscard]] const tenon::extents& shape() const { return shape_; }
  [[nodiscard]] tenon::block_format blocks() const { return blocks_; }
  [[nodiscard]] std::thread::id resized_on() const { return resized_on_; }

  [[nodiscard]] std::vector<std::byte> bytes() const {
    std::vector<std::byte> plain(inverted_.size());
    std::transform(inverted_.begin(), inverted_.end(), plain.begin(), [](std::byte each) { return ~each; });
    return plain;
  }

  [[nodiscard]] tenon::tensor<T> on_host() const {
    tenon::tensor<T> host(shape_);
    const std::vector<std::byte> plain = bytes();
    std::copy(plain.begin(), plain.end(), reinterpret_cast<std::byte*>(host.data()));
    return host;
  }

 private:
  friend struct tenon::tensor_traits<device_tensor>;

  tenon::extents shape_{0};
  tenon::block_format blocks_ = tenon::block_format::none;
  std::vector<std::byte> inverted_;
  std::thread::id resized_on_;
};

}  // namespace testing

template <class T, bool KeepsBlocks>
struct tenon::tensor_traits<testing::device_tensor<T, KeepsBlocks>> {
  using mock = testing::device_tensor<T, KeepsBlocks>;

  static const extents& shape(const mock& t) { return t.shape_; }
  static tenon::dtype dtype(const mock& /*t*/) { return dtype_of<T>; }
  static block_format blocks(const mock& t) { return t.blocks_; }

  static void resize(mock& t, std::span<const std::size_t> shape) { allocate(t, shape, block_format::none); }

  static void resize_blocks(mock& t, std::span<const std::size_t> shape, block_format format)
    requires KeepsBlocks
  {
    allocate(t, shape, format);
  }

  static void upload(mock& t, std::size_t offset, std::span<const std::byte> bytes) {
    note(t, offset, bytes.size(), 1);
    for (std::size_t i = 0; i < bytes.size(); ++i) t.inverted_.data()[offset + i] = ~bytes.data()[i];
  }

  static void download(const mock& t, std::size_t offset, std::span<std::byte> bytes) {
    note(t, offset, bytes.size(), 0);
    for (std::size_t i = 0; i < bytes.size(); ++i) bytes.data()[i] = ~t.inverted_.data()[offset + i];
  }

  static std::shared_ptr<std::byte> staging(std::size_t size) {
    testing::device_meter& meter = testing::device_meter::get();
    const std::scoped_lock lock(meter.mutex);
    meter.most_staged = std::max(meter.most_staged, meter.staged += size);
    return {std::allocator<std::byte>().allocate(size), [size, &meter](std::byte* bytes) {
              std::allocator<std::byte>().deallocate(bytes, size);
              const std::scoped_lock freeing(meter.mutex);
              meter.staged -= size;
            }};
  }

 private:
  static void allocate(mock& t, std::span<const std::size_t> shape, block_format format) {
    std::size_t count = 1;
    for (const std::size_t extent : shape) count *= extent;
    t.shape_ = shape;
    t.blocks_ = format;
    t.inverted_.assign(
        format == block_format::none ? count * sizeof(T) : count / block_values(format) * block_bytes(format),
        std::byte{0x55});
    t.resized_on_ = std::this_thread::get_id();
  }

  static void note(const mock& t, std::size_t offset, std::size_t size, std::size_t uploads) {
    if (offset + size > t.inverted_.size()) throw std::out_of_range("the transfer lies outside the tensor");
    testing::device_meter& meter = testing::device_meter::get();
    const std::scoped_lock lock(meter.mutex);
    meter.uploads += uploads;
    meter.uploaded += uploads * size;
    meter.largest_transfer = std::max(meter.largest_transfer, size);
  }
};
