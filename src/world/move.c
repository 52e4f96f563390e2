// Single moves, immediate and queued.
#include "world/arguments.h"
#include "world/scopes.h"
#include "world/sweep.h"

static ovl_vec3 start_of_offset(const ovl_scene *scene, uint32_t component, bool relative, bool queued)
{
    unsigned space = OVL_POSITION << OVL_RELATIVE_SHIFT;
    unsigned position = scene->states.items[component].queued & (OVL_POSITION | space);
    if (queued && position == (relative ? OVL_POSITION | space : OVL_POSITION))
        return scene->goals.items[component];
    return ovl_transform_of(scene, component, relative ? OVL_RELATIVE : OVL_POSE).position;
}

// Checks a move, and turns its offset into a goal.
static ovl_status accept_move(ovl_world *world, ovl_component component, const ovl_move_def *given,
                              bool queued, ovl_move_def *def)
{
    OVL_TRY(ovl_enter_component(world, component));
    *def = ovl_default_move_def();
    OVL_TRY(ovl_read_def(world, def, given));
    if (def->relative && def->sweep)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "a relative move cannot sweep");
    OVL_TRY(ovl_check_list(world, def->ignore, def->ignore_count, "ignore"));
    OVL_TRY(ovl_accept_transform(world, &def->transform, def->parts));
    def->sweep = def->sweep && def->parts & OVL_POSITION;
    if (!def->offset || !(def->parts & OVL_POSITION))
        return OVL_OK;
    ovl_vec3 start = start_of_offset(&world->scene, component.index, def->relative, queued);
    def->transform.position = ovl_add(start, def->transform.position);
    return ovl_check_vector(world, def->transform.position, "the position after the offset");
}

static ovl_contacts sweep_now(ovl_world *world, uint32_t component, ovl_move_def *def)
{
    const ovl_scope *scope = ovl_innermost_scope(&world->scene, component);
    ovl_sweep sweep = {component, def->transform.position, def->ignore, def->ignore_count,
                       scope && scope->deferred && !scope->require_events};
    ovl_contacts contacts = ovl_cast_sweep(world, &sweep, &world->tracker.hits);
    def->transform.position = sweep.goal;
    return contacts;
}

ovl_status ovl_move(ovl_world *world, ovl_component component, const ovl_move_def *given, ovl_hit *hit)
{
    ovl_move_def def;
    OVL_TRY(accept_move(world, component, given, false, &def));
    ovl_scene *scene = &world->scene;
    ovl_hits *hits = &world->tracker.hits;
    uint32_t mover = component.index;

    scene->states.items[mover].queued = ovl_without_parts(scene->states.items[mover].queued, def.parts);
    ovl_contacts contacts =
        def.sweep ? sweep_now(world, mover, &def) : (ovl_contacts){hits, hits->count, 0, 0};
    if (hit)
        *hit = contacts.hit_count ? hits->items[contacts.first + contacts.touch_count] : (ovl_hit){0};
    ovl_write_parts(scene, mover, &def.transform, def.parts, def.relative ? def.parts : 0);
    ovl_publish(scene, mover, def.teleport ? OVL_PUBLISH_TELEPORT : OVL_PUBLISH_NORMAL);
    if (ovl_has(scene, mover, OVL_DEFERRING))
        ovl_gather(scene, mover, &contacts, def.teleport);
    else
        ovl_settle(&world->tracker, mover, &contacts);
    hits->count = contacts.first;
    return ovl_leave(world);
}

// All but the position waits in the rig.
static void queue_in_rig(ovl_scene *scene, uint32_t component, const ovl_move_def *def)
{
    ovl_rig *rig = ovl_ensure_rig(scene, component);
    if (!rig)
        return;
    if (def->parts & OVL_ROTATION)
        rig->queued_rotation = def->transform.rotation;
    if (def->parts & OVL_SCALE)
        rig->queued_scale = def->transform.scale;
    if (def->sweep) {
        rig->ignored.count = 0;
        ovl_block_append(scene->memory, &scene->pool, &rig->ignored, def->ignore, def->ignore_count,
                         sizeof *def->ignore);
    }
}

ovl_status ovl_queue_move(ovl_world *world, ovl_component component, const ovl_move_def *given)
{
    ovl_move_def def;
    OVL_TRY(accept_move(world, component, given, true, &def));
    ovl_scene *scene = &world->scene;
    uint32_t mover = component.index;

    if (def.parts & OVL_POSITION)
        scene->goals.items[mover] = def.transform.position;
    if (def.parts & (OVL_ROTATION | OVL_SCALE) ||
        (def.sweep && (def.ignore_count > 0 || ovl_has(scene, mover, OVL_RIGGED))))
        queue_in_rig(scene, mover, &def);
    ovl_state *state = &scene->states.items[mover];
    state->queued = ovl_with_parts(state->queued, def.parts, def.relative, def.sweep);
    scene->counts.sweeps_queued |= def.sweep;
    ovl_list_as_pending(scene, mover);
    return ovl_leave(world);
}

ovl_status ovl_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = position;
    return ovl_move(world, component, &def, NULL);
}

ovl_status ovl_queue_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    ovl_move_def def = ovl_default_move_def();
    def.transform.position = position;
    return ovl_queue_move(world, component, &def);
}
