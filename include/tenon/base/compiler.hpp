#pragma once

// All that tenon asks of a compiler beyond standard C++. No other header spells a builtin, a GNU attribute, a
// pragma or a test of the processor, so a port to another compiler starts and ends here.

#include <tenon/version.hpp>

#include <cstddef>
#include <cstdint>

// How the engines are compiled. `NAME.hpp` declares their entry points, and includes their definitions from
// `NAME.ipp` unless the program compiles those once.
#ifdef TENON_SEPARATE_COMPILATION

/// Marks an entry point, in its declaration and its definition. The tag gives it a symbol of its own, so that
/// the linker never takes it for the header-only function of the same name.
#define TENON_DECL [[gnu::abi_tag("compiled")]]
#define TENON_DEFINE_ON_USE(name, ...) TENON_DECL __VA_ARGS__
#define TENON_LAZY_DECL TENON_DECL
#define TENON_LAZY TENON_DECL

#else

#define TENON_DECL inline

/// Defines an entry point whose templates are costly. An inline function instantiates them even if nothing
/// calls it. A friend of a class template does not, and is still an ordinary function.
/// GCC 12 rejects local variables in such a friend, so a longer body goes in a function template.
#define TENON_DEFINE_ON_USE(name, ...) \
  template <class>                     \
  struct name##_definition {           \
    friend __VA_ARGS__                 \
  };                                   \
  static_assert(sizeof(name##_definition<void>) != 0);

/// The same for an entry point that is not public, and so may be a template. The first marks its declaration,
/// and the second its definition. It stays uncompiled only while all its callers are templates too.
#define TENON_LAZY_DECL template <class = void>
#define TENON_LAZY template <class>

#endif

/// For a function with many callers, whose copies would take longer to compile than they save.
/// GCC warns of it on an inline function that is also declared elsewhere, so not with `TENON_DECL`.
#define TENON_NOINLINE [[gnu::noinline]]

/// For a function that runs only on the way to an error: it is compiled small, and kept out of its callers.
#define TENON_COLD [[gnu::cold]]

#define TENON_ALWAYS_INLINE [[gnu::always_inline]]

/// Inlines all that the function calls.
#define TENON_FLATTEN [[gnu::flatten]]

/// For a pointer to memory that the function reaches in no other way.
#define TENON_RESTRICT __restrict

/// Unrolls the loop that follows.
#define TENON_UNROLL(times) TENON_PRAGMA(GCC unroll times)
#define TENON_PRAGMA(words) _Pragma(#words)

/// The enclosing function with its template arguments. `reflect/spelling.hpp` checks how they are written.
#define TENON_SIGNATURE __PRETTY_FUNCTION__

/// `std::addressof`, without an instantiation for each type.
#define TENON_ADDRESS_OF(object) __builtin_addressof(object)

/// Lanes of two vectors, by constant indices that count through both. This and the next are macros because a
/// function can take a 32-byte vector only if it is compiled for AVX.
#define TENON_SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)

/// `static_cast` on each lane, to the vector type that follows.
#define TENON_CONVERT(lanes, ...) __builtin_convertvector(lanes, __VA_ARGS__)

// For base/avx2.hpp, in a function with `TENON_FAST_VECTORS`. Each template has both dialects of assembly.
#define TENON_AVX2_UNARY(name, result, a) __asm__(name " {%1, %0|%0, %1}" : "=x"(result) : "x"(a))
#define TENON_AVX2_BINARY(name, result, a, b) \
  __asm__(name " {%2, %1, %0|%0, %1, %2}" : "=x"(result) : "x"(a), "x"(b))
#define TENON_AVX2_ALL_ZERO(bits, lanes) (__builtin_ia32_ptestz##bits(lanes, lanes) != 0)

#ifdef __SSE2__
#define TENON_SSE2
#endif

#ifdef __x86_64__
#define TENON_X86_64
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define TENON_NEON
#endif

// On Windows, GCC aligns the stack to 16 bytes but assumes 32 when it puts an AVX value there, which crashes
// (https://gcc.gnu.org/bugzilla/show_bug.cgi?id=54412). So it gets the 16-byte code that NEON does.
#if defined(TENON_X86_64) && (defined(__clang__) || !(defined(_WIN32) || defined(__CYGWIN__)))
#define TENON_AVX2
#endif

// `TENON_FAST_VECTORS` compiles a function for the best vector instructions, whatever the program's flags. It
// may be called only where `has_fast_vectors()`.
#if defined(TENON_AVX2)
#define TENON_FAST_VECTORS [[gnu::target("avx2")]]
#elif defined(TENON_X86_64)
#define TENON_FAST_VECTORS [[gnu::target("sse4.1")]]
#else
#define TENON_FAST_VECTORS
#endif

/// The same for carry-less multiplication and `has_clmul()`, on x86-64 alone.
#define TENON_CLMUL [[gnu::target("pclmul")]]

namespace tenon::detail {

/// Whether the exact sum does not fit `result`. The three types may differ.
template <class A, class B, class Result>
constexpr bool add_overflows(A a, B b, Result& result) {
  return __builtin_add_overflow(a, b, &result);
}

template <class A, class B, class Result>
constexpr bool multiply_overflows(A a, B b, Result& result) {
  return __builtin_mul_overflow(a, b, &result);
}

constexpr std::uint64_t reversed_bytes(std::uint64_t word) { return __builtin_bswap64(word); }

static_assert(reversed_bytes(0x0102030405060708) == 0x0807060504030201);
static_assert([] {
  std::int8_t result = 0;
  return add_overflows(127, 1U, result) && multiply_overflows(-1, 129U, result) &&
         !add_overflows(-3, 1U, result) && !multiply_overflows(result, 64U, result) && result == -128;
}());

// GCC drops a call to a function that only prefetches, unless it is inlined first.
TENON_ALWAYS_INLINE inline void prefetch_line(const void* place) { __builtin_prefetch(place); }
TENON_ALWAYS_INLINE inline void prefetch_to_write(const void* place) { __builtin_prefetch(place, 1); }
TENON_ALWAYS_INLINE inline void prefetch_to_level_2(const void* place) { __builtin_prefetch(place, 0, 2); }

template <class Lane, std::size_t Bytes>
struct vector_types {
  using aligned [[gnu::vector_size(Bytes)]] = Lane;
  /// May lie at any address, over objects of any type.
  using anywhere [[gnu::vector_size(Bytes), gnu::aligned(1), gnu::may_alias]] = Lane;

  static_assert(sizeof(aligned) == Bytes && sizeof(anywhere) == Bytes && alignof(anywhere) == 1,
                "tenon: this compiler ignores vector_size, so it would copy one element where a whole vector "
                "is meant; use GCC or Clang");
};

/// Operators work on each lane. A comparison gives -1 where it holds, and 0 elsewhere.
template <class Lane, std::size_t Bytes = 16>
using vector_of = typename vector_types<Lane, Bytes>::aligned;

/// Signed on every processor, unlike `char`.
using byte_vector = vector_of<std::int8_t>;

// The instructions below have no operator, and their intrinsics' headers are slow to compile.
//
// `picked_bytes` gives `from[picks[i]]` in each lane, or 0 for a negative pick. No pick may exceed 15.
// `widened_halves` gives the first float16 values of `halves` as floats. It makes a signalling NaN quiet.
#if defined(TENON_X86_64)

/// Every processor with AVX2 has F16C too, which Clang 14 cannot ask for.
inline bool has_fast_vectors() { return __builtin_cpu_supports("avx2"); }
inline bool has_clmul() { return __builtin_cpu_supports("pclmul"); }

TENON_FAST_VECTORS inline byte_vector picked_bytes(byte_vector from, byte_vector picks) {
  using chars = vector_of<char>;
  return reinterpret_cast<byte_vector>(
      __builtin_ia32_pshufb128(reinterpret_cast<chars>(from), reinterpret_cast<chars>(picks)));
}

template <class Floats>
TENON_FAST_VECTORS Floats widened_halves(vector_of<std::int16_t> halves) {
  Floats wide;
  TENON_AVX2_UNARY("vcvtph2ps", wide, halves);
  return wide;
}

#elif defined(TENON_NEON)

inline bool has_fast_vectors() { return true; }

inline byte_vector picked_bytes(byte_vector from, byte_vector picks) {
  byte_vector picked;
  __asm__("tbl %0.16b, {%1.16b}, %2.16b" : "=w"(picked) : "w"(from), "w"(picks));
  return picked;
}

template <class Floats>
Floats widened_halves(vector_of<std::int16_t> halves) {
  static_assert(sizeof(Floats) == 16);
  Floats wide;
  __asm__("fcvtl %0.4s, %1.4h" : "=w"(wide) : "w"(halves));
  return wide;
}

#else

inline bool has_fast_vectors() { return false; }

inline byte_vector picked_bytes(byte_vector from, byte_vector picks) {
  byte_vector picked{};
  for (int i = 0; i < 16; ++i) picked[i] = picks[i] < 0 ? std::int8_t{0} : from[picks[i]];
  return picked;
}

#endif

}  // namespace tenon::detail
