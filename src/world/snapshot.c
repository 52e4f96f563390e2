// Saving and restoring. The state is arrays that refer to each other by index, so both are plain
// copies. The broadphase and the cached pairs go too: copying them is cheaper than finding them again.
#include "world/world.h"

struct ovl_snapshot {
    ovl_memory memory;
    OVL_ARRAY(unsigned char) bytes;
};

// A member of the world: a value of `size` bytes, or an array of items of that size.
typedef struct member {
    uint32_t offset, size;
} member;

#define VALUE(name)                                             \
    {                                                           \
        offsetof(ovl_world, name), sizeof((ovl_world *)0)->name \
    }
#define ARRAY(name)                                                     \
    {                                                                   \
        offsetof(ovl_world, name), sizeof *((ovl_world *)0)->name.items \
    }

static const member values[] = {
    VALUE(frame),
    VALUE(pull_back),
    VALUE(busiest_step),
    VALUE(steps_since_busiest),
    VALUE(scene.counts),
    VALUE(scene.pool.spare),
    VALUE(scene.broadphase.origin),
    VALUE(scene.broadphase.now),
    VALUE(scene.broadphase.tree.root),
    VALUE(scene.broadphase.tree.height),
    VALUE(scene.broadphase.tree.typical_size),
    VALUE(scene.broadphase.tree.wear),
    VALUE(scene.broadphase.tree.built_leaves),
    VALUE(tracker.links.pool.spare),
    VALUE(tracker.links.positions.used),
    VALUE(tracker.links.actor_pairs.used),
    VALUE(tracker.links.count),
};

static const member arrays[] = {
    ARRAY(scene.states),
    ARRAY(scene.bodies),
    ARRAY(scene.goals),
    ARRAY(scene.pairings),
    ARRAY(scene.orders),
    ARRAY(scene.rig_indices),
    ARRAY(scene.fellows),
    ARRAY(scene.edited),
    ARRAY(scene.rigs),
    ARRAY(scene.actors),
    ARRAY(scene.pool.lines),
    ARRAY(scene.spare_components),
    ARRAY(scene.spare_rigs),
    ARRAY(scene.spare_actors),
    ARRAY(scene.dead_components),
    ARRAY(scene.dead_actors),
    ARRAY(scene.pending),
    ARRAY(scene.queued_plays),
    ARRAY(scene.broadphase.bounds),
    ARRAY(scene.broadphase.stale),
    ARRAY(scene.broadphase.tree.proxies),
    ARRAY(scene.broadphase.tree.nodes),
    ARRAY(tracker.links.parties),
    ARRAY(tracker.links.pool.lines),
    ARRAY(tracker.links.positions.entries),
    ARRAY(tracker.links.actor_pairs.entries),
    ARRAY(tracker.delivery.pending.events),
    ARRAY(tracker.delivery.pending.contacts),
};

enum {
    VALUE_COUNT = sizeof values / sizeof *values,
    ARRAY_COUNT = sizeof arrays / sizeof *arrays
};

static ovl_array *array_in(const ovl_world *world, size_t index)
{
    return (ovl_array *)((char *)world + arrays[index].offset);
}

void ovl_free_state(ovl_world *world)
{
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        ovl_array_free(&world->memory, array_in(world, i));
}

ovl_status ovl_create_snapshot(const ovl_allocator *allocator, ovl_snapshot **out)
{
    ovl_memory memory;
    if (!out || !ovl_memory_init(&memory, allocator))
        return OVL_ERROR_INVALID_ARGUMENT;
    *out = ovl_allocate(&memory, sizeof **out);
    if (!*out)
        return OVL_ERROR_OUT_OF_MEMORY;
    **out = (ovl_snapshot){.memory = memory};
    return OVL_OK;
}

void ovl_destroy_snapshot(ovl_snapshot *snapshot)
{
    if (!snapshot)
        return;
    ovl_memory memory = snapshot->memory;
    ovl_array_free(&memory, &snapshot->bytes.raw);
    ovl_release(&memory, snapshot, sizeof *snapshot);
}

