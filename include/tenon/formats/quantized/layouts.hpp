#pragma once

// Where each scheme keeps the terms of the decoder's formula. The plain weight is `[out, in]`.

#include <tenon/base/sizes.hpp>
#include <tenon/codecs/json/view.hpp>
#include <tenon/error.hpp>
#include <tenon/formats/quantized/layer.hpp>
#include <tenon/formats/quantized/scales.hpp>
#include <tenon/formats/quantized/settings.hpp>
#include <tenon/tensor.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tenon::detail::quantized {

using role = quantized_weight::role;

inline bool is_matrix_of_words(const weight_entry& entry) {
  return entry.shape.size() == 2 && (entry.dtype == dtype::int32 || entry.dtype == dtype::uint32);
}

inline std::size_t words_for(std::size_t count, std::size_t bits) {
  return divided_up(std::uint64_t{count} * bits, 32);
}

/// The bits of `count` numbers that take `words`. Only a few numbers can fit several widths, and then the
/// config decides. It is 0 if none fits.
inline std::size_t bits_for(std::size_t count, std::size_t words, const settings& stated) {
  constexpr std::size_t widest = 8;
  for (const layer_settings& kind : stated.kinds) {
    if (kind.bits != 0 && kind.bits <= widest && words_for(count, kind.bits) == words) return kind.bits;
  }
  std::size_t found = 0;
  for (std::size_t bits = 1; bits <= widest; ++bits) {
    if (words_for(count, bits) != words) continue;
    if (found != 0) return 0;
    found = bits;
  }
  return found;
}

/// What GPTQ and AWQ share: the weight is stored as `[in, out]`, with scales and packed zeros for groups of
/// rows.
inline void take_transposed(layer& in, std::size_t inputs, std::size_t bits, packing zeros_order) {
  const weight_entry& scales = in.need("~scales");
  const weight_entry& zeros = in.need("~qzeros");
  const std::size_t groups = scales.shape[0];
  in.weight.shape = {inputs, scales.shape[1]};
  in.require(is_matrix_of_words(zeros) && zeros.shape == extents{groups, words_for(scales.shape[1], bits)},
             zeros);
  const weight_entry* const index = in.find("~g_idx");
  if (index != nullptr) take_groups(in, *index, 0, groups);
  const std::size_t size = index != nullptr ? 1 : group_size(inputs, groups, in.stated);
  in.require(size != 0 && is_float(scales.dtype), scales);
  in.take(role::scales, scales, scales.shape, {size, std::size_t{1}});
  quantized_part& packed = in.take_packed(role::zeros, zeros, zeros.shape, dtype::uint8, bits, zeros_order);
  packed.increment = in.stated.zeros_are_one_less ? 1 : 0;
  share_as_scales(in, packed);
  in.finish(true);
}

inline void describe_gptq(layer& in) {
  const weight_entry& codes = in.codes();
  const weight_entry& scales = in.need("~scales");
  const weight_entry& zeros = in.need("~qzeros");
  const weight_entry* const index = in.stated.is_reordered ? &in.need("~g_idx") : in.find("~g_idx");
  in.require(is_matrix_of_words(codes), codes);
  in.require(scales.shape.size() == 2 && scales.shape[1] == codes.shape[1], scales);
  const std::size_t bits =
      is_matrix_of_words(zeros) ? bits_for(codes.shape[1], zeros.shape[1], in.stated) : 0;
  in.require(bits == 2 || bits == 3 || bits == 4 || bits == 8, zeros);
  const std::size_t inputs =
      index != nullptr ? element_count(index->shape) : checked_product(extents{codes.shape[0]}, 32) / bits;
  in.require(words_for(inputs, bits) == codes.shape[0], index != nullptr ? *index : codes);
  in.take_packed(role::codes, codes, codes.shape, dtype::uint8, bits, packing::down_columns);
  take_transposed(in, inputs, bits, packing::low_first);
}

inline void describe_awq(layer& in) {
  const weight_entry& codes = in.codes();
  const weight_entry& scales = in.need("~scales");
  in.require(is_matrix_of_words(codes), codes);
  in.require(scales.shape.size() == 2 && scales.shape[1] % 8 == 0 && scales.shape[1] / 8 == codes.shape[1],
             scales);
  in.take_packed(role::codes, codes, codes.shape, dtype::uint8, 4, packing::evens_first);
  take_transposed(in, codes.shape[0], 4, packing::evens_first);
}

