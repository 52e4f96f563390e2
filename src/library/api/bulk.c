// Queuing many moves from a caller's arrays: one parallel pass checks them all, and a second writes.
#include "api/world.h"

#include <stdio.h>

enum {
    BULK_GRAIN = 256
};

typedef struct bulk {
    ovl_scene *scene;
    ovl_bulk_move_def def;
    unsigned parts;
    uint32_t *listed;         // one for each entry: the component if it is newly pending, else OVL_NONE
    _Atomic size_t bad_entry; // the first, or SIZE_MAX
    atomic_bool unordered;    // so a component may come twice
    atomic_bool normalises;   // some rotation is not of unit length
    atomic_bool has_gaps;
} bulk;

// The caller's strides need not keep anything aligned.
static inline ovl_component component_at(const ovl_bulk_move_def *def, size_t entry)
{
    ovl_component component;
    memcpy(&component, (const char *)def->components + entry * def->component_stride, sizeof component);
    return component;
}

static inline double number_at(const ovl_bulk_move_def *def, const char *numbers, size_t index)
{
    if (def->number_type == OVL_FLOAT) {
        float number;
        memcpy(&number, numbers + index * sizeof number, sizeof number);
        return number;
    }
    double number;
    memcpy(&number, numbers + index * sizeof number, sizeof number);
    return number;
}

static inline ovl_vec3 position_at(const ovl_bulk_move_def *def, size_t entry)
{
    const char *at = (const char *)def->positions + entry * def->position_stride;
    return (ovl_vec3){number_at(def, at, 0), number_at(def, at, 1), number_at(def, at, 2)};
}

static inline ovl_quat rotation_at(const ovl_bulk_move_def *def, size_t entry)
{
    const char *at = (const char *)def->rotations + entry * def->rotation_stride;
    return (ovl_quat){number_at(def, at, 0), number_at(def, at, 1), number_at(def, at, 2),
                      number_at(def, at, 3)};
}

typedef void bulk_pass(bulk *job, ovl_range range, ovl_bulk_move_def def, unsigned parts);

OVL_SPECIALISED void specialise_numbers(bulk_pass *pass, bulk *job, ovl_range range, unsigned parts)
{
    ovl_bulk_move_def def = job->def;
    if (def.number_type == OVL_FLOAT) {
        pass(job, range, def, parts);
    } else {
        def.number_type = OVL_DOUBLE; // it is already, but now the compiler knows
        pass(job, range, def, parts);
    }
}

// Compiles a pass once more for each usual call, so that its tests of the definition fold away.
OVL_SPECIALISED void specialise(bulk_pass *pass, bulk *job, ovl_range range)
{
    if (job->parts == OVL_POSITION)
        specialise_numbers(pass, job, range, OVL_POSITION);
    else if (job->parts == OVL_ROTATION)
        pass(job, range, job->def, OVL_ROTATION);
    else
        specialise_numbers(pass, job, range, OVL_POSITION | OVL_ROTATION);
}

// One comparison passes nearly every position.
static inline bool is_position_valid(const ovl_bulk_move_def *def, size_t entry)
{
    ovl_vec3 size = ovl_abs(position_at(def, entry));
    return OVL_LIKELY(isless(size.x + size.y + size.z, OVL_MAX_COORDINATE)) || ovl_is_in_range(size);
}

OVL_NOINLINE static bool can_normalise(bulk *job, size_t entry)
{
    if (!atomic_load_explicit(&job->normalises, memory_order_relaxed))
        job->normalises = true;
    return ovl_is_rotation(rotation_at(&job->def, entry));
}

static inline bool is_rotation_valid(bulk *job, const ovl_bulk_move_def *def, size_t entry)
{
    return OVL_LIKELY(ovl_is_unit(rotation_at(def, entry))) || can_normalise(job, entry);
}

