// The operations of base/quad_sse2.h for any other processor. Include base/quad.h.
#pragma once

#include <math.h>

static inline ovl_quad ovl_quad_min(ovl_quad a, ovl_quad b)
{
    return ovl_select(a < b, a, b);
}

static inline ovl_quad ovl_quad_max(ovl_quad a, ovl_quad b)
{
    return ovl_select(a > b, a, b);
}

static inline ovl_quad ovl_quad_sqrt(ovl_quad quad)
{
    return (ovl_quad){sqrtf(quad[0]), sqrtf(quad[1]), sqrtf(quad[2]), sqrtf(quad[3])};
}

static inline ovl_int_quad ovl_truncate(ovl_quad quad)
{
    return (ovl_int_quad){(int32_t)quad[0], (int32_t)quad[1], (int32_t)quad[2], (int32_t)quad[3]};
}

// A bit for each lane in which a comparison holds.
static inline uint32_t ovl_mask_bits(ovl_int_quad mask)
{
    mask &= (ovl_int_quad){1, 2, 4, 8};
    return (uint32_t)(mask[0] + mask[1] + mask[2] + mask[3]);
}

// The fourth lane is zero.
static inline ovl_quad ovl_narrow(double x, double y, double z)
{
    return (ovl_quad){(float)x, (float)y, (float)z, 0};
}

static inline ovl_quad ovl_widen(const uint8_t bytes[4])
{
    return (ovl_quad){bytes[0], bytes[1], bytes[2], bytes[3]};
}

// A bit for each of sixteen numbers that equals `value`.
static inline uint32_t ovl_match_16(const uint32_t *numbers, uint32_t value)
{
    ovl_int_quad bits = {0, 0, 0, 0};
    for (int at = 0; at < 16; at += 4)
        bits |= (ovl_load_ints(numbers + at) == (int32_t)value) & (ovl_int_quad){1, 2, 4, 8} << at;
    return (uint32_t)(bits[0] + bits[1] + bits[2] + bits[3]);
}

static inline void ovl_transpose(ovl_quad rows[4])
{
    ovl_quad a = rows[0], b = rows[1], c = rows[2], d = rows[3];
    for (int lane = 0; lane < 4; lane++)
        rows[lane] = (ovl_quad){a[lane], b[lane], c[lane], d[lane]};
}
