#include "math/transform.h"

static double divide_or_zero(double value, double divisor)
{
    return divisor == 0 ? 0 : value / divisor;
}

static ovl_vec3 unscale(ovl_vec3 v, ovl_vec3 scale)
{
    return (ovl_vec3){divide_or_zero(v.x, scale.x), divide_or_zero(v.y, scale.y),
                      divide_or_zero(v.z, scale.z)};
}

ovl_transform ovl_localise(const ovl_transform *frame, const ovl_transform *world)
{
    ovl_quat inverse = ovl_conjugate(frame->rotation);
    ovl_vec3 offset = ovl_rotate(inverse, ovl_sub(world->position, frame->position));
    ovl_quat rotation = ovl_mirror(ovl_compose(inverse, world->rotation), frame->scale);
    return (ovl_transform){unscale(offset, frame->scale), rotation, unscale(world->scale, frame->scale)};
}

static double squared_length(ovl_quat q)
{
    return (q.x * q.x + q.y * q.y) + (q.z * q.z + q.w * q.w);
}

ovl_quat ovl_scale_to_unit(ovl_quat q)
{
    double largest = ovl_max(ovl_max(fabs(q.x), fabs(q.y)), ovl_max(fabs(q.z), fabs(q.w)));
    // Dividing first keeps the squares from overflowing or vanishing.
    q = (ovl_quat){q.x / largest, q.y / largest, q.z / largest, q.w / largest};
    double factor = sqrt(1 / squared_length(q));
    return (ovl_quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}
