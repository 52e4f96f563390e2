// An update that the caller asks for, with its own touches or list.
#include "api/world.h"
#include "mesh/geometry.h"

static bool is_finite(ovl_vec3 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z);
}

static ovl_status check_update(ovl_world *world, const ovl_update_def *def)
{
    OVL_TRY(ovl_check_list(&world->why, def->touches, def->touch_count, "touches"));
    OVL_TRY(ovl_check_list(&world->why, def->overlaps, def->overlap_count, "overlaps"));
    for (size_t i = 0; i < def->touch_count; i++) {
        const ovl_contact *contact = &def->touches[i].contact;
        if (!ovl_is_component(&world->scene, def->touches[i].component))
            return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "touch %zu is null or destroyed", i);
        if (!isfinite(contact->time) || !is_finite(contact->location) || !is_finite(contact->normal) ||
            !is_finite(contact->point))
            return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_NUMBER, "the contact of touch %zu is not finite",
                              i);
    }
    for (size_t i = 0; i < def->overlap_count; i++)
        if (!ovl_is_component(&world->scene, def->overlaps[i]))
            return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE, "overlap %zu is null or destroyed", i);
    return OVL_OK;
}

// Whoever reads the event may index by its triangle, and a caller who zeroed the contact has named the first.
static ovl_hit accept_touch(const ovl_scene *scene, ovl_hit touch)
{
    const ovl_geometry *geometry = ovl_geometry_of(scene, touch.component.index);
    if (!geometry || geometry->info.kind == OVL_GEOMETRY_HULL ||
        touch.contact.triangle >= geometry->info.face_count || ovl_is_hole(geometry, touch.contact.triangle))
        touch.contact.triangle = OVL_NO_TRIANGLE;
    return touch;
}

ovl_status ovl_update(ovl_world *world, ovl_component component, const ovl_update_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    ovl_update_def def = ovl_default_update_def();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &def, given));
    if (!def.use_overlaps)
        def.overlap_count = 0;
    OVL_TRY(check_update(world, &def));
    OVL_RECORD(world, update, component, &def);

    ovl_tracker *tracker = &world->tracker;
    ovl_contacts contacts = {&tracker->hits, tracker->hits.count, def.touch_count, 0, false};
    size_t first_overlap = tracker->stack.count;
    for (size_t i = 0; i < def.touch_count; i++)
        OVL_PUSH(&world->memory, tracker->hits, accept_touch(&world->scene, def.touches[i]));
    for (size_t i = 0; i < def.overlap_count; i++)
        OVL_PUSH(&world->memory, tracker->stack, def.overlaps[i].index);
    tracker->silent = !def.notify;
    if (def.use_overlaps)
        ovl_settle_trusting(tracker, component.index, &contacts, first_overlap);
    else
        ovl_settle(tracker, component.index, &contacts);
    tracker->silent = false;
    tracker->hits.count = contacts.first;
    return ovl_leave(world);
}
