#include "broadphase/kernel.h"

bool ovl_choose_kernel(ovl_simd simd, ovl_kernel *kernel)
{
    switch (simd) {
    case OVL_SIMD_AUTO:
        return ovl_avx2_kernel(kernel) || ovl_neon_kernel(kernel) || ovl_scalar_kernel(kernel);
    case OVL_SIMD_SCALAR:
        return ovl_scalar_kernel(kernel);
    case OVL_SIMD_AVX2:
        return ovl_avx2_kernel(kernel);
    case OVL_SIMD_NEON:
        return ovl_neon_kernel(kernel);
    }
    return false;
}

bool ovl_simd_available(ovl_simd simd)
{
    ovl_kernel kernel;
    return ovl_choose_kernel(simd, &kernel);
}

const char *ovl_simd_name(ovl_simd simd)
{
    static const char names[][8] = {"auto", "scalar", "avx2", "neon"};
    return (size_t)simd < sizeof names / sizeof *names ? names[simd] : NULL;
}
