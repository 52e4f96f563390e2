#include "scene/characters.h"

#include "scene/checks.h"

// False for NaN too, without trapping on it.
static inline bool is_up_to(double value, double most)
{
    return isgreaterequal(value, 0) && islessequal(value, most);
}

OVL_COLD static ovl_status refuse_number(ovl_refusal *why, double value, double most, const char *what)
{
    if (!isfinite(value) || value < 0)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "%s is %s", what,
                          isfinite(value) ? "negative" : "not finite");
    return OVL_REFUSE(why, OVL_ERROR_LIMIT, "%s is past the limit of %g", what, most);
}

static inline ovl_status check_number(ovl_refusal *why, double value, double most, const char *what)
{
    return is_up_to(value, most) ? OVL_OK : refuse_number(why, value, most, what);
}

static ovl_status check_setting(ovl_refusal *why, double value, double most, const char *what)
{
    return ovl_bits_of(value) == ovl_bits_of(OVL_UNCHANGED) ? OVL_OK : check_number(why, value, most, what);
}

ovl_status ovl_check_character_settings(ovl_refusal *why, const ovl_character_settings *settings)
{
    OVL_TRY(check_setting(why, settings->step_height, OVL_MAX_COORDINATE, "step_height"));
    OVL_TRY(check_setting(why, settings->slope, 90, "slope"));
    OVL_TRY(check_setting(why, settings->gravity, OVL_MAX_COORDINATE, "gravity"));
    return check_setting(why, settings->fall_speed, OVL_MAX_COORDINATE, "fall_speed");
}

ovl_status ovl_check_walk(ovl_refusal *why, const ovl_walk_def *walk)
{
    OVL_TRY(check_number(why, walk->seconds, OVL_MAX_WALK_SECONDS, "seconds"));
    OVL_TRY(check_number(why, walk->jump, OVL_MAX_COORDINATE, "jump"));
    OVL_TRY(check_number(why, walk->rise, OVL_MAX_COORDINATE, "rise"));
    OVL_TRY(check_number(why, walk->half_height, OVL_MAX_COORDINATE, "half_height"));
    return ovl_is_in_range(walk->velocity) ? OVL_OK : ovl_check_vector(why, walk->velocity, "the velocity");
}

static void change_setting(double *setting, double given)
{
    *setting = given < 0 ? *setting : given;
}

void ovl_store_character_settings(ovl_scene *scene, uint32_t component, const ovl_character_settings *given)
{
    ovl_character *character = ovl_ensure_character(scene, component);
    if (!character)
        return;
    change_setting(&character->settings.step_height, given->step_height);
    change_setting(&character->settings.slope, given->slope);
    change_setting(&character->settings.gravity, given->gravity);
    change_setting(&character->settings.fall_speed, given->fall_speed);
    ovl_quat tilt = ovl_quat_from_angles(ovl_settings_in_force(scene, character).slope, 0, 0);
    character->least_up = ovl_make_basis(tilt).z.z;
    character->gait.rest = 0;
}

double ovl_crouched_radius(ovl_shape shape, ovl_vec3 scale)
{
    double widening = ovl_max(fabs(scale.x), fabs(scale.y)), widest = shape.size.z * fabs(scale.z);
    return shape.size.x * widening > widest ? widest / widening : shape.size.x;
}
