#include "narrowphase/accuracy.h"

#include "math/exact.h"

// (guest - base) + travel * time, where the two terms all but cancel.
static double offset_at(double guest, double base, double travel, double time)
{
    ovl_exact apart = ovl_exact_sum(guest, -base);
    ovl_exact moved = ovl_exact_product(travel, time);
    return (apart.value + moved.value) + (apart.error + moved.error);
}

double ovl_approach(ovl_vec3 guest, ovl_vec3 travel, ovl_vec3 base, double bound, ovl_vec3 *offset)
{
    ovl_vec3 apart = ovl_sub(base, guest);
    double distance = ovl_taxicab_length(apart);
    if (distance <= OVL_FAR_APART * bound || bound == 0) { // two points have no detail to blur
        return 0;
    }
    double length = ovl_length(travel);
    if (length == 0) {
        return 0;
    }
    double short_by = 2 * bound + 0x1p-40 * distance;
    double time = ovl_clamp((ovl_dot(apart, travel) / length - short_by) / length, 0, 1);
    *offset =
        (ovl_vec3){offset_at(guest.x, base.x, travel.x, time), offset_at(guest.y, base.y, travel.y, time),
                   offset_at(guest.z, base.z, travel.z, time)};
    return time;
}
