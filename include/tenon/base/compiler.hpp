#pragma once

// All that tenon asks of a compiler beyond standard C++. Builtins, GNU attributes, pragmas and tests of the
// processor appear only here, so a port to another compiler changes only this file.

#include <tenon/base/plain_arithmetic.hpp>
#include <tenon/version.hpp>

#include <cstddef>
#include <cstdint>

// Without GNU extensions, or if the program defines `TENON_PLAIN_CPP`, all that follows is standard C++.
#if (defined(__GNUC__) || defined(__clang__)) && !defined(TENON_PLAIN_CPP)
#define TENON_GNU
#endif

#ifdef __NVCC__
#define TENON_NVCC
#endif

#if defined(TENON_GNU) && defined(__x86_64__)
#define TENON_X86_64
#elif defined(TENON_GNU) && defined(__aarch64__) && defined(__ARM_NEON) && !defined(__ARM_BIG_ENDIAN)
#define TENON_NEON
#endif

// Vector code is compiled for those two processors. The others take the plain code that it is tested against.
#if defined(TENON_X86_64) || defined(TENON_NEON)
#define TENON_VECTORS
#endif

#if defined(TENON_X86_64) && defined(__clang__)
#include <cpuid.h>
#endif

#ifndef TENON_GNU
#include <source_location>
#endif

// How the engines are compiled. `NAME.hpp` declares their entry points, and includes their definitions from
// `NAME.ipp` unless the program compiles those once.
#ifndef TENON_SEPARATE_COMPILATION

#define TENON_DECL inline

#elif __has_cpp_attribute(gnu::abi_tag)

/// Marks an entry point, in its declaration and its definition. The tag gives it a symbol of its own, so that
/// the linker never takes it for the header-only function of the same name.
#define TENON_DECL [[gnu::abi_tag("compiled")]]

#else

#define TENON_DECL

#endif

#ifdef TENON_GNU

/// Keeps a rarely taken path out of its caller, which then stays small enough to be inlined. Do not combine
/// it with `TENON_DECL`: GCC warns about that.
#define TENON_NOINLINE [[gnu::noinline]]

/// For a function that runs only on the way to an error: it is compiled small, and kept out of its callers.
#define TENON_COLD [[gnu::cold]]

#define TENON_ALWAYS_INLINE [[gnu::always_inline]]

/// The same, but only when optimizing. Otherwise inlining would add up the frames of a function that
/// recurses.
#ifdef __OPTIMIZE__
#define TENON_HOT_INLINE [[gnu::always_inline]]
#else
#define TENON_HOT_INLINE
#endif

/// Inlines all that the function calls.
#define TENON_FLATTEN [[gnu::flatten]]

/// For a pointer to memory that the function reaches in no other way.
#define TENON_RESTRICT __restrict

/// Unrolls the loop that follows.
#define TENON_UNROLL(times) TENON_PRAGMA(GCC unroll times)
#define TENON_PRAGMA(words) _Pragma(#words)

/// The enclosing function with its template arguments. `reflect/spelling.hpp` checks how they are written.
#define TENON_SIGNATURE __PRETTY_FUNCTION__

/// Picks lanes from two vectors. The indices are constants, and number the lanes of the first vector and then
/// those of the second. This and the next are macros because a function can take a 32-byte vector only if it
/// is compiled for AVX.
#define TENON_SHUFFLE(first, second, ...) __builtin_shufflevector(first, second, __VA_ARGS__)

/// `static_cast` on each lane, to the vector type that follows.
#define TENON_CONVERT(lanes, ...) __builtin_convertvector(lanes, __VA_ARGS__)

#else

#define TENON_NOINLINE
#define TENON_COLD
#define TENON_ALWAYS_INLINE
#define TENON_HOT_INLINE
#define TENON_FLATTEN
#define TENON_RESTRICT
#define TENON_UNROLL(times)
#define TENON_SIGNATURE std::source_location::current().function_name()

#endif

// On Windows, GCC aligns the stack to 16 bytes but assumes 32 when it puts an AVX value there, which crashes
// (https://gcc.gnu.org/bugzilla/show_bug.cgi?id=54412). So it gets the 16-byte code that NEON does.
#if defined(TENON_X86_64) && (defined(__clang__) || !(defined(_WIN32) || defined(__CYGWIN__)))
#define TENON_AVX2
#endif

// `TENON_FAST_VECTORS` compiles a function for the best vector instructions, whatever the program's flags. It
// may be called only where `has_fast_vectors()`.
#if defined(TENON_AVX2)
#define TENON_FAST_VECTORS [[gnu::target("avx2,f16c")]]
#elif defined(TENON_X86_64)
#define TENON_FAST_VECTORS [[gnu::target("sse4.1")]]
#else
#define TENON_FAST_VECTORS
#endif

