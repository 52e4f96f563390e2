// The kernel's `classify`, with a lane for each pair. A kernel includes this after it has defined, for its
// own vectors:
//
//     wide, wide_mask, LANES       a vector of floats, what comparing two gives, and their length
//     KERNEL_FUNCTION              the attributes that its functions need
//     wide_min, wide_max, wide_sqrt, wide_select, lane_bits
//     load_lanes                   which turns a quad from each of LANES addresses into four vectors
//
// Each verdict has a proof that allows for all rounding, so it is what the exact test would say.
#pragma once

// The error in a projection, as a fraction of the two shapes' sizes.
#define ROUNDING 0x1p-16F

typedef struct wide_vector {
    wide v[3];
} wide_vector;

// If either shape has a radius, the second does; if neither, it is the smaller. Both are symmetrical about
// their centres, so it does not matter which way the offset points.
typedef struct shape_pair {
    wide offset[3], tolerance;
    wide first_rotation[4], second_rotation[4], first_size[4], second_size[4];
} shape_pair;

// The second shape's centre and axes in the frame of the first.
typedef struct relation {
    wide_vector offset, axes[3];
} relation;

KERNEL_FUNCTION wide wide_abs(wide value)
{
    return (wide)((wide_mask)value & INT32_MAX);
}

KERNEL_FUNCTION wide clamp(wide value, wide limit)
{
    return wide_min(wide_max(value, -limit), limit);
}

