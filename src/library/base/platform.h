// What C11 has no portable spelling for: compiler extensions, and the few services of the system.
#pragma once

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifndef __GNUC__
#include <intrin.h>
#endif

#if defined(__x86_64__) || defined(_M_X64)
#define OVL_X86_64 1
#elif defined(__aarch64__) || defined(_M_ARM64)
#define OVL_ARM64 1
#endif

#define OVL_CACHE_LINE 64

// States an invariant. With NDEBUG the condition is compiled but not evaluated, so it cannot go stale.
#ifdef NDEBUG
#define OVL_ASSERT(condition) ((void)(false && (condition)))
#else
#define OVL_ASSERT(condition) assert(condition)
#endif

// OVL_SPECIALISED  a static function that is compiled anew for each caller, with its constants folded in
// OVL_NOINLINE     keeps a rare path out of a hot loop
// OVL_COLD         a function that only errors reach
// OVL_PRINTF       checks a format, given its position and that of the first value
// OVL_TARGET_AVX2  a function that may be called only if ovl_cpu_has_avx2
#ifdef __GNUC__
#define OVL_SPECIALISED __attribute__((always_inline)) static inline
#define OVL_NOINLINE __attribute__((noinline))
#define OVL_COLD __attribute__((cold))
#define OVL_PRINTF(text, first) __attribute__((format(printf, text, first)))
#define OVL_TARGET_AVX2 __attribute__((target("avx2,fma,popcnt")))
#define OVL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define OVL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define OVL_SPECIALISED static __forceinline
#define OVL_NOINLINE __declspec(noinline)
#define OVL_COLD
#define OVL_PRINTF(text, first)
#define OVL_TARGET_AVX2
#define OVL_LIKELY(condition) (condition)
#define OVL_UNLIKELY(condition) (condition)
#endif

// Calls `function` with a variable's address when that goes out of scope. Other compilers have nothing like
// it, so there the library stays in the caller's floating-point mode.
#ifdef __GNUC__
#define OVL_ON_EXIT(function) __attribute__((cleanup(function), unused))
#else
#define OVL_ON_EXIT(function)
#endif

// Asks for a cache line that will be needed soon. The address need not be valid.
static inline void ovl_prefetch(const void *address)
{
#ifdef __GNUC__
    __builtin_prefetch(address);
    __asm__ volatile(""); // or GCC drops calls to a function that only prefetches, as having no effect
#else
    (void)address;
#endif
}

// The same for one of many scattered lines, which it brings only as near as the second cache. That has room
// for far more misses at once, where the first would drop most of a long run of requests.
static inline void ovl_prefetch_scattered(const void *address)
{
#ifdef __GNUC__
    __builtin_prefetch(address, 0, 2);
    __asm__ volatile("");
#else
    (void)address;
#endif
}

// One turn of a loop that waits for another thread.
static inline void ovl_spin_pause(void)
{
#if !defined(__GNUC__) && defined(OVL_X86_64)
    _mm_pause();
#elif defined(OVL_X86_64)
    __builtin_ia32_pause();
#endif
}

// For a stream that the processor follows too timidly by itself. It may point past the end of the array.
static inline void ovl_prefetch_ahead(const void *address, size_t distance)
{
    ovl_prefetch((const void *)((uintptr_t)address + distance)); // NOLINT(performance-no-int-to-ptr)
}

static inline void ovl_prefetch_bytes(const void *first, size_t size)
{
    for (size_t offset = 0; offset < size; offset += OVL_CACHE_LINE)
        ovl_prefetch((const char *)first + offset);
}

static inline void ovl_prefetch_scattered_bytes(const void *first, size_t size)
{
    for (size_t offset = 0; offset < size; offset += OVL_CACHE_LINE)
        ovl_prefetch_scattered((const char *)first + offset);
}

// The index of the lowest set bit. `bits` is not 0.
static inline unsigned ovl_trailing_zeros(uint64_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_ctzll(bits);
#else
    unsigned long index;
    _BitScanForward64(&index, bits);
    return index;
#endif
}

// The zeros above the highest set bit, out of 64. `bits` is not 0.
static inline unsigned ovl_leading_zeros(uint64_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_clzll(bits);
#else
    unsigned long index;
    _BitScanReverse64(&index, bits);
    return 63 - index;
#endif
}

// The bits needed to write `value`.
static inline unsigned ovl_bit_width(uint64_t value)
{
    return value ? 64 - ovl_leading_zeros(value) : 0;
}

// One instruction inside an OVL_TARGET_AVX2 function; elsewhere on x86 it is a call.
static inline unsigned ovl_popcount(uint64_t bits)
{
#ifdef __GNUC__
    return (unsigned)__builtin_popcountll(bits);
#else
    return (unsigned)__popcnt64(bits);
#endif
}

static inline bool ovl_is_little_endian(void)
{
    const uint16_t one = 1;
    unsigned char first;
    memcpy(&first, &one, 1);
    return first;
}

// Whether this processor runs OVL_TARGET_AVX2 functions.
bool ovl_cpu_has_avx2(void);

// How a thread rounds, and whether it flushes subnormal numbers. The default is 0. These are bits of the
// control register itself where it is known: <fenv.h> is slow on x86, has no flush-to-zero, and mingw's loses
// the mode.
typedef uint32_t ovl_float_mode;

#if defined(__GNUC__) && defined(OVL_X86_64)
#define OVL_FLOAT_MODE_BITS 0xE040U // flush-to-zero, rounding, denormals-are-zero
static inline ovl_float_mode ovl_get_float_mode(void)
{
    return __builtin_ia32_stmxcsr() & OVL_FLOAT_MODE_BITS;
}
#elif defined(__GNUC__) && defined(OVL_ARM64)
#define OVL_FLOAT_MODE_BITS 0x3C00003U // default NaN, flush-to-zero, rounding, and their alternative forms
static inline ovl_float_mode ovl_get_float_mode(void)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    return control & OVL_FLOAT_MODE_BITS;
}
#else
ovl_float_mode ovl_get_float_mode(void);
#endif

// Leaves the traps, and the exceptions that have been raised, as they are.
OVL_COLD void ovl_set_float_mode(ovl_float_mode mode);

// Puts a thread of the library's own in the default mode, with no traps.
void ovl_reset_float_environment(void);

// `size` is a multiple of `alignment`. Null if memory ran out.
void *ovl_aligned_allocate(size_t size, size_t alignment);
void ovl_aligned_free(void *block);

// A monotonic clock.
double ovl_seconds(void);

// Leaves this thread's core free for as short a time as the system allows.
void ovl_nap(void);