/// Takes compressed-tensors' scales, and the index that may choose among them.
inline const weight_entry& take_indexed_scales(layer& in, const weight_entry& scales) {
  const weight_entry* const index = in.find("*_g_idx");
  if (index == nullptr) {
    take_scales(in, scales);
    return scales;
  }
  in.require(in.weight.shape.size() == 2 && scales.shape.size() == 2 &&
                 scales.shape[0] == in.weight.shape[0] && is_float(scales.dtype),
             scales);
  take_groups(in, *index, 1, scales.shape[1]);
  in.take(role::scales, scales, scales.shape);
  return scales;
}

inline void describe_packed_integers(layer& in) {
  const weight_entry& codes = in.codes();
  const weight_entry& sizes = in.need("*_shape");
  in.require(is_matrix_of_words(codes), codes);
  const std::vector<std::int64_t> shape = in.integers(sizes);
  in.require(shape.size() == 2 && std::cmp_equal(shape[0], codes.shape[0]) && shape[1] >= 0 &&
                 std::cmp_less_equal(shape[1] / 32, codes.shape[1]),
             sizes);
  in.weight.shape = {codes.shape[0], narrowed_size(static_cast<std::uint64_t>(shape[1]))};
  const std::size_t bits = bits_for(in.weight.shape[1], codes.shape[1], in.stated);
  in.require(bits != 0, sizes);
  in.take_packed(role::codes, codes, codes.shape, dtype::uint8, bits);
  const weight_entry& scales = take_indexed_scales(in, in.need("*_scale"));
  const unsigned middle = 1U << (bits - 1);
  in.weight.zero = static_cast<float>(middle);
  const weight_entry* const zeros = in.find("*_zero_point");
  if (zeros != nullptr && zeros->dtype == dtype::int8) {  // Early releases left them unpacked, and signed.
    quantized_part& part = take_like_scales(in, role::zeros, *zeros, scales);
    part.type = dtype::uint8;
    part.increment = middle;
  } else if (zeros != nullptr) {
    const extents counts = counts_of(in, scales, 2);
    in.require(is_matrix_of_words(*zeros) && zeros->shape == extents{words_for(counts[0], bits), counts[1]},
               *zeros);
    share_as_scales(
        in, in.take_packed(role::zeros, *zeros, zeros->shape, dtype::uint8, bits, packing::down_columns));
  }
  in.finish();
}

inline void describe_scaled(layer& in) {
  const weight_entry& codes = in.codes();
  in.require(!codes.shape.empty(), codes);
  in.weight.shape = codes.shape;
  in.take(role::codes, codes, codes.shape);
  const weight_entry* scales = nullptr;
  for (const std::string_view pattern : {"~scale", "~scale_weight", "*_scale", "*_scale_inv"}) {
    if (const weight_entry* const entry = in.find(pattern)) scales = entry;
  }
  take_indexed_scales(in, scales != nullptr ? *scales : in.need("*_scale"));
  if (const weight_entry* const zeros = in.find("*_zero_point"))
    take_like_scales(in, role::zeros, *zeros, *scales);
  in.finish();
}

/// Takes codes of `type` that fill rows of the shape `counts`.
inline void take_small_floats(layer& in, const extents& counts, dtype type = dtype::float4_e2m1) {
  const weight_entry& codes = in.codes();
  in.require(counts.size() >= 2, codes);
  in.weight.shape =
      with_last(counts, checked_product(extents{last_of(counts)}, bits_of(codes.dtype) / bits_of(type)));
  in.take_packed(role::codes, codes, counts, type, bits_of(type));
}

inline void describe_mxfp4(layer& in) {
  take_small_floats(in, in.codes().shape);
  take_scales(in, in.need("*_scale"), 32);
  in.finish();
}

inline void describe_nvfp4(layer& in) {
  if (in.find("~comfy_quant") != nullptr || in.file().metadata().contains("_quantization_metadata"))
    throw error(errc::unsupported, "tenon cannot decode ComfyUI's NVFP4, whose scales are in another order");
  take_small_floats(in, in.codes().shape);
  take_scales(in, in.need("*_scale"), 16, dtype::float8_e4m3);
  in.weight.scale_scales_divide = in.find("*_global_scale") != nullptr;
  take_global_scale(in, in.need(in.weight.scale_scales_divide ? "*_global_scale" : "*_scale_2"));
  in.finish();
}

/// gpt-oss has an axis for its groups. In transformers' form of it, the plain weight is `[experts, in, out]`.
inline void describe_blocks(layer& in) {
  std::vector<std::size_t> counts = in.codes().shape;
  in.require(counts.size() >= 3 && counts.back() == 16, in.codes());
  counts.pop_back();
  counts.back() *= 16;
  take_small_floats(in, counts);
  const bool transposed = in.codes().name.ends_with("_blocks");
  take_scales(in, in.need(transposed ? "*_scales" : "*.scales"), 32);
  in.finish(transposed);
}