KERNEL_FUNCTION wide dot(const wide a[3], const wide b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

KERNEL_FUNCTION void axes_of(const wide q[4], wide_vector axes[3])
{
    wide x2 = q[0] + q[0], y2 = q[1] + q[1], z2 = q[2] + q[2];
    wide xx = q[0] * x2, yy = q[1] * y2, zz = q[2] * z2, xy = q[0] * y2, xz = q[0] * z2, yz = q[1] * z2;
    wide wx = q[3] * x2, wy = q[3] * y2, wz = q[3] * z2;
    axes[0] = (wide_vector){{1 - (yy + zz), xy + wz, xz - wy}};
    axes[1] = (wide_vector){{xy - wz, 1 - (xx + zz), yz + wx}};
    axes[2] = (wide_vector){{xz + wy, yz - wx, 1 - (xx + yy)}};
}

KERNEL_FUNCTION wide_vector into_frame(const wide_vector frame[3], const wide vector[3])
{
    return (wide_vector){{dot(frame[0].v, vector), dot(frame[1].v, vector), dot(frame[2].v, vector)}};
}

// Loads the quad that is `offset` bytes into each lane's record of one side.
KERNEL_FUNCTION void load_side(const void *records, const ovl_cached_pair *pairs, bool second, size_t offset,
                               wide rows[4])
{
    const ovl_quad *quads[LANES];
    for (int lane = 0; lane < LANES; lane++)
        quads[lane] = (const ovl_quad *)((const char *)records +
                                         (second ? pairs[lane].second : pairs[lane].first) + offset);
    load_lanes(quads, rows);
}

KERNEL_FUNCTION void exchange(wide_mask swapped, wide a[4], wide b[4])
{
    for (int row = 0; row < 4; row++) {
        wide held = a[row];
        a[row] = wide_select(swapped, b[row], held);
        b[row] = wide_select(swapped, held, b[row]);
    }
}

// The offset, and the tolerance for it alone, must be there already.
KERNEL_FUNCTION void load_shapes(const ovl_float_shape *firsts, const ovl_float_shape *seconds,
                                 const ovl_cached_pair *pairs, shape_pair *out)
{
    wide *a = out->first_size, *b = out->second_size;
    load_side(firsts, pairs, false, offsetof(ovl_float_shape, rotation), out->first_rotation);
    load_side(seconds, pairs, true, offsetof(ovl_float_shape, rotation), out->second_rotation);
    load_side(firsts, pairs, false, offsetof(ovl_float_shape, size), a);
    load_side(seconds, pairs, true, offsetof(ovl_float_shape, size), b);
    wide first_span = a[0] + a[1] + a[2], second_span = b[0] + b[1] + b[2];
    out->tolerance += (first_span + a[3] + second_span + b[3]) * ROUNDING;
    wide_mask swapped = (b[3] == 0) & ((a[3] > 0) | (first_span < second_span));
    exchange(swapped, out->first_rotation, out->second_rotation);
    exchange(swapped, a, b);
}

KERNEL_FUNCTION void relate(const shape_pair *pair, relation *out)
{
    wide_vector frame[3], axes[3];
    axes_of(pair->first_rotation, frame);
    axes_of(pair->second_rotation, axes);
    out->offset = into_frame(frame, pair->offset);
    for (int axis = 0; axis < 3; axis++)
        out->axes[axis] = into_frame(frame, axes[axis].v);
}

// For shapes that have only turned about z, as most in a game have. Seen from above, each is a rectangle or a
// circle.
KERNEL_FUNCTION ovl_verdicts test_upright(const shape_pair *pair)
{
    const wide *a = pair->first_size, *b = pair->second_size, *offset = pair->offset;
    const wide *p = pair->first_rotation, *q = pair->second_rotation, zero = {0};
    wide cos_a = 1 - 2 * p[2] * p[2], sin_a = 2 * p[2] * p[3], cos_b = 1 - 2 * q[2] * q[2],
         sin_b = 2 * q[2] * q[3];
    wide along = wide_abs(cos_a * cos_b + sin_a * sin_b), across = wide_abs(cos_a * sin_b - sin_a * cos_b);

    // The gaps between the two boxes along the first's axes, and then along the second's.
    wide x = wide_abs(cos_a * offset[0] + sin_a * offset[1]) - a[0] - (along * b[0] + across * b[1]);
    wide y = wide_abs(cos_a * offset[1] - sin_a * offset[0]) - a[1] - (across * b[0] + along * b[1]);
    wide z = wide_abs(offset[2]) - a[2] - b[2];
    wide u = wide_abs(cos_b * offset[0] + sin_b * offset[1]) - b[0] - (along * a[0] + across * a[1]);
    wide v = wide_abs(cos_b * offset[1] - sin_b * offset[0]) - b[1] - (across * a[0] + along * a[1]);
    wide widest = wide_max(wide_max(wide_max(x, y), z), wide_max(u, v));

    wide outside[3] = {wide_max(x, zero), wide_max(y, zero), wide_max(z, zero)};
    wide gap = wide_select(b[3] > 0, wide_sqrt(dot(outside, outside)) - (a[3] + b[3]), widest);
    return (ovl_verdicts){(uint8_t)lane_bits(gap > pair->tolerance),
                          (uint8_t)lane_bits(gap < -pair->tolerance)};
}

// Separating axes, as in Gottschalk et al., "OBBTree", 1996. The axis of two edges that are parallel to
// within `parallel` bounds only a sliver, so it is left out, and an intersection must be deeper than that
// sliver.
KERNEL_FUNCTION ovl_verdicts test_boxes(const shape_pair *pair, const relation *r, unsigned wanted)
{
    const float parallel = 1e-4F;
    const wide *a = pair->first_size, *b = pair->second_size, *offset = r->offset.v;
    wide spread[3][3]; // each axis of the second along each of the first, without its sign
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            spread[j][i] = wide_abs(r->axes[j].v[i]);

    wide widest = -(a[0] + b[0] + b[1] + b[2]);
    for (int i = 0; i < 3; i++) {
        wide across[3] = {spread[0][i], spread[1][i], spread[2][i]};
        widest = wide_max(widest, wide_abs(offset[i]) - a[i] - dot(b, across));
        widest = wide_max(widest, wide_abs(dot(offset, r->axes[i].v)) - b[i] - dot(a, spread[i]));
    }
    wide_mask apart = widest > pair->tolerance;
    if ((lane_bits(apart) & wanted) == wanted)
        return (ovl_verdicts){(uint8_t)wanted, 0};

    wide second_size = b[0] + b[1] + b[2], depth = pair->tolerance + 2 * parallel * second_size;
    wide_mask intersecting = widest < -depth;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            wide gap = wide_abs(offset[i2] * r->axes[j].v[i1] - offset[i1] * r->axes[j].v[i2]) -
                       (a[i1] * spread[j][i2] + a[i2] * spread[j][i1]) -
                       (b[j1] * spread[j2][i] + b[j2] * spread[j1][i]);
            wide length = spread[j][i1] + spread[j][i2];
            apart |= gap > pair->tolerance;
            intersecting &= (gap < -(depth * length + ROUNDING * second_size)) | (length < parallel);
        }
    }
    return (ovl_verdicts){(uint8_t)lane_bits(apart), (uint8_t)lane_bits(intersecting)};
}

