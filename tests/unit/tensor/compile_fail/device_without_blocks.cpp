// error: tenon: this tensor may hold blocks; to read it, give its tensor_traits a blocks(t)

#include <tenon/tensor.hpp>

#include <cstddef>
#include <span>

struct on_gpu {
  tenon::extents shape;
};

template <>
struct tenon::tensor_traits<on_gpu> {
  static const extents& shape(const on_gpu& t) { return t.shape; }
  static tenon::dtype dtype(const on_gpu& t);
  static void resize_blocks(on_gpu& t, std::span<const std::size_t> shape, block_format format);
  static void upload(on_gpu& t, std::size_t offset, std::span<const std::byte> bytes);
  static void download(const on_gpu& t, std::size_t offset, std::span<std::byte> bytes);
};

void fetch(const on_gpu& weight, tenon::tensor<float>& host) { tenon::copy(weight, host); }
