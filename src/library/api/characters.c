// Making characters, and walking them.
#include "api/world.h"
#include "scene/bulk_walks.h"
#include "scene/scopes.h"

enum {
    BULK_GRAIN = 256
};

ovl_status ovl_set_character(ovl_world *world, ovl_component component, const ovl_character_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    OVL_TRY(ovl_enter_component(world, component));
    ovl_character_def def = ovl_default_character_def();
    if (given)
        OVL_TRY(ovl_read_def(&world->why, &def, given));
    ovl_character_settings settings = {def.step_height, def.slope, def.gravity, def.fall_speed};
    OVL_TRY(ovl_check_character_settings(&world->why, &settings));
    if (ovl_kind_of(&world->scene, component.index) != OVL_SHAPE_CAPSULE)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "a character must be a capsule");
    OVL_RECORD(world, set_character, component, &def);
    ovl_store_character_settings(&world->scene, component.index, &settings);
    return ovl_leave(world);
}

ovl_status ovl_read_character(const ovl_world *world, ovl_component component, ovl_character_info *info,
                              size_t size)
{
    OVL_USE_DEFAULT_MODE();
    OVL_TRY(ovl_world_status(world));
    const ovl_scene *scene = &world->scene;
    if (!ovl_is_component(scene, component))
        return OVL_ERROR_STALE_HANDLE;
    if (!info || !ovl_is_character(scene, component.index))
        return OVL_ERROR_INVALID_ARGUMENT;
    const ovl_character *character = ovl_character_of(scene, component.index);
    const ovl_character_settings settings = ovl_settings_in_force(scene, character);
    const ovl_gait *gait = &character->gait;
    bool is_grounded = ovl_is_component(scene, gait->ground.component);
    ovl_character_info full = {.step_height = settings.step_height,
                               .slope = settings.slope,
                               .gravity = settings.gravity,
                               .fall_speed = settings.fall_speed,
                               .velocity = gait->velocity,
                               .ground = is_grounded ? gait->ground.component : (ovl_component){0, 0},
                               .ground_triangle = is_grounded ? gait->ground.triangle : OVL_NO_TRIANGLE,
                               .ground_normal = is_grounded ? gait->ground.normal : ovl_vec(0, 0, 0),
                               .ground_velocity = gait->ground_velocity,
                               .ground_turn = gait->ground_turn,
                               .crushed = gait->crushed,
                               .met_wall = gait->met_wall,
                               .met_ceiling = gait->met_ceiling};
    ovl_write_sized(info, size, &full, sizeof full);
    return OVL_OK;
}

static ovl_status check_walk(ovl_refusal *why, const ovl_scene *scene, ovl_component component,
                             const ovl_walk_def *def)
{
    if (!ovl_is_component(scene, component))
        return OVL_REFUSE(why, OVL_ERROR_STALE_HANDLE, "the component is null or destroyed");
    if (!ovl_is_character(scene, component.index))
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the component is not a character");
    if (ovl_kind_of(scene, component.index) != OVL_SHAPE_CAPSULE)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_ARGUMENT, "the character is no longer a capsule");
    if (scene->bodies.items[component.index].size.x < OVL_LEAST_RADIUS)
        return OVL_REFUSE(why, OVL_ERROR_INVALID_NUMBER, "the character's radius is less than 1e-15");
    OVL_TRY(ovl_check_walk(why, def));
    if (!ovl_is_walk_in_reach(scene, component.index, def))
        return OVL_REFUSE(why, OVL_ERROR_LIMIT,
                          "the walk is longer than the limit of %d radii (OVL_MAX_WALK_RADII)",
                          OVL_MAX_WALK_RADII);
    return OVL_OK;
}

static ovl_status accept_walk(ovl_world *world, ovl_component component, const ovl_walk_def *given,
                              ovl_walk_def *def)
{
    OVL_TRY(ovl_enter(world));
    *def = ovl_default_walk_def();
    OVL_TRY(ovl_read_def(&world->why, def, given));
    return check_walk(&world->why, &world->scene, component, def);
}