OVL_SPECIALISED void check_as(bulk *job, ovl_range range, ovl_bulk_move_def def, unsigned parts)
{
    const ovl_state *states = job->scene->states.items;
    const size_t slot_count = job->scene->states.count, ahead = ovl_slot_lookahead(job->scene);
    int64_t previous = range.begin ? (int64_t)component_at(&def, range.begin - 1).index : -1, steps = 0;
    for (size_t entry = range.begin; entry < range.end; entry++) {
        ovl_component component = component_at(&def, entry);
        if (parts & OVL_POSITION)
            ovl_prefetch_ahead(def.positions, (entry + ahead) * def.position_stride);
        if (parts & OVL_ROTATION)
            ovl_prefetch_ahead(def.rotations, (entry + ahead) * def.rotation_stride);
        if (component.index >= slot_count || !ovl_is_current(&states[component.index], component) ||
            (parts & OVL_POSITION && !is_position_valid(&def, entry)) ||
            (parts & OVL_ROTATION && !is_rotation_valid(job, &def, entry))) {
            ovl_note_bad_entry(&job->bad_entry, entry);
            return;
        }
        steps |= component.index - previous - 1;
        previous = component.index;
    }
    if (steps < 0)
        job->unordered = true;
}

static void check_range(void *job, ovl_range range)
{
    specialise(check_as, job, range);
}

static ovl_status refuse_entry(ovl_world *world, const ovl_bulk_move_def *def, size_t entry)
{
    if (!ovl_is_component(&world->scene, component_at(def, entry)))
        return OVL_REFUSE(&world->why, OVL_ERROR_STALE_HANDLE,
                          "entry %zu: the component is null or destroyed", entry);
    char what[64];
    bool position = def->positions && !ovl_is_in_range(position_at(def, entry));
    snprintf(what, sizeof what, "entry %zu: the %s", entry, position ? "position" : "rotation");
    return position ? ovl_check_vector(&world->why, position_at(def, entry), what)
                    : ovl_check_rotation(&world->why, rotation_at(def, entry), what);
}

OVL_SPECIALISED void write_as(bulk *job, ovl_range range, ovl_bulk_move_def def, unsigned parts)
{
    ovl_scene *scene = job->scene;
    ovl_vec3 *goals = scene->goals.items;
    uint32_t *listed = job->listed;
    ovl_state *states = scene->states.items;
    const size_t ahead = ovl_slot_lookahead(scene);
    bool normalises = job->normalises, has_gaps = false;
    const uint8_t given = ovl_with_parts(0, job->parts, def.relative, def.sweep);
    for (size_t entry = range.begin; entry < range.end; entry++) {
        uint32_t slot = component_at(&def, entry).index;
        ovl_state *state = &states[slot];
        if (parts & OVL_POSITION) {
            ovl_prefetch_ahead(&goals[slot], ahead * sizeof *goals);
            goals[slot] = position_at(&def, entry);
        }
        if (parts & OVL_ROTATION) {
            ovl_prefetch_ahead(&scene->queued_rotations.items[slot], ahead * sizeof(ovl_quat));
            scene->queued_rotations.items[slot] =
                normalises ? ovl_normalise(rotation_at(&def, entry)) : rotation_at(&def, entry);
        }
        if (OVL_UNLIKELY(state->pending)) {
            state->queued = ovl_with_parts(state->queued, job->parts, job->def.relative, job->def.sweep);
            listed[entry] = OVL_NONE;
            has_gaps = true;
        } else { // so nothing is queued
            state->queued = given;
            state->pending = true;
            listed[entry] = slot;
        }
    }
    if (has_gaps)
        job->has_gaps = true;
}

// The rare chores have loops of their own, so that the main one can keep everything in registers.
static void write_range(void *context, ovl_range range)
{
    bulk *job = context;
    ovl_scene *scene = job->scene;
    for (size_t entry = range.begin; ovl_is_watched(&scene->slot_pages) && entry < range.end; entry++)
        ovl_will_write(&scene->slot_pages, component_at(&job->def, entry).index);
    for (size_t entry = range.begin; job->def.sweep && scene->nodes.count > 0 && entry < range.end; entry++)
        if (ovl_has(scene, component_at(&job->def, entry).index, OVL_HAS_NODE))
            ovl_store_sweep_ignores(scene, component_at(&job->def, entry).index, NULL, 0);
    specialise(write_as, job, range);
}

