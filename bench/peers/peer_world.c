// The bookkeeping that every peer lacks: an exact test of its candidates, and a diff with the last frame.
#include "bench/peers/peers.h"

#include "formats/input/flat.h"
#include "support/memory.h"

#include <assert.h>
#include <math.h>

enum {
    DIGIT_BITS = 11,
    DIGIT_VALUES = 1 << DIGIT_BITS
};

// What the frame did to a box, and what the box is. One that was removed counts as that even if its id
// was added again.
enum {
    MOVED = 1,
    REMOVED = 2,
    CHANGES = MOVED | REMOVED,
    PRESENT = 4,
    RESTING = 8
};

typedef ARRAY(uint64_t) pair_array;

struct peer_world {
    const peer *peer;
    void *engine;
    uint32_t id_limit;
    flat_box *boxes;
    uint8_t *flags;
    pair_array linked; // ascending
    pair_array found, spare, begins, ends;
    pair_array kept, gained, lost; // entries, of a module that gives changes; ascending
    ARRAY(ovl_engine_hit) hits;
    ARRAY(double) centres;
};

peer_world *create_peer_world(const peer *engine, const ovl_engine_setup *setup, problem *why)
{
    void *state = engine->module->create(setup);
    if (!state) {
        fail(why, "%s could not create its engine", engine->name);
        return NULL;
    }
    peer_world *world = allocate(1, sizeof *world);
    world->peer = engine;
    world->engine = state;
    world->id_limit = setup->id_limit;
    world->boxes = allocate(setup->id_limit, sizeof *world->boxes);
    world->flags = allocate(setup->id_limit, sizeof *world->flags);
    return world;
}

void destroy_peer_world(peer_world *world)
{
    world->peer->module->destroy(world->engine);
    free(world->boxes);
    free(world->flags);
    array_free(&world->linked);
    array_free(&world->found);
    array_free(&world->spare);
    array_free(&world->begins);
    array_free(&world->ends);
    array_free(&world->kept);
    array_free(&world->gained);
    array_free(&world->lost);
    array_free(&world->hits);
    array_free(&world->centres);
    free(world);
}

static void record_boxes(peer_world *world, const flat_box *boxes, size_t count)
{
    for (const flat_box *box = boxes; count-- > 0; box++) {
        world->boxes[box->id] = *box;
        world->flags[box->id] |= MOVED | PRESENT | (box->resting ? RESTING : 0);
    }
}

static void forget_changes(peer_world *world, const flat_frame *frame)
{
    for (size_t i = 0; i < frame->removed_count; i++)
        world->flags[frame->removed[i]] &= PRESENT | RESTING;
    for (size_t i = 0; i < frame->added_count; i++)
        world->flags[frame->added[i].id] &= PRESENT | RESTING;
    for (size_t i = 0; i < frame->moved_count; i++)
        world->flags[frame->moved[i].id] &= PRESENT | RESTING;
}

// Rounds as Overlap's test of two unrotated boxes does, so that both agree on boxes that only touch.
static bool boxes_intersect(const flat_box *first, const flat_box *second)
{
    bool all = true;
    for (int axis = 0; axis < 3; axis++)
        all &= fabs(second->centre[axis] - first->centre[axis]) <= first->half[axis] + second->half[axis];
    return all;
}

static bool shapes_overlap(const flat_frame *frame, const flat_box *first, const flat_box *second)
{
    const ovl_engine_shape *one = &frame->shapes[first->id], *other = &frame->shapes[second->id];
    if (one->actor == other->actor || !(frame->meets[one->channel] >> other->channel & 1))
        return false;
    ovl_placed_shape asking = unflatten(first, one), asked = unflatten(second, other);
    ovl_gap gap;
    return ovl_measure_gap(&asking, &asked, &gap) == OVL_OK && gap.distance <= 0;
}

static bool pair_overlaps(const peer_world *world, const flat_frame *frame, uint32_t low, uint32_t high)
{
    if (low == high || (world->flags[low] & world->flags[high] & (PRESENT | RESTING)) != PRESENT)
        return false;
    const flat_box *first = &world->boxes[low], *second = &world->boxes[high];
    return frame->shapes ? shapes_overlap(frame, first, second) : boxes_intersect(first, second);
}

static bool check_id(const peer_world *world, uint32_t id, problem *why)
{
    return id < world->id_limit || fail(why, "%s found a pair with id %u, but ids are below %u",
                                        world->peer->name, id, world->id_limit);
}

