#define _DEFAULT_SOURCE 1 // NOLINT(bugprone-reserved-identifier): for madvise

#include "base/platform.h"

#include <fenv.h>
#include <stdlib.h>

#ifdef OVL_X86_64
#include <xmmintrin.h>
#endif

#ifdef _WIN32
#include <malloc.h>
#include <windows.h>
#else
#include <sys/mman.h>
#include <time.h>
#endif

bool ovl_cpu_has_avx2(void)
{
#if !defined(OVL_X86_64)
    return false;
#elif defined(__GNUC__)
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("popcnt");
#else
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#endif
}

// The control register itself where it is known: <fenv.h> is slow on x86, and mingw's loses the mode.
uint64_t ovl_float_mode(void)
{
#if defined(OVL_X86_64)
    return _mm_getcsr();
#elif defined(OVL_ARM64) && defined(__GNUC__)
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
#else
    return (uint64_t)fegetround();
#endif
}

void ovl_set_float_mode(uint64_t mode)
{
#if defined(OVL_X86_64)
    _mm_setcsr((unsigned)mode | _MM_MASK_MASK);
#elif defined(OVL_ARM64) && defined(__GNUC__)
    const uint64_t trap_bits = 0x9F00;
    __asm__ volatile("msr fpcr, %0" : : "r"(mode & ~trap_bits));
#else
    fenv_t before;
    feholdexcept(&before);
    fesetround((int)mode);
#endif
}

#ifdef _WIN32

void *ovl_aligned_allocate(size_t size, size_t alignment)
{
    return _aligned_malloc(size, alignment);
}

void ovl_aligned_free(void *block)
{
    _aligned_free(block);
}

double ovl_seconds(void)
{
    LARGE_INTEGER now, frequency;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&frequency);
    return (double)now.QuadPart / (double)frequency.QuadPart;
}

void ovl_nap(void)
{
    Sleep(1);
}

#else

void *ovl_aligned_allocate(size_t size, size_t alignment)
{
    char *block = aligned_alloc(alignment, size);
#ifdef MADV_HUGEPAGE
    // Arrays this large are read at random, and in small pages most reads would also miss the TLB.
    const size_t huge_page = (size_t)2 << 20, skipped = -(uintptr_t)block % huge_page;
    if (block && size >= 8 * huge_page)
        (void)madvise(block + skipped, (size - skipped) / huge_page * huge_page, MADV_HUGEPAGE);
#endif
    return block;
}

void ovl_aligned_free(void *block)
{
    free(block);
}

double ovl_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void ovl_nap(void)
{
    nanosleep(&(struct timespec){.tv_nsec = 1000}, NULL);
}

#endif
