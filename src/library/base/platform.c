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
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
           __builtin_cpu_supports("popcnt");
#else
    return IsProcessorFeaturePresent(PF_AVX2_INSTRUCTIONS_AVAILABLE);
#endif
}

// The "memory" keeps arithmetic on its own side of a change, even if the linker inlines these.
#if defined(__GNUC__) && defined(OVL_X86_64)

void ovl_set_float_mode(ovl_float_mode mode)
{
    unsigned control = (_mm_getcsr() & ~OVL_FLOAT_MODE_BITS) | mode;
    __asm__ volatile("ldmxcsr %0" : : "m"(control) : "memory");
}

void ovl_reset_float_environment(void)
{
    _mm_setcsr(_MM_MASK_MASK);
}

#elif defined(__GNUC__) && defined(OVL_ARM64)

void ovl_set_float_mode(ovl_float_mode mode)
{
    uint64_t control;
    __asm__ volatile("mrs %0, fpcr" : "=r"(control));
    __asm__ volatile("msr fpcr, %0" : : "r"((control & ~(uint64_t)OVL_FLOAT_MODE_BITS) | mode) : "memory");
}

void ovl_reset_float_environment(void)
{
    __asm__ volatile("msr fpcr, xzr" : : : "memory");
}

#else

ovl_float_mode ovl_get_float_mode(void)
{
#ifdef __GNUC__
    return (ovl_float_mode)(fegetround() ^ FE_TONEAREST);
#else
    return 0; // without OVL_ON_EXIT, a change could not be undone
#endif
}

void ovl_set_float_mode(ovl_float_mode mode)
{
    fesetround((int)mode ^ FE_TONEAREST);
}

void ovl_reset_float_environment(void)
{
    fesetenv(FE_DFL_ENV);
}

#endif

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