static bool keep_overlapping(peer_world *world, const flat_frame *frame, const ovl_engine_pairs *list,
                             problem *why)
{
    pair_array *found = &world->found;
    array_reserve(found, found->count + list->count);
    for (size_t i = 0; i < list->count; i++) {
        uint32_t first = list->pairs[i].first, second = list->pairs[i].second;
        uint32_t low = first < second ? first : second, high = first ^ second ^ low;
        if (!check_id(world, high, why))
            return false;
        found->items[found->count] = (uint64_t)low << 32 | high;
        found->count += list->certain || pair_overlaps(world, frame, low, high);
    }
    return true;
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

// A radix sort, over only the digits that a half below `limit` can have.
static void sort_pairs(pair_array *pairs, pair_array *spare, uint64_t limit)
{
    for (unsigned half = 0; half < 64; half += 32)
        for (unsigned shift = 0; limit >> shift > 0; shift += DIGIT_BITS)
            sort_by_digit(pairs, spare, half + shift);
}

// This and take_changes leave the overlapping pairs of the boxes that changed in `found`, ascending.
static bool take_pairs(peer_world *world, const flat_frame *frame, const ovl_engine_found *given,
                       problem *why)
{
    for (size_t i = 0; i < given->list_count; i++)
        if (!keep_overlapping(world, frame, &given->lists[i], why))
            return false;
    sort_pairs(&world->found, &world->spare, world->id_limit);
    return true;
}

// An entry is a pair whose lower half has moved up a bit, to make room for whether it is certain.
static bool list_entries(peer_world *world, const ovl_engine_found *given, pair_array *entries, problem *why)
{
    assert(world->id_limit <= INT32_MAX);
    entries->count = 0;
    for (size_t k = 0; k < given->list_count; k++) {
        const ovl_engine_pairs *list = &given->lists[k];
        for (size_t i = 0; i < list->count; i++) {
            uint32_t first = list->pairs[i].first, second = list->pairs[i].second;
            uint32_t low = first < second ? first : second, high = first ^ second ^ low;
            if (!check_id(world, high, why))
                return false;
            array_push(entries, (uint64_t)low << 32 | high << 1 | list->certain);
        }
    }
    sort_pairs(entries, &world->spare, 2 * (uint64_t)world->id_limit);
    return true;
}

// Whether the entries from `*next` on have this one's pair. It passes over those up to the last that has.
static bool pass_entry(const pair_array *entries, size_t *next, uint64_t entry)
{
    while (*next < entries->count && entries->items[*next] <= (entry | 1))
        ++*next;
    return *next > 0 && entries->items[*next - 1] >> 1 == entry >> 1;
}

static bool take_changes(peer_world *world, const flat_frame *frame, const ovl_engine_found *given,
                         problem *why)
{
    const pair_array *old = &world->kept, *gained = &world->gained;
    ovl_engine_found dropped = {0};
    if (!list_entries(world, given, &world->gained, why))
        return false;
    world->peer->module->lost_pairs(world->engine, &dropped);
    if (!list_entries(world, &dropped, &world->lost, why))
        return false;

    pair_array *next = &world->spare;
    array_reserve(next, old->count + gained->count);
    next->count = 0;
    for (size_t i = 0, k = 0, lost = 0; i < old->count || k < gained->count;) {
        bool is_old = i < old->count && (k == gained->count || old->items[i] <= (gained->items[k] | 1));
        uint64_t entry = is_old ? old->items[i++] : gained->items[k];
        uint32_t low = (uint32_t)(entry >> 32), high = (uint32_t)entry >> 1;
        unsigned changes = (world->flags[low] | world->flags[high]) & CHANGES;
        if (pass_entry(gained, &k, entry))
            entry = gained->items[k - 1];
        else if ((changes & REMOVED) || pass_entry(&world->lost, &lost, entry))
            continue;
        next->items[next->count++] = entry;
        if (changes && ((entry & 1) || pair_overlaps(world, frame, low, high)))
            array_push(&world->found, (uint64_t)low << 32 | high);
    }
    swap_arrays(&world->kept, next);
    return true;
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
        unsigned changes = (world->flags[pair >> 32] | world->flags[(uint32_t)pair]) & CHANGES;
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

static bool fail_in(const peer_world *world, const flat_frame *frame, problem *why)
{
    return fail(why, "%s failed in frame %lld", world->peer->name, (long long)frame->frame);
}

static bool walk_peer_world(peer_world *world, const flat_frame *frame, peer_events *events, problem *why)
{
    array_resize(&world->centres, 3 * frame->walking->count);
    *events =
        (peer_events){.centres = world->centres.items,
                      .threads_used = world->peer->module->walk(world->engine, frame, world->centres.items)};
    return events->threads_used > 0 || fail_in(world, frame, why);
}

bool step_peer_world(peer_world *world, const flat_frame *frame, double seconds_allowed, peer_events *events,
                     problem *why)
{
    if (frame->walking)
        return walk_peer_world(world, frame, events, why);
    const ovl_engine *module = world->peer->module;
    ovl_engine_found given = {0};
    if (!module->step(world->engine, frame, seconds_allowed, &given))
        return fail_in(world, frame, why);
    for (size_t i = 0; i < frame->removed_count; i++)
        world->flags[frame->removed[i]] = REMOVED;
    record_boxes(world, frame->added, frame->added_count);
    record_boxes(world, frame->moved, frame->moved_count);
    world->found.count = 0;
    if (!(module->features & OVL_ENGINE_CHANGES ? take_changes : take_pairs)(world, frame, &given, why))
        return false;
    diff(world);
    forget_changes(world, frame);

    array_resize(&world->hits, frame->ray_count);
    uint32_t casters =
        frame->ray_count ? module->cast_rays(world->engine, frame->rays, frame->ray_count, world->hits.items)
                         : 0;
    *events = (peer_events){.begins = {world->begins.items, world->begins.count},
                            .ends = {world->ends.items, world->ends.count},
                            .hits = world->hits.items,
                            .threads_used = casters > given.threads_used ? casters : given.threads_used};
    return true;
}
