// Single moves, immediate and queued.
#include "api/world.h"
#include "query/sweep.h"
#include "scene/queued_moves.h"
#include "scene/scopes.h"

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
    OVL_TRY(ovl_read_def(&world->why, def, given));
    if (def->relative && def->sweep)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "a relative move cannot sweep");
    OVL_TRY(ovl_check_list(&world->why, def->ignore, def->ignore_count, "ignore"));
    OVL_TRY(ovl_accept_transform(&world->why, &def->transform, def->parts));
    def->sweep = def->sweep && def->parts & OVL_POSITION;
    if (!def->offset || !(def->parts & OVL_POSITION))
        return OVL_OK;
    ovl_vec3 start = start_of_offset(&world->scene, component.index, def->relative, queued);
    def->transform.position = ovl_add(start, def->transform.position);
    return ovl_check_vector(&world->why, def->transform.position, "the position after the offset");
}

// How many touches a move can have without passing the link limit, unless handlers make room.
static uint64_t room_for_touches(const ovl_world *world, uint32_t component)
{
    uint64_t room = ovl_room_for_links(&world->tracker);
    uint64_t taken =
        ovl_has(&world->scene, component, OVL_DEFERRING) ? world->scene.counts.gathered_touches : 0;
    return room > taken ? room - taken : 0;
}

ovl_status ovl_check_room_for_hits(ovl_world *world, uint32_t mover)
{
    if (ovl_extras_of(&world->scene, mover)->hits.count < OVL_PENDING_EVENTS)
        return OVL_OK;
    return OVL_REFUSE(&world->why, OVL_ERROR_LIMIT,
                      "the component's scopes have gathered the limit of %d hits (OVL_PENDING_EVENTS)",
                      OVL_PENDING_EVENTS);
}

static void gather(ovl_world *world, uint32_t component, const ovl_contacts *contacts, bool teleport)
{
    uint64_t room = room_for_touches(world, component);
    bool fit = contacts->touch_count <= room;
    ovl_gather(&world->scene, component, contacts, fit ? contacts->touch_count : (size_t)room, teleport);
    if (!fit)
        ovl_hold_back(&world->tracker, component);
}

static ovl_contacts sweep_now(ovl_world *world, uint32_t component, ovl_move_def *def)
{
    const ovl_scope *scope = ovl_innermost_scope(&world->scene, component);
    ovl_sweep sweep = {.mover = component,
                       .goal = def->transform.position,
                       .ignore = def->ignore,
                       .ignore_count = def->ignore_count,
                       .ignore_events_flags = scope && scope->deferred && !scope->require_events,
                       .any_touch = room_for_touches(world, component) == 0};
    ovl_view all = ovl_view_of_all(&world->scene, world->tracker.broadphase);
    ovl_contacts contacts = ovl_cast_sweep(&all, &sweep, &world->tracker.hits);
    def->transform.position = sweep.goal;
    return contacts;
}

ovl_status ovl_finish_move(ovl_world *world, uint32_t mover, const ovl_move_def *def,
                           const ovl_contacts *contacts)
{
    ovl_scene *scene = &world->scene;
    if (OVL_UNLIKELY(scene->counter))
        ovl_count_candidates(scene, world->tracker.broadphase, &mover, 1);
    ovl_state *state = ovl_edit_state(scene, mover);
    state->queued = ovl_without_parts(state->queued, def->parts);
    ovl_write_parts(scene, mover, &def->transform, def->parts, def->relative ? def->parts : 0);
    ovl_publish(scene, mover, def->teleport ? OVL_PUBLISH_TELEPORT : OVL_PUBLISH_NORMAL);
    if (ovl_has(scene, mover, OVL_DEFERRING))
        gather(world, mover, contacts, def->teleport);
    else
        ovl_settle(&world->tracker, mover, contacts);
    world->tracker.hits.count = contacts->first;
    return ovl_leave(world);
}

static ovl_status move_now(ovl_world *world, ovl_component component, ovl_move_def def, ovl_hit *hit)
{
    ovl_hits *hits = &world->tracker.hits;
    ovl_contacts contacts = def.sweep ? sweep_now(world, component.index, &def)
                                      : (ovl_contacts){.array = hits, .first = hits->count};
    if (hit)
        *hit = contacts.hit_count ? hits->items[contacts.first + contacts.touch_count]
                                  : (ovl_hit){.contact.triangle = OVL_NO_TRIANGLE};
    return ovl_finish_move(world, component.index, &def, &contacts);
}

ovl_status ovl_move(ovl_world *world, ovl_component component, const ovl_move_def *given, ovl_hit *hit)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_move_def def;
    OVL_TRY(accept_move(world, component, given, false, &def));
    if (def.sweep)
        OVL_TRY(ovl_check_room_for_hits(world, component.index));
    OVL_RECORD(world, move, component, given);
    return move_now(world, component, def, hit);
}

ovl_status ovl_queue_move(ovl_world *world, ovl_component component, const ovl_move_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_move_def def;
    OVL_TRY(accept_move(world, component, given, true, &def));
    OVL_RECORD(world, queue_move, component, given);
    ovl_store_queued_move(&world->scene, component.index, &def);
    return ovl_leave(world);
}

static inline ovl_status accept_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    OVL_TRY(ovl_enter_component(world, component));
    return ovl_is_in_range(position) ? OVL_OK : ovl_check_vector(&world->why, position, "the position");
}

static inline ovl_move_def move_to(ovl_vec3 position)
{
    return (ovl_move_def){.parts = OVL_POSITION, .transform = {position, {0, 0, 0, 1}, {1, 1, 1}}};
}

ovl_status ovl_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(accept_move_to(world, component, position));
    OVL_RECORD(world, move_to, component, position);
    return move_now(world, component, move_to(position), NULL);
}

ovl_status ovl_queue_move_to(ovl_world *world, ovl_component component, ovl_vec3 position)
{
    OVL_TRY(accept_move_to(world, component, position));
    OVL_RECORD(world, queue_move_to, component, position);
    ovl_move_def def = move_to(position);
    ovl_store_queued_move(&world->scene, component.index, &def);
    return ovl_leave(world);
}