/// For a function that converts float16 with F16C. It too may be called only where `has_fast_vectors()`.
#if defined(TENON_X86_64) && !defined(TENON_AVX2)
#define TENON_F16C [[gnu::target("f16c")]]
#else
#define TENON_F16C TENON_FAST_VECTORS
#endif

/// For a function that uses carry-less multiplication. It may be called only on x86-64, where `has_clmul()`.
#define TENON_CLMUL [[gnu::target("pclmul")]]

/// For a function that uses the CRC-32C instruction. It may be called only where `has_crc32c()`.
#if defined(TENON_X86_64)
#define TENON_CRC32C [[gnu::target("sse4.2,pclmul")]]
#elif defined(TENON_NEON) && defined(__ARM_FEATURE_CRC32)
#define TENON_CRC32C
#endif

namespace tenon::detail {

// nvcc cannot evaluate these builtins while it compiles.
#if defined(TENON_GNU) && !defined(TENON_NVCC)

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

// GCC drops a call to a function that only prefetches, unless it is inlined first.
TENON_ALWAYS_INLINE inline void prefetch_line(const void* place) { __builtin_prefetch(place); }
TENON_ALWAYS_INLINE inline void prefetch_to_write(const void* place) { __builtin_prefetch(place, 1); }
TENON_ALWAYS_INLINE inline void prefetch_to_level_2(const void* place) { __builtin_prefetch(place, 0, 2); }

#else

using plain::add_overflows;
using plain::multiply_overflows;
using plain::reversed_bytes;

inline void prefetch_line(const void* /*place*/) {}
inline void prefetch_to_write(const void* /*place*/) {}
inline void prefetch_to_level_2(const void* /*place*/) {}

#endif

#if defined(TENON_GNU) && defined(__SIZEOF_INT128__)
/// The two halves of the 128-bit product, combined by exclusive or.
constexpr std::uint64_t folded_product(std::uint64_t a, std::uint64_t b) {
  const auto product = __extension__ static_cast<unsigned __int128>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}
#else
using plain::folded_product;
#endif

static_assert(reversed_bytes(0x0102030405060708) == 0x0807060504030201);
static_assert([] {
  std::int8_t result = 0;
  return add_overflows(127, 1U, result) && multiply_overflows(-1, 129U, result) &&
         !add_overflows(-3, 1U, result) && !multiply_overflows(result, 64U, result) && result == -128;
}());

#ifdef TENON_VECTORS

template <class Lane, std::size_t Bytes>
struct vector_types {
  using aligned [[gnu::vector_size(Bytes)]] = Lane;
  /// May lie at any address, over objects of any type.
  using anywhere [[gnu::vector_size(Bytes), gnu::aligned(1), gnu::may_alias]] = Lane;

  static_assert(sizeof(aligned) == Bytes && sizeof(anywhere) == Bytes && alignof(anywhere) == 1,
                "tenon: this compiler ignores vector_size, so it would copy one element where a whole vector "
                "is meant; define TENON_PLAIN_CPP");
};

/// Operators work on each lane. A comparison gives -1 where it holds, and 0 elsewhere.
template <class Lane, std::size_t Bytes = 16>
using vector_of = typename vector_types<Lane, Bytes>::aligned;

/// Signed on every processor, unlike `char`.
using byte_vector = vector_of<std::int8_t>;

#endif

#if defined(TENON_X86_64)

inline bool has_f16c() {
#ifdef __clang__  // Its builtin knows F16C only from version 19.
  static const bool found = [] {
    unsigned eax = 0, ebx = 0, ecx = 0, edx = 0;
    return __get_cpuid(1, &eax, &ebx, &ecx, &edx) != 0 && (ecx & bit_F16C) != 0;
  }();
  return found;
#else
  return __builtin_cpu_supports("f16c");
#endif
}

/// A virtual machine may offer AVX2 and hide F16C.
inline bool has_fast_vectors() { return __builtin_cpu_supports("avx2") && has_f16c(); }
inline bool has_clmul() { return __builtin_cpu_supports("pclmul"); }
inline bool has_crc32c() { return __builtin_cpu_supports("sse4.2") && has_clmul(); }

#elif defined(TENON_NEON)
inline bool has_fast_vectors() { return true; }
inline bool has_crc32c() { return true; }
#else
inline bool has_fast_vectors() { return false; }
#endif

}  // namespace tenon::detail