size_t ovl_snapshot_size(const ovl_snapshot *snapshot)
{
    return snapshot ? snapshot->bytes.count : 0;
}

static size_t size_needed(const ovl_world *world)
{
    size_t size = 2 * sizeof(size_t) + ovl_cached_pair_count(&world->plan) * sizeof(ovl_pair);
    for (size_t i = 0; i < VALUE_COUNT; i++)
        size += values[i].size;
    for (size_t i = 0; i < ARRAY_COUNT; i++)
        size += sizeof(size_t) + array_in(world, i)->count * arrays[i].size;
    return size;
}

static void put(ovl_snapshot *snapshot, const void *bytes, size_t size)
{
    OVL_APPEND(&snapshot->memory, snapshot->bytes, bytes, size);
}

ovl_status ovl_save(const ovl_world *world, ovl_snapshot *snapshot)
{
    OVL_TRY(snapshot ? ovl_world_status(world) : OVL_ERROR_INVALID_ARGUMENT);
    if (ovl_in_callback(world))
        return OVL_ERROR_IN_CALLBACK;
    size_t size = size_needed(world);
    snapshot->memory.failed = false;
    if (!OVL_RESERVE(&snapshot->memory, snapshot->bytes, size))
        return OVL_ERROR_OUT_OF_MEMORY;

    snapshot->bytes.count = 0;
    for (int linked = 0; linked < 2; linked++) {
        put(snapshot, &(size_t){ovl_count_pairs(&world->plan, linked)}, sizeof(size_t));
        ovl_plan_collect_pairs(&world->plan, &snapshot->memory, linked, &snapshot->bytes.raw);
    }
    for (size_t i = 0; i < VALUE_COUNT; i++)
        put(snapshot, (const char *)world + values[i].offset, values[i].size);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        const ovl_array *array = array_in(world, i);
        put(snapshot, &array->count, sizeof array->count);
        put(snapshot, array->items, array->count * arrays[i].size);
    }
    return OVL_OK;
}

// Reads a count, and steps over that many items. Returns the first.
static const void *take_items(const unsigned char **cursor, size_t item_size, size_t *count)
{
    memcpy(count, *cursor, sizeof *count);
    const void *items = *cursor + sizeof *count;
    *cursor += sizeof *count + *count * item_size;
    return items;
}

ovl_status ovl_restore(ovl_world *world, const ovl_snapshot *snapshot)
{
    if (!world || ovl_snapshot_size(snapshot) == 0)
        return ovl_refuse(world, OVL_ERROR_INVALID_ARGUMENT, "the snapshot is null or holds nothing");
    if (ovl_in_callback(world))
        return ovl_refuse_plainly(world, OVL_ERROR_IN_CALLBACK);
    world->memory.failed = false;

    const unsigned char *cursor = snapshot->bytes.items;
    size_t count;
    for (int linked = 0; linked < 2; linked++) {
        const ovl_pair *pairs = take_items(&cursor, sizeof *pairs, &count);
        ovl_plan_deal_pairs(&world->plan, &world->memory, world->workers.lanes, linked, pairs, count);
    }
    for (size_t i = 0; i < VALUE_COUNT; cursor += values[i++].size)
        memcpy((char *)world + values[i].offset, cursor, values[i].size);
    for (size_t i = 0; i < ARRAY_COUNT; i++) {
        const void *items = take_items(&cursor, arrays[i].size, &count);
        array_in(world, i)->count = 0;
        ovl_array_append(&world->memory, array_in(world, i), items, count, arrays[i].size);
    }

    world->tracker.stack.count = world->tracker.hits.count = 0; // a failed call may have left some
    world->tracker.delivery.delivered = world->tracker.delivery.pending.events.count;
    ovl_clear_log(&world->finished);
    world->finished_frame = world->frame;
    return ovl_leave(world);
}
