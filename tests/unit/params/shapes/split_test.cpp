#include <tenon/gguf.hpp>

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include "support/mock_device.hpp"
#include "unit/params/shapes/model.hpp"

using namespace testing;
using namespace shapes_test;

namespace split_test {

using indices = std::vector<std::size_t>;

indices span_of(std::size_t first, std::size_t count, indices before = {}) {
  for (std::size_t i = 0; i < count; ++i) before.push_back(first + i);
  return before;
}

/// The elements of `whole` at these indices of one axis.
matrix picked(const matrix& whole, std::size_t axis, const indices& chosen) {
  std::vector<std::size_t> shape = whole.shape();
  std::size_t inner = 1;
  for (std::size_t i = axis + 1; i < shape.size(); ++i) inner *= shape[i];
  floats values;
  for (std::size_t i = 0; i < whole.size(); ++i) {
    if (std::find(chosen.begin(), chosen.end(), i / inner % shape[axis]) != chosen.end())
      values.push_back(whole[i]);
  }
  shape[axis] = chosen.size();
  return {shape, values};
}

matrix on_host(const matrix& tensor) { return tensor; }
matrix on_host(const device_tensor<float>& tensor) { return tensor.on_host(); }
matrix on_host(const tenon::stored_view& view) { return tensor_in<matrix>({{"w", view}}, "w"); }

template <class Tensor>
void check_rank(const tenon::weight_file& file, const model<>& whole, std::size_t rank) {
  model<Tensor> share;
  const auto keep =
      tenon::params::bind(file, share, {.sizes = heads, .split = {{"heads", "kv_heads", "ffn"}, rank, 4}});
  CHECK(keep.report.sizes.at("heads") == 4);
  const layer<matrix>& all = whole.layers[0];
  const layer<Tensor>& own = share.layers[0];
  // Two ranks share each of the two key heads.
  const indices rows = span_of(18 + rank / 2 * 3, 3, span_of(12 + rank / 2 * 3, 3, span_of(rank * 3, 3)));
  CHECK(on_host(own.qkv) == picked(all.qkv, 0, rows));
  CHECK(on_host(own.qkv_bias) == picked(all.qkv_bias, 0, rows));
  CHECK(on_host(own.o.weight) == picked(all.o.weight, 1, span_of(rank * 3, 3)));
  CHECK(on_host(own.gate_up) == picked(all.gate_up, 1, span_of(8 + rank * 2, 2, span_of(rank * 2, 2))));
  CHECK(on_host(own.down) == picked(all.down, 1, span_of(rank * 2, 2)));
  CHECK(on_host(share.embed) == whole.embed);
}

template <class Tensor>
struct quantized {
  Tensor rows;
  Tensor columns;
};

}  // namespace split_test

template <class Tensor>
struct tenon::describe<split_test::quantized<Tensor>> {
  using self = split_test::quantized<Tensor>;
  static constexpr std::tuple fields{field<&self::rows>.shape("ffn", "_"),
                                     field<&self::columns>.shape("_", "pair*ffn")};
};

TEST_CASE("each rank gets its share of each part, whether the file has the parts or the whole") {
  using namespace split_test;
  const scratch_folder folder;
  const entries all = stored_model(1);
  model<> whole;
  tenon::params::load(file_of(all), whole, {.sizes = heads});
  tenon::params::save(folder / "parts.safetensors", all);
  tenon::params::save(folder / "fused.pt", whole, {.sizes = heads});
  tenon::params::save(folder / "text.dynet", all);
  for (const char* name : {"parts.safetensors", "fused.pt", "text.dynet"}) {
    for (std::size_t rank = 0; rank < 4; ++rank) {
      CAPTURE(name);
      CAPTURE(rank);
      const tenon::weight_file file = tenon::params::open(folder / name);
      check_rank<matrix>(file, whole, rank);
      check_rank<device_tensor<float>>(file, whole, rank);
      check_rank<tenon::stored_view>(file, whole, rank);
    }
  }
}

TEST_CASE("a stack is split by its items") {
  const entries all = stored_model(1);
  model<> whole;
  model<> share;
  tenon::params::load(file_of(all), whole, {.sizes = heads});
  tenon::params::load(file_of(all), share, {.sizes = heads, .split = {{"experts"}, 2, 3}});
  CHECK(share.layers[0].gate_up == split_test::picked(whole.layers[0].gate_up, 0, {2}));
  CHECK(share.layers[0].down == split_test::picked(whole.layers[0].down, 0, {2}));
}

TEST_CASE("a share of a large file is right by rows and by columns, copied or converted") {
  using namespace split_test;
  const scratch_folder folder;
  const entries all{{"rows", counting({128, 700})}, {"columns", counting({300, 256})}};
  tenon::params::save(folder / "m.pt", all);
  const tenon::load_options options{.split = {{"ffn"}, 1, 2}};
  quantized<matrix> same;
  quantized<tenon::tensor<double>> wide;
  tenon::params::load(folder / "m.pt", same, options);
  tenon::params::load(folder / "m.pt", wide, options);
  CHECK(same.rows == picked(all.at("rows"), 0, span_of(64, 64)));
  CHECK(same.columns == picked(all.at("columns"), 1, span_of(192, 64, span_of(64, 64))));
  CHECK(std::equal(same.columns.begin(), same.columns.end(), wide.columns.begin(), wide.columns.end()));
}

TEST_CASE("a split keeps blocks whole, and refuses to cut one") {
  using namespace split_test;
  const std::string blocks = q8_blocks({1, 2, 3, 4, 5, 6, 7, 8});
  const matrix rows = counting({64, 1});
  const tenon::weight_file file{{"rows", rows}, {"columns", q8_view(blocks, {2, 128})}};
  quantized<tenon::stored_view> share;
  const auto keep = tenon::params::bind(file, share, {.split = {{"ffn"}, 1, 2}});
  CHECK(keep.copied == names{"columns"});
  CHECK(share.rows.bytes.data() == static_cast<const void*>(rows.data() + 32));
  CHECK(tenon::detail::chars_of(share.columns) == q8_blocks({2, 4, 6, 8}));
  CHECK(contains(
      message_of([&] { tenon::params::load(file, quantized<matrix>{}, {.split = {{"ffn"}, 1, 4}}); }),
      "splits a Q8_0 block"));
}

TEST_CASE("a split that cannot be is an error") {
  const entries all = stored_model(1);
  const auto refusal = [&](const tenon::split_options& split) {
    return message_of(
        [&] { tenon::params::load(file_of(all), model<>{}, {.sizes = heads, .split = split}); });
  };
  CHECK(contains(refusal({{"vocab"}, 0, 4}),
                 R"(embed: the size "vocab" is 10, which 4 ranks cannot share equally)"));
  CHECK(contains(refusal({{"head"}, 0, 2}), R"(.split names the size "head", which occurs in no shape)"));
  CHECK(
      contains(refusal({{"heads", "head_dim"}, 0, 2}), R"(one product twice, by "heads" and by "head_dim")"));
  CHECK(contains(refusal({{"vocab", "hidden"}, 0, 2}), R"(two axes, by "vocab" and by "hidden")"));
  CHECK(contains(refusal({{"layers"}, 0, 2}), "cannot cut the .count()"));
  CHECK(contains(refusal({{"heads"}, 2, 2}), "must be below .split.ranks"));
  CHECK(contains(refusal({{}, 0, 2}), "names no size"));
}