inline void describe_bitsandbytes_4(layer& in) {
  const weight_entry* const nf4 = in.find("*.quant_state.bitsandbytes__nf4");
  const weight_entry& state_entry = nf4 != nullptr ? *nf4 : in.need("*.quant_state.bitsandbytes__fp4");
  in.require(state_entry.dtype == dtype::uint8, state_entry);
  const any_tensor text = in.contents(state_entry, dtype::uint8);
  const json_object state(json_view::of({static_cast<const char*>(text.data()), text.size()}, {}));
  extents shape;
  for (const json_view& extent : state.list("shape")) shape.push_back(config_object::count_in(extent));
  const std::size_t count = element_count(shape);
  const std::size_t size = config_object::count_in(state.find("blocksize"));
  in.require(size != 0 && padded_byte_count(in.codes().shape, in.codes().dtype) == divided_up(count, 2),
             state_entry);

  in.weight.shape = {count};
  in.take_packed(role::codes, in.codes(), {count}, dtype::uint8, 4, packing::high_first);
  in.take_list(role::levels, in.need("*.quant_map"), 16);
  const weight_entry& scales = in.need("*.absmax");
  const weight_entry* const outer = in.find("*.nested_absmax");
  const std::size_t blocks = divided_up(count, size);
  in.require(scales.shape == extents{blocks} &&
                 (outer != nullptr ? scales.dtype == dtype::uint8 : is_float(scales.dtype)),
             scales);
  in.take(role::scales, scales, {blocks}, {size});
  if (outer != nullptr) {
    const std::size_t nested = config_object::count_in(state.find("nested_blocksize"));
    in.require(nested != 0 && outer->shape == extents{divided_up(blocks, nested)}, *outer);
    in.take_list(role::scale_levels, in.need("*.nested_quant_map"), 256);
    in.take(role::scale_scales, *outer, outer->shape, {nested >= blocks ? whole_axis : size * nested});
    in.weight.scale_offset = static_cast<float>(state.number("nested_offset"));
  }
  in.finish_as(shape);
}

inline void describe_bitsandbytes_8(layer& in) {
  const weight_entry& codes = in.codes();
  const weight_entry& scales = in.need("~SCB");
  if (const weight_entry* const format = in.find("*_format");
      format != nullptr && in.integers(*format) != std::vector<std::int64_t>{0})
    throw error(errc::unsupported,
                "tenon cannot decode bitsandbytes' weights with a weight_format other than 0");
  in.require(codes.shape.size() == 2 && scales.shape == extents{codes.shape[0]} && is_float(scales.dtype),
             scales);
  in.weight.shape = codes.shape;
  in.take(role::codes, codes, codes.shape);
  in.take(role::scales, scales, counts_of(in, scales, 2), {std::size_t{1}, whole_axis});
  in.weight.scale_divisor = 127;
  in.finish();
}

/// Shapes cannot tell MLX's bits from its group size, so both come from the config.
inline void describe_mlx(layer& in) {
  const weight_entry& codes = in.codes();
  const weight_entry& scales = in.need("~scales");
  const std::string stem = part_name(in.name(), "~");
  const auto own = in.stated.layers.find(stem.substr(0, stem.size() - 1));
  const layer_settings& usual = in.stated.kinds[0];
  const layer_settings& kind = own == in.stated.layers.end() ? usual : in.stated.kinds[own->second];
  const std::size_t size = kind.group_size != 0 ? kind.group_size : usual.group_size;
  const std::string& mode = kind.mode.empty() ? usual.mode : kind.mode;
  in.require(codes.shape.size() >= 2 && size != 0, codes);
  if (scales.dtype == dtype::uint8) {
    in.require(!mode.empty() && mode != "affine", scales);
    take_small_floats(in, codes.shape, mode == "mxfp8" ? dtype::float8_e4m3 : dtype::float4_e2m1);
    take_scales(in, scales, size, mode == "nvfp4" ? dtype::float8_e4m3 : dtype::float8_e8m0);
    return in.finish();
  }
  const std::size_t bits = kind.bits != 0 ? kind.bits : usual.bits;
  const std::size_t row_bits = checked_product(extents{last_of(codes.shape)}, 32);
  in.require(bits != 0 && bits <= 8 && row_bits % bits == 0 && row_bits / bits % size == 0, codes);
  in.weight.shape = with_last(codes.shape, row_bits / bits);
  in.take_packed(role::codes, codes, codes.shape, dtype::uint8, bits);
  take_scales(in, scales, size);
  take_like_scales(in, role::offsets, in.need("~biases"), scales);
  in.finish();
}

}  // namespace tenon::detail::quantized
