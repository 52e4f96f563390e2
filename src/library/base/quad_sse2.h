// What compilers do not find by themselves on x86. Include base/quad.h.
#pragma once

#include <emmintrin.h>

static inline ovl_quad ovl_quad_min(ovl_quad a, ovl_quad b)
{
    return _mm_min_ps(a, b);
}

static inline ovl_quad ovl_quad_max(ovl_quad a, ovl_quad b)
{
    return _mm_max_ps(a, b);
}

static inline ovl_quad ovl_quad_sqrt(ovl_quad quad)
{
    return _mm_sqrt_ps(quad);
}

static inline ovl_int_quad ovl_truncate(ovl_quad quad)
{
    return (ovl_int_quad)_mm_cvttps_epi32(quad);
}

static inline uint32_t ovl_mask_bits(ovl_int_quad mask)
{
    return (uint32_t)_mm_movemask_ps((ovl_quad)mask);
}

static inline ovl_quad ovl_narrow(double x, double y, double z)
{
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_setr_pd(x, y)), _mm_cvtpd_ps(_mm_set_sd(z)));
}

static inline ovl_quad ovl_widen(const uint8_t bytes[4])
{
    int32_t packed;
    memcpy(&packed, bytes, sizeof packed);
    __m128i zero = _mm_setzero_si128();
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(_mm_unpacklo_epi8(_mm_cvtsi32_si128(packed), zero), zero));
}

static inline uint32_t ovl_match_16(const uint32_t *numbers, uint32_t value)
{
    __m128i equal[4];
    for (size_t i = 0; i < 4; i++)
        equal[i] = (__m128i)(ovl_load_ints(numbers + 4 * i) == (int32_t)value);
    __m128i bytes = _mm_packs_epi16(_mm_packs_epi32(equal[0], equal[1]), _mm_packs_epi32(equal[2], equal[3]));
    return (uint32_t)_mm_movemask_epi8(bytes);
}

static inline void ovl_transpose(ovl_quad rows[4])
{
    _MM_TRANSPOSE4_PS(rows[0], rows[1], rows[2], rows[3]);
}
