// Four floats at once, in the compiler's vector types. Every 64-bit processor has these, so unlike
// the broadphase kernels they are not chosen at run time.
#pragma once

#include <stdint.h>
#include <string.h>

typedef float ovl_quad __attribute__((vector_size(16)));
typedef int32_t ovl_int_quad __attribute__((vector_size(16))); // also what comparisons give

static inline ovl_quad ovl_splat(float value)
{
    return (ovl_quad){value, value, value, value};
}

static inline ovl_quad ovl_select(ovl_int_quad mask, ovl_quad chosen, ovl_quad otherwise)
{
    return (ovl_quad)((mask & (ovl_int_quad)chosen) | (~mask & (ovl_int_quad)otherwise));
}

static inline ovl_int_quad ovl_load_ints(const uint32_t *from)
{
    ovl_int_quad ints;
    memcpy(&ints, from, sizeof ints);
    return ints;
}

// The four doubles at `numbers`, each less its offset.
static inline ovl_quad ovl_narrow_four(const void *numbers, const double offsets[4])
{
    double four __attribute__((vector_size(32))), less __attribute__((vector_size(32)));
    memcpy(&four, numbers, sizeof four);
    memcpy(&less, offsets, sizeof less);
    return __builtin_convertvector(four - less, ovl_quad);
}

#ifdef __SSE2__
#include "base/quad_sse2.h"
#else
#include "base/quad_portable.h"
#endif

// The first three lanes of `quad`, and the bits of `payload` in the fourth.
static inline ovl_quad ovl_with_payload(ovl_quad quad, uint32_t payload)
{
    return (ovl_quad)(((ovl_int_quad)quad & (ovl_int_quad){-1, -1, -1, 0}) |
                      (ovl_int_quad){0, 0, 0, (int32_t)payload});
}

static inline ovl_quad ovl_quad_abs(ovl_quad quad)
{
    return (ovl_quad)((ovl_int_quad)quad & INT32_MAX);
}

// The largest lane, in every lane.
static inline ovl_quad ovl_spread_largest(ovl_quad quad)
{
    quad = ovl_quad_max(quad, (ovl_quad){quad[1], quad[0], quad[3], quad[2]});
    return ovl_quad_max(quad, (ovl_quad){quad[2], quad[3], quad[0], quad[1]});
}

// Whether a comparison holds in x, y and z.
static inline int ovl_all_three(ovl_int_quad mask)
{
    return (~ovl_mask_bits(mask) & 7) == 0;
}

// A bit for each of eight numbers that equals `value`.
static inline uint32_t ovl_match_8(const uint32_t *numbers, uint32_t value)
{
    return ovl_mask_bits(ovl_load_ints(numbers) == (int32_t)value) |
           ovl_mask_bits(ovl_load_ints(numbers + 4) == (int32_t)value) << 4;
}
