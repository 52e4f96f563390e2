// The bookkeeping that every peer lacks: an exact test of its candidates, and a diff with the last frame.
#include "bench/peers/peers.h"

#include "support/memory.h"

#include <math.h>

enum {
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

// What the frame did to a box. One that was removed counts as that even if its id was added again.
enum {
    MOVED = 1,
    REMOVED = 2
};

typedef struct exact_box {
    double centre[3], half[3];
} exact_box;

typedef ARRAY(uint64_t) pair_array;

struct peer_world {
    const peer_module *module;
    void *peer;
    uint32_t id_limit;
    exact_box *boxes;
    uint8_t *changes;
    pair_array linked; // ascending
    pair_array found, spare, begins, ends;
};

peer_world *create_peer_world(const peer_module *module, const peer_setup *setup, problem *why)
{
    void *peer = module->create(setup);
    if (!peer) {
        fail(why, "the peer's library was built with other options than its headers give");
        return NULL;
    }
    peer_world *world = allocate(1, sizeof *world);
    world->module = module;
    world->peer = peer;
    world->id_limit = setup->id_limit;
    world->boxes = allocate(setup->id_limit, sizeof *world->boxes);
    world->changes = allocate(setup->id_limit, sizeof *world->changes);
    return world;
}

void destroy_peer_world(peer_world *world)
{
    world->module->destroy(world->peer);
    free(world->boxes);
    free(world->changes);
    array_free(&world->linked);
    array_free(&world->found);
    array_free(&world->spare);
    array_free(&world->begins);
    array_free(&world->ends);
    free(world);
}

static void record_boxes(peer_world *world, const flat_box *boxes, size_t count)
{
    for (const flat_box *box = boxes; count-- > 0; box++) {
        memcpy(world->boxes[box->id].centre, box->centre, sizeof box->centre);
        memcpy(world->boxes[box->id].half, box->half, sizeof box->half);
        world->changes[box->id] |= MOVED;
    }
}

static void forget_changes(peer_world *world, const flat_frame *frame)
{
    for (size_t i = 0; i < frame->removed_count; i++)
        world->changes[frame->removed[i]] = 0;
    for (size_t i = 0; i < frame->added_count; i++)
        world->changes[frame->added[i].id] = 0;
    for (size_t i = 0; i < frame->moved_count; i++)
        world->changes[frame->moved[i].id] = 0;
}

// Rounds as Overlap's test of two unrotated boxes does, so that both agree on boxes that only touch.
static bool intersect(const exact_box *first, const exact_box *second)
{
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= fabs(second->centre[axis] - first->centre[axis]) <= first->half[axis] + second->half[axis];
    return all;
}

static void keep_intersecting(peer_world *world, const candidates *given)
{
    pair_array *found = &world->found;
    found->count = 0;
    for (const pair_list *list = given->lists; list < given->lists + given->list_count; list++) {
        array_reserve(found, found->count + list->count);
        for (size_t i = 0; i < list->count; i++) {
            uint64_t pair = list->pairs[i];
            found->items[found->count] = pair;
            found->count += intersect(&world->boxes[pair >> 32], &world->boxes[(uint32_t)pair]);
        }
    }
}

static void swap_arrays(pair_array *first, pair_array *second)
{
    pair_array held = *first;
    *first = *second;
    *second = held;
}

static void sort_by_digit(pair_array *pairs, pair_array *spare, unsigned shift)
{
    uint32_t starts[DIGIT_VALUES + 1] = {0};
    for (size_t i = 0; i < pairs->count; i++)
        starts[(pairs->items[i] >> shift) % DIGIT_VALUES + 1]++;
    for (size_t digit = 1; digit < DIGIT_VALUES; digit++)
        starts[digit] += starts[digit - 1];
    array_reserve(spare, pairs->count);
    for (size_t i = 0; i < pairs->count; i++)
        spare->items[starts[(pairs->items[i] >> shift) % DIGIT_VALUES]++] = pairs->items[i];
    spare->count = pairs->count;
    swap_arrays(pairs, spare);
}

// A radix sort, over only the digits that ids can have.
static void sort_found(peer_world *world)
{
    for (unsigned half = 0; half < 64; half += 32)
        for (unsigned shift = 0; (uint64_t)world->id_limit >> shift > 0; shift += DIGIT_BITS)
            sort_by_digit(&world->found, &world->spare, half + shift);
}

static void diff(peer_world *world)
{
    const pair_array *old = &world->linked;
    const pair_array *found = &world->found;
    pair_array *next = &world->spare;
    array_reserve(next, old->count + found->count);
    next->count = world->begins.count = world->ends.count = 0;
    for (size_t i = 0, k = 0; i < old->count || k < found->count;) {
        bool was = i < old->count && (k == found->count || old->items[i] <= found->items[k]);
        uint64_t pair = was ? old->items[i++] : found->items[k];
        bool is = false;
        for (; k < found->count && found->items[k] == pair; k++)
            is = true;
        unsigned changes = world->changes[pair >> 32] | world->changes[(uint32_t)pair];
        bool lasts = was && (changes == 0 || (is && changes == MOVED));
        if (was && !lasts)
            array_push(&world->ends, pair);
        if (is && !lasts)
            array_push(&world->begins, pair);
        if (is || lasts)
            next->items[next->count++] = pair;
    }
    swap_arrays(&world->linked, next);
}

bool step_peer_world(peer_world *world, const flat_frame *frame, double seconds_allowed, peer_events *events)
{
    candidates given;
    if (!world->module->step(world->peer, frame, seconds_allowed, &given))
        return false;
    for (size_t i = 0; i < frame->removed_count; i++)
        world->changes[frame->removed[i]] = REMOVED;
    record_boxes(world, frame->added, frame->added_count);
    record_boxes(world, frame->moved, frame->moved_count);
    keep_intersecting(world, &given);
    sort_found(world);
    diff(world);
    forget_changes(world, frame);
    *events = (peer_events){{world->begins.items, world->begins.count},
                            {world->ends.items, world->ends.count},
                            given.threads_used};
    return true;
}
