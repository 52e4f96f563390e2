// The shape tests, a lane for each pair. A kernel includes this after it has defined, for its own vectors:
//
//     wide, wide_mask, LANES       a vector of floats, what comparing two gives, and their length
//     KERNEL_FUNCTION              the attributes that its functions need
//     wide_min, wide_max, wide_sqrt, lane_bits
//     load_lanes                   which turns a quad from each of LANES addresses into four vectors
//
// Each verdict has a proof that allows for all rounding, so it is what the exact test would say.
#pragma once

// The error in a projection, as a fraction of the two shapes' sizes.
#define ROUNDING 0x1p-16F

typedef struct wide_vector {
    wide v[3];
} wide_vector;

// Both shapes in the frame of the first.
typedef struct relation {
    wide_vector offset, axes[3]; // of the second
    wide first_size[4], second_size[4];
    wide tolerance;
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

KERNEL_FUNCTION void relate(const ovl_shape_pair *pairs, relation *out)
{
    const ovl_quad *quads[5][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        quads[0][lane] = &pairs[lane].offset;
        quads[1][lane] = &pairs[lane].first->rotation;
        quads[2][lane] = &pairs[lane].second->rotation;
        quads[3][lane] = &pairs[lane].first->size;
        quads[4][lane] = &pairs[lane].second->size;
    }
    wide offset[4], rotation[4];
    wide_vector frame[3], axes[3];
    load_lanes(quads[0], offset);
    load_lanes(quads[1], rotation);
    axes_of(rotation, frame);
    load_lanes(quads[2], rotation);
    axes_of(rotation, axes);
    load_lanes(quads[3], out->first_size);
    load_lanes(quads[4], out->second_size);

    out->offset = into_frame(frame, offset);
    for (int axis = 0; axis < 3; axis++)
        out->axes[axis] = into_frame(frame, axes[axis].v);
    out->tolerance = offset[3];
    for (int part = 0; part < 4; part++)
        out->tolerance += (out->first_size[part] + out->second_size[part]) * ROUNDING;
}

// Separating axes, as in Gottschalk et al., "OBBTree", 1996. The axis of two edges that are parallel to
// within `parallel` bounds only a sliver, so it is left out, and an intersection must be deeper than that
// sliver.
KERNEL_FUNCTION ovl_verdicts test_box_lanes(const ovl_shape_pair *pairs)
{
    const float parallel = 1e-4F;
    relation r;
    relate(pairs, &r);
    const wide *a = r.first_size, *b = r.second_size, *offset = r.offset.v;
    wide spread[3][3]; // each axis of the second along each of the first, without its sign
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++)
            spread[j][i] = wide_abs(r.axes[j].v[i]);

    wide widest = -(a[0] + b[0] + b[1] + b[2]);
    for (int i = 0; i < 3; i++) {
        wide across[3] = {spread[0][i], spread[1][i], spread[2][i]};
        widest = wide_max(widest, wide_abs(offset[i]) - a[i] - dot(b, across));
        widest = wide_max(widest, wide_abs(dot(offset, r.axes[i].v)) - b[i] - dot(a, spread[i]));
    }
    wide_mask apart = widest > r.tolerance;
    if (lane_bits(apart) == (1U << LANES) - 1)
        return (ovl_verdicts){(1U << LANES) - 1, 0};

    wide second_size = b[0] + b[1] + b[2], depth = r.tolerance + 2 * parallel * second_size;
    wide_mask intersecting = widest < -depth;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            int i1 = (i + 1) % 3, i2 = (i + 2) % 3, j1 = (j + 1) % 3, j2 = (j + 2) % 3;
            wide gap = wide_abs(offset[i2] * r.axes[j].v[i1] - offset[i1] * r.axes[j].v[i2]) -
                       (a[i1] * spread[j][i2] + a[i2] * spread[j][i1]) -
                       (b[j1] * spread[j2][i] + b[j2] * spread[j1][i]);
            wide length = spread[j][i1] + spread[j][i2];
            apart |= gap > r.tolerance;
            intersecting &= (gap < -(depth * length + ROUNDING * second_size)) | (length < parallel);
        }
    }
    return (ovl_verdicts){(uint8_t)lane_bits(apart), (uint8_t)lane_bits(intersecting)};
}

// Newton's method looks for the point of the second's segment that is nearest to the first's box. Any point
// near enough proves an intersection, and the way from the box to any point may be a separating axis, so
// neither proof needs the search to have converged.
KERNEL_FUNCTION ovl_verdicts test_rounded_lanes(const ovl_shape_pair *pairs)
{
    relation r;
    relate(pairs, &r);
    const wide *half = r.first_size, *offset = r.offset.v, *direction = r.axes[2].v;
    wide half_length = r.second_size[2], along = clamp(-dot(offset, direction), half_length), gap[3];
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

    wide radius = r.first_size[3] + r.second_size[3], inner = radius - r.tolerance,
         outer = radius + r.tolerance;
    wide squared = dot(gap, gap), sizes[3] = {wide_abs(gap[0]), wide_abs(gap[1]), wide_abs(gap[2])};
    wide clearance = dot(gap, offset) - wide_abs(dot(gap, direction)) * half_length - dot(sizes, half);
    wide_mask apart = (squared > 1e-12F) & (clearance > outer * wide_sqrt(squared));
    return (ovl_verdicts){(uint8_t)lane_bits(apart),
                          (uint8_t)lane_bits((inner > 0) & (squared < inner * inner))};
}

KERNEL_FUNCTION void test_blocks(const ovl_shape_pair *pairs, size_t count, ovl_verdicts *verdicts,
                                 bool boxes)
{
    for (size_t at = 0; at < count; at += OVL_BLOCK_PAIRS, verdicts++) {
        *verdicts = (ovl_verdicts){0, 0};
        for (unsigned lane = 0; lane < OVL_BLOCK_PAIRS && at + lane < count; lane += LANES) {
            ovl_verdicts some =
                boxes ? test_box_lanes(pairs + at + lane) : test_rounded_lanes(pairs + at + lane);
            verdicts->apart |= (uint8_t)(some.apart << lane);
            verdicts->intersecting |= (uint8_t)(some.intersecting << lane);
        }
    }
}
