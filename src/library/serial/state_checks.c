#include "serial/state_checks.h"

#include "scene/checks.h"

// Products of rotations drift from unit length, but never by this much.
bool ovl_is_possible_transform(const ovl_transform *transform)
{
    ovl_quat q = transform->rotation;
    if (!ovl_is_rotation(q) || !ovl_is_in_range((ovl_vec3){q.x, q.y, q.z}) || fabs(q.w) > 2)
        return false;
    return fabs(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w - 1) < 1e-6;
}

bool ovl_are_given_transforms(const ovl_transform *transforms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (ovl_check_transform(NULL, &transforms[i], OVL_ALL_PARTS) != OVL_OK ||
            !ovl_is_possible_transform(&transforms[i]))
            return false;
    return true;
}

bool ovl_is_possible_move(const ovl_queued_move *move)
{
    return !(move->relative_parts & ~move->parts) &&
           (move->parts & OVL_POSITION ? !move->walk : !move->teleport) &&
           (!move->sweep || move->parts & ~move->relative_parts & OVL_POSITION);
}

static bool is_finite(ovl_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

bool ovl_is_possible_gait(const ovl_gait *gait)
{
    const ovl_ground *ground = &gait->ground;
    return ovl_is_in_range(gait->position) && ovl_is_tame(gait->flight) && ovl_is_tame(gait->crush_normal) &&
           is_finite(gait->velocity) && is_finite(gait->ground_velocity) &&
           ovl_is_possible_transform(&(ovl_transform){.rotation = gait->ground_turn}) &&
           (ground->component.generation == 0 ||
            (ovl_is_possible_transform(&ground->body) && ovl_is_tame(ground->body.position) &&
             ovl_is_tame(ground->normal) && ovl_length(ground->normal) < 2 &&
             ovl_is_tame((ovl_vec3){ground->foothold, 0, 0})));
}

// A scope inside a deferred one is deferred, and only those gather anything.
bool ovl_are_possible_scopes(const ovl_scope *scopes, size_t count, size_t touch_count, size_t hit_count)
{
    ovl_scope outer = {.deferred = false};
    for (size_t i = 0; i < count; outer = scopes[i++]) {
        const ovl_scope *scope = &scopes[i];
        bool nests = outer.deferred ? scope->deferred && scope->first_touch >= outer.first_touch &&
                                          scope->first_hit >= outer.first_hit
                                    : scope->first_touch == 0 && scope->first_hit == 0;
        if (!nests || !ovl_is_possible_transform(&scope->saved))
            return false;
    }
    return count <= OVL_MAX_SCOPE_DEPTH && (outer.deferred || touch_count + hit_count == 0) &&
           outer.first_touch <= touch_count && outer.first_hit <= hit_count;
}

bool ovl_is_possible_child(const ovl_scene *scene, uint32_t child, uint32_t parent, int32_t socket)
{
    return ovl_is_living_slot(scene, child) && ovl_parent_of(scene, child) == OVL_NONE &&
           ovl_check_attachment(NULL, scene, child, parent, socket) == OVL_OK;
}