// Newton's method looks for the point of the second's segment that is nearest to the first's box. Any point
// near enough proves an intersection, and the way from the box to any point may be a separating axis, so
// neither proof needs the search to have converged.
KERNEL_FUNCTION ovl_verdicts test_rounded(const shape_pair *pair, const relation *r)
{
    const wide *half = pair->first_size, *offset = r->offset.v, *direction = r->axes[2].v;
    wide half_length = pair->second_size[2], along = clamp(-dot(offset, direction), half_length), gap[3];
    for (int step = 0;; step++) {
        wide curvature = half_length * 0 + 1e-6F;
        for (int axis = 0; axis < 3; axis++) {
            wide point = offset[axis] + along * direction[axis];
            gap[axis] = point - clamp(point, half[axis]);
            curvature += (wide)((wide_mask)(direction[axis] * direction[axis]) & (gap[axis] != 0));
        }
        if (step == 2)
            break;
        along = clamp(along - dot(gap, direction) / curvature, half_length);
    }

    wide radius = pair->first_size[3] + pair->second_size[3], inner = radius - pair->tolerance,
         outer = radius + pair->tolerance;
    wide squared = dot(gap, gap), sizes[3] = {wide_abs(gap[0]), wide_abs(gap[1]), wide_abs(gap[2])};
    wide clearance = dot(gap, offset) - wide_abs(dot(gap, direction)) * half_length - dot(sizes, half);
    wide_mask apart = (squared > 1e-12F) & (clearance > outer * wide_sqrt(squared));
    return (ovl_verdicts){(uint8_t)lane_bits(apart),
                          (uint8_t)lane_bits((inner > 0) & (squared < inner * inner))};
}

KERNEL_FUNCTION void add_verdicts(ovl_verdicts *all, ovl_verdicts some, unsigned lanes)
{
    all->apart |= (uint8_t)(some.apart & lanes);
    all->intersecting |= (uint8_t)(some.intersecting & lanes);
}

KERNEL_FUNCTION ovl_verdicts classify_lanes(ovl_float_bodies firsts, ovl_float_bodies seconds,
                                            const ovl_cached_pair *pairs)
{
    wide low[2][4], high[2][4];
    shape_pair pair;
    load_side(firsts.bounds, pairs, false, offsetof(ovl_aabb, low), low[0]);
    load_side(firsts.bounds, pairs, false, offsetof(ovl_aabb, high), high[0]);
    load_side(seconds.bounds, pairs, true, offsetof(ovl_aabb, low), low[1]);
    load_side(seconds.bounds, pairs, true, offsetof(ovl_aabb, high), high[1]);
    wide inset = wide_min(high[0][3], high[1][3]), magnitude = {0};
    wide_mask apart = {0}, intersecting = ~apart;
    for (int axis = 0; axis < 3; axis++) {
        wide shared_low = wide_max(low[0][axis], low[1][axis]),
             shared_high = wide_min(high[0][axis], high[1][axis]);
        apart |= shared_low > shared_high;
        intersecting &= shared_low <= shared_high + inset;
        wide from = low[0][axis] + high[0][axis], to = low[1][axis] + high[1][axis]; // the centres, doubled
        pair.offset[axis] = (to - from) * 0.5F;
        magnitude = wide_max(magnitude, wide_abs(from) + wide_abs(to));
    }
    ovl_verdicts verdicts = {(uint8_t)lane_bits(apart), (uint8_t)lane_bits(intersecting)};
    unsigned shaped = lane_bits(~apart & (inset < OVL_SHAPE_DECIDES / 2) & (inset > OVL_NO_SHAPE_BELOW));
    if (shaped == 0)
        return verdicts;

    pair.tolerance = magnitude * 0x1p-21F + 1e-6F;
    load_shapes(firsts.shapes, seconds.shapes, pairs, &pair);
    unsigned upright = lane_bits((pair.first_rotation[0] == 0) & (pair.first_rotation[1] == 0) &
                                 (pair.second_rotation[0] == 0) & (pair.second_rotation[1] == 0));
    if (shaped & upright)
        add_verdicts(&verdicts, test_upright(&pair), shaped & upright);
    unsigned tilted = shaped & ~upright, rounded = tilted & lane_bits(pair.second_size[3] > 0);
    if (tilted == 0)
        return verdicts;

    relation r;
    relate(&pair, &r);
    if (rounded)
        add_verdicts(&verdicts, test_rounded(&pair, &r), rounded);
    if (tilted != rounded)
        add_verdicts(&verdicts, test_boxes(&pair, &r, tilted & ~rounded), tilted & ~rounded);
    return verdicts;
}

KERNEL_FUNCTION void classify_blocks(ovl_float_bodies firsts, ovl_float_bodies seconds,
                                     const ovl_cached_pair *pairs, size_t count, ovl_verdicts *verdicts)
{
    for (size_t at = 0; at < count; at += OVL_BLOCK_PAIRS, verdicts++) {
        *verdicts = (ovl_verdicts){0, 0};
        for (unsigned lane = 0; lane < OVL_BLOCK_PAIRS && at + lane < count; lane += LANES) {
            ovl_verdicts some = classify_lanes(firsts, seconds, pairs + at + lane);
            verdicts->apart |= (uint8_t)(some.apart << lane);
            verdicts->intersecting |= (uint8_t)(some.intersecting << lane);
        }
    }
}
