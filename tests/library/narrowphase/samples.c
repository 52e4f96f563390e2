#include "samples.h"

void check_near(double actual, double expected, double tolerance, const char *file, int line)
{
    if (!(fabs(actual - expected) <= tolerance)) {
        print_error("%.17g is not within %g of %.17g\n", actual, tolerance, expected);
        _fail(file, line);
    }
}

void check_vec_near(ovl_vec3 actual, ovl_vec3 expected, double tolerance, const char *file, int line)
{
    check_near(actual.x, expected.x, tolerance, file, line);
    check_near(actual.y, expected.y, tolerance, file, line);
    check_near(actual.z, expected.z, tolerance, file, line);
}

ovl_volume placed(ovl_shape shape, double x, double y, double z)
{
    ovl_transform transform = ovl_identity();
    transform.position = ovl_vec(x, y, z);
    return ovl_make_volume(&shape, &transform);
}

ovl_volume turned(ovl_volume volume, double pitch, double yaw, double roll)
{
    volume.rotation = ovl_quat_from_angles(pitch, yaw, roll);
    return volume;
}

ovl_volume shifted(ovl_volume volume, ovl_vec3 by)
{
    volume.position = ovl_add(volume.position, by);
    return volume;
}

ovl_volume swung(ovl_volume volume, ovl_quat rotation)
{
    volume.position = ovl_rotate(rotation, volume.position);
    volume.rotation = ovl_compose(rotation, volume.rotation);
    return volume;
}

bool first_contact(const ovl_volume *mover, ovl_vec3 travel, const ovl_volume *target, ovl_contact *contact)
{
    ovl_meeting meeting;
    if (!ovl_meet(&(ovl_path){mover, travel, 1, false, false}, target, &meeting)) {
        return false;
    }
    *contact = meeting.contact;
    return true;
}

bool has_inside(const ovl_volume *volume)
{
    return ovl_min(ovl_min(volume->size.x, volume->size.y), volume->size.z) > 1e-3;
}

// The upper bits of Knuth's 64-bit congruential generator.
static double roll_fraction(dice *random)
{
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    return (double)(random->state >> 11) * 0x1p-53;
}

uint32_t roll_below(dice *random, uint32_t bound)
{
    return (uint32_t)(roll_fraction(random) * bound);
}

double roll_between(dice *random, double low, double high)
{
    return low + (high - low) * roll_fraction(random);
}

// Separate statements, since the parts of an initialiser may be evaluated in any order.
static ovl_vec3 roll_three(dice *random, double (*roll)(dice *, double, double), double low, double high)
{
    ovl_vec3 v;
    v.x = roll(random, low, high);
    v.y = roll(random, low, high);
    v.z = roll(random, low, high);
    return v;
}

ovl_vec3 roll_direction(dice *random)
{
    return ovl_direction(roll_three(random, roll_between, -1, 1));
}

ovl_quat roll_rotation(dice *random)
{
    ovl_vec3 angles = roll_three(random, roll_between, -180, 180);
    return ovl_quat_from_angles(angles.x, angles.y, angles.z);
}

static double roll_awkward_number(dice *random, double low, double high)
{
    double value = roll_between(random, low, high);
    uint32_t style = roll_below(random, 8);
    if (style == 0) {
        return 0;
    }
    return style < 5 ? round(value) : value;
}

ovl_vec3 roll_vector(dice *random, double reach)
{
    return roll_three(random, roll_awkward_number, -reach, reach);
}

static ovl_quat roll_awkward_rotation(dice *random)
{
    ovl_vec3 angles = ovl_scale(roll_vector(random, 2), 90);
    switch (roll_below(random, 6)) {
    case 0:
        return ovl_quat_from_angles(0, 0, 0);
    case 1:
        return ovl_quat_from_angles(0, angles.y, 0);
    case 2:
        return ovl_quat_from_angles(angles.x, angles.y, angles.z);
    case 3:
        angles = ovl_scale(angles, ldexp(1, -10 - (int)roll_below(random, 50)));
        return ovl_quat_from_angles(angles.x, angles.y, angles.z);
    default:
        return roll_rotation(random);
    }
}

ovl_volume roll_volume(dice *random)
{
    ovl_shape shape;
    shape.kind = (ovl_shape_kind)(OVL_SHAPE_BOX + roll_below(random, 3));
    shape.size = roll_three(random, roll_awkward_number, 0, 4);
    shape.size.x /= shape.kind == OVL_SHAPE_BOX ? 1 : 2;
    ovl_vec3 at = roll_vector(random, 4);
    ovl_volume volume = placed(shape, at.x, at.y, at.z);
    volume.rotation = roll_awkward_rotation(random);
    return volume;
}