// If a component may come twice, one thread writes them all, so that the later entry wins.
static void write_entries(ovl_world *world, bulk *job)
{
    ovl_indices *pending = &world->scene.pending;
    size_t count = job->def.count;
    if (!OVL_RESERVE_MORE(&world->memory, *pending, count) ||
        (job->parts & OVL_ROTATION && !ovl_ensure_queued_rotations(&world->scene)))
        return;
    job->listed = pending->items + pending->count;
    if (job->unordered)
        write_range(job, (ovl_range){0, 0, count});
    else
        ovl_for_ranges(&world->workers, count, BULK_GRAIN, write_range, job);
    if (job->has_gaps) {
        count = 0;
        for (size_t entry = 0; entry < job->def.count; entry++) {
            job->listed[count] = job->listed[entry];
            count += job->listed[entry] != OVL_NONE;
        }
    }
    pending->count += count;
    world->scene.counts.sweeps_queued |= job->def.sweep;
}

static void prefetch_entries(const void *first, size_t stride, size_t count)
{
    size_t step = stride < OVL_CACHE_LINE ? OVL_CACHE_LINE : stride;
    for (size_t offset = 0; first && offset < count * stride; offset += step)
        ovl_prefetch_scattered((const char *)first + offset);
}

static void prefetch_small_world(const ovl_world *world, const ovl_bulk_move_def *def)
{
    const ovl_scene *scene = &world->scene;
    if (!ovl_is_worth_prefetching(scene, def->count))
        return;
    prefetch_entries(def->components, def->component_stride, def->count);
    prefetch_entries(def->positions, def->position_stride, def->count);
    prefetch_entries(def->rotations, def->rotation_stride, def->count);
    ovl_prefetch_array(&scene->states.raw);
    ovl_prefetch_scattered_bytes(world, sizeof *world);
    ovl_prefetch_array(&scene->goals.raw);
    prefetch_entries(scene->pending.items, sizeof(uint32_t),
                     ovl_smaller(def->count, scene->pending.capacity));
}

static ovl_status accept_def(ovl_world *world, const ovl_bulk_move_def *given, ovl_bulk_move_def *def)
{
    *def = ovl_default_bulk_move_def();
    OVL_TRY(ovl_read_def(&world->why, def, given));
    OVL_TRY(ovl_check_list(&world->why, def->components, def->count, "components"));
    OVL_TRY(ovl_check_number_type(&world->why, def->number_type));
    if (def->relative && def->sweep)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "a relative move cannot sweep");
    if (def->count > 0 && !def->positions && !def->rotations)
        return OVL_REFUSE(&world->why, OVL_ERROR_INVALID_ARGUMENT, "positions and rotations are both null");
    size_t number = def->number_type == OVL_FLOAT ? sizeof(float) : sizeof(double);
    def->component_stride = def->component_stride ? def->component_stride : sizeof(ovl_component);
    def->position_stride = def->position_stride ? def->position_stride : 3 * number;
    def->rotation_stride = def->rotation_stride ? def->rotation_stride : 4 * number;
    def->sweep = def->sweep && def->positions;
    return OVL_OK;
}

ovl_status ovl_queue_moves(ovl_world *world, const ovl_bulk_move_def *given, size_t *bad_entry)
{
    OVL_USE_DEFAULT_MODE_IN(world);
    bulk job = {.bad_entry = SIZE_MAX};
    OVL_TRY(ovl_enter(world));
    OVL_TRY(accept_def(world, given, &job.def));
    prefetch_small_world(world, &job.def);
    double start = ovl_seconds(), parallel_before = world->workers.parallel_seconds;
    job.scene = &world->scene;
    job.parts = (job.def.positions ? OVL_POSITION : 0U) | (job.def.rotations ? OVL_ROTATION : 0U);

    ovl_for_ranges(&world->workers, job.def.count, BULK_GRAIN, check_range, &job);
    if (job.bad_entry != SIZE_MAX) {
        if (bad_entry)
            *bad_entry = job.bad_entry;
        return refuse_entry(world, &job.def, job.bad_entry);
    }
    OVL_RECORD(world, queue_moves, given);
    if (job.def.count > 0)
        write_entries(world, &job);
    ovl_count_submission(world, start, parallel_before);
    return ovl_leave(world);
}
