// Floating-point traps, as the debug builds of many games set them.
#pragma once

#include <fenv.h>
#include <stdbool.h>

// While they are on, an invalid operation, a division by zero or an overflow raises SIGFPE. Returns false if
// this C library or processor has none.
static inline bool set_traps(bool on)
{
#ifdef __GLIBC__
    const int trapped = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
    feclearexcept(trapped);
    return (on ? feenableexcept(trapped) : fedisableexcept(trapped)) != -1;
#else
    (void)on;
    return false;
#endif
}