ovl_status ovl_walk(ovl_world *world, ovl_component component, const ovl_walk_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_walk_def def;
    OVL_TRY(accept_walk(world, component, given, &def));
    OVL_TRY(ovl_check_room_for_hits(world, component.index));
    OVL_RECORD(world, walk, component, &def);
    ovl_scene *scene = &world->scene;
    const ovl_scope *scope = ovl_innermost_scope(scene, component.index);
    ovl_walking walking;
    walking.walker = component.index;
    walking.def = &def;
    walking.ignore_events_flags = scope && scope->deferred && !scope->require_events;
    walking.blockers_only = false;
    walking.room = &world->walk_room;
    ovl_view all = ovl_view_of_all(scene, world->tracker.broadphase);
    ovl_contacts contacts = ovl_take_walk(&all, &walking, &world->tracker.hits);
    ovl_store_walk(scene, &walking);
    if (walking.half_height > 0)
        ovl_collision_changed(scene, component.index);
    ovl_move_def move = {.parts = OVL_POSITION,
                         .transform = {walking.gait.position, {0, 0, 0, 1}, {1, 1, 1}}};
    return ovl_finish_move(world, component.index, &move, &contacts);
}

ovl_status ovl_queue_walk(ovl_world *world, ovl_component component, const ovl_walk_def *given)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    ovl_walk_def def;
    OVL_TRY(accept_walk(world, component, given, &def));
    OVL_RECORD(world, queue_walk, component, &def);
    ovl_store_queued_walk(&world->scene, component.index, &def);
    return ovl_leave(world);
}

typedef struct bulk {
    ovl_scene *scene;
    ovl_bulk_walk_def def;
    _Atomic size_t bad_entry; // the first, or SIZE_MAX
    atomic_bool unordered;    // so a component may come twice
} bulk;

static void check_range(void *context, ovl_range range)
{
    bulk *job = context;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        ovl_component component = ovl_walker_at(&job->def, entry);
        ovl_walk_def walk = ovl_walk_at(&job->def, entry);
        if (check_walk(NULL, job->scene, component, &walk) != OVL_OK) {
            ovl_note_bad_entry(&job->bad_entry, entry);
            return;
        }
        if (entry > 0 && ovl_walker_at(&job->def, entry - 1).index >= component.index &&
            !atomic_load_explicit(&job->unordered, memory_order_relaxed))
            job->unordered = true;
    }
}

static void write_range(void *context, ovl_range range)
{
    const bulk *job = context;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        ovl_walk_def walk = ovl_walk_at(&job->def, entry);
        ovl_write_queued_walk(job->scene, ovl_walker_at(&job->def, entry).index, &walk);
    }
}

static ovl_status refuse_entry(ovl_world *world, const ovl_bulk_walk_def *def, size_t entry)
{
    ovl_refusal cause;
    ovl_walk_def walk = ovl_walk_at(def, entry);
    ovl_status status = check_walk(&cause, &world->scene, ovl_walker_at(def, entry), &walk);
    return OVL_REFUSE(&world->why, status, "entry %zu: %.160s", entry, cause.message);
}

static ovl_status accept_bulk(ovl_world *world, const ovl_bulk_walk_def *given, ovl_bulk_walk_def *def)
{
    OVL_TRY(ovl_enter(world));
    *def = ovl_default_bulk_walk_def();
    OVL_TRY(ovl_read_def(&world->why, def, given));
    OVL_TRY(ovl_check_list(&world->why, def->components, def->count, "components"));
    OVL_TRY(ovl_check_number_type(&world->why, def->number_type));
    return ovl_check_walk(&world->why, &(ovl_walk_def){.seconds = def->seconds});
}

ovl_status ovl_queue_walks(ovl_world *world, const ovl_bulk_walk_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    bulk job = {.bad_entry = SIZE_MAX};
    OVL_TRY(accept_bulk(world, given, &job.def));
    double start = ovl_seconds(), parallel_before = world->workers.parallel_seconds;
    job.scene = &world->scene;
    ovl_for_ranges(&world->workers, job.def.count, BULK_GRAIN, check_range, &job);
    if (job.bad_entry != SIZE_MAX) {
        if (bad_entry)
            *bad_entry = job.bad_entry;
        return refuse_entry(world, &job.def, job.bad_entry);
    }
    OVL_RECORD(world, queue_walks, &job.def);
    if (job.unordered) // one thread writes them all, so that the later entry wins
        write_range(&job, (ovl_range){0, 0, job.def.count});
    else
        ovl_for_ranges(&world->workers, job.def.count, BULK_GRAIN, write_range, &job);
    for (size_t entry = 0; entry < job.def.count; entry++)
        ovl_make_pending(job.scene, ovl_walker_at(&job.def, entry).index);
    job.scene->counts.sweeps_queued |= job.def.count > 0;
    ovl_count_submission(world, start, parallel_before);
    return ovl_leave(world);
}
