// The floating-point modes that a host may be in.
#pragma once

#include "base/platform.h"

#include <fenv.h>
#include <float.h>

// Flushing subnormal numbers as -ffast-math does, and then the three other ways to round.
#if defined(OVL_X86_64)
static const ovl_float_mode other_modes[] = {0x8040, 0x2000, 0x4000, 0x6000};
#elif defined(OVL_ARM64)
static const ovl_float_mode other_modes[] = {0x1000000, 0x400000, 0x800000, 0xC00000};
#else
static const ovl_float_mode other_modes[] = {FE_DOWNWARD ^ FE_TONEAREST, FE_UPWARD ^ FE_TONEAREST};
#endif

// It asks the arithmetic itself, and not the control register.
static inline bool computes_by_default(void)
{
    volatile double tiny = 0x1p-80, least = DBL_MIN;
    return 1 + tiny == 1 && 1 - tiny == 1 && least / 2 > 0;
}
