#pragma once

// The table of schemes. A new scheme is a row here, and a function in layouts.hpp unless one there fits.

#include <tenon/formats/quantized/layer.hpp>
#include <tenon/formats/quantized/layouts.hpp>

#include <array>
#include <string_view>

namespace tenon::detail::quantized {

/// Lists are separated by spaces. layer.hpp explains the patterns.
struct scheme {
  std::string_view name;
  std::string_view methods;  ///< Those that use it. "none" says that it is clear without a config.
  std::string_view codes;    ///< A pattern.
  std::string_view dtypes;   ///< Of the codes. If it is empty, they may have any.
  std::string_view marks;    ///< Patterns, of which the file has at least one.
  std::string_view parts;    ///< Patterns for the other entries that decoding depends on.
  void (*describe)(layer& in);
};

inline constexpr std::string_view float8_dtypes = "float8_e4m3 float8_e4m3fnuz float8_e5m2 float8_e5m2fnuz";
inline constexpr std::string_view any_scale = "*_scale *_scale_inv ~scale_weight ~scale";

/// The first row that fits both the entries and the config's method counts.
inline constexpr std::array<scheme, 14> schemes{{
    {"GPTQ", "gptq", "~qweight", "int32", "~qweight", "~scales ~qzeros ~g_idx", &describe_gptq},
    {"AWQ", "awq", "~qweight", "int32", "~qweight", "~scales ~qzeros ~g_idx", &describe_awq},
    {"pack-quantized", "none compressed-tensors", "~weight_packed", "int32", "*_packed",
     "*_scale *_shape *_zero_point *_g_idx", &describe_packed_integers},
    {"NVFP4", "none compressed-tensors", "~weight_packed", "uint8", "*_global_scale", "*_scale",
     &describe_nvfp4},
    {"MXFP4", "none compressed-tensors", "~weight_packed", "uint8", "*_scale", "", &describe_mxfp4},
    {"NVFP4", "none modelopt", "*", "uint8", "*_scale_2", "*_scale", &describe_nvfp4},
    {"MXFP4", "none mxfp4", "*_blocks", "uint8", "*_scales", "", &describe_blocks},
    {"MXFP4", "none mxfp4", "*.blocks", "uint8", "*.scales", "", &describe_blocks},
    {"scaled FP8", "none fp8 fbgemm_fp8 compressed-tensors modelopt", "*", float8_dtypes, any_scale,
     "*_zero_point *_g_idx", &describe_scaled},
    {"bitsandbytes, 8 bits", "none bitsandbytes", "~weight", "int8", "~SCB", "*_format",
     &describe_bitsandbytes_8},
    {"scaled int8", "none compressed-tensors", "*", "int8", "*_scale", "*_zero_point *_g_idx",
     &describe_scaled},
    {"bitsandbytes, 4 bits", "none bitsandbytes", "*", "", "*.absmax",
     "*.quant_map *.nested_absmax *.nested_quant_map *.quant_state.bitsandbytes__nf4 "
     "*.quant_state.bitsandbytes__fp4",
     &describe_bitsandbytes_4},
    {"MLX", "mlx", "~weight", "uint32", "~scales", "~biases", &describe_mlx},
    // Several schemes pack other things into bytes under these names, so the row only keeps codes from
    // floats.
    {"", "", "~weight", "uint8 int8 int32", "*_scale *_scale_inv *_scales ~scales", "", nullptr},
}};

/// Entries that go with the parts of any scheme.
inline constexpr std::string_view companions =
    "~input_scale ~input_zero_point ~input_global_scale ~scale_input ~output_scale ~activation_scale "
    "~comfy_quant "
    "*_shape *_input_scale *_activation_scale";

/// The last words in the names of other entries that only quantized kernels use.
inline constexpr std::string_view model_companions =
    "q_scale k_scale v_scale kv_scale k_zero_point v_zero_point scaled_fp8";

}  // namespace tenon::detail::quantized
