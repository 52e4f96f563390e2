// A buffer that grew item by item may end up nearly full, and would then grow again in some later
// step that is only a little busier. Growing it now keeps steady steps away from the allocator.
#include "tracking/plan.h"

// Even a buffer that has not been needed yet gets this many items, and a share of the step's size.
enum {
    LEAST_ROOM = 256,
    DUE_PER_ITEM = 32
};

#define KEEP_ROOM(array, count) keep_room(memory, &(array).raw, (count) + least, sizeof *(array).items)

static void keep_room(ovl_memory *memory, ovl_array *array, size_t count, size_t item_size)
{
    if (array->capacity < count + count / 2)
        ovl_array_grow(memory, array, count, item_size);
}

void ovl_keep_headroom(ovl_plan *plan, ovl_tracker *tracker)
{
    ovl_memory *memory = tracker->memory;
    ovl_scene *scene = tracker->scene;
    size_t least = ovl_smaller(LEAST_ROOM, scene->states.count) + plan->due.count / DUE_PER_ITEM;
    for (uint32_t i = 0; i < scene->broadphase.tree.workers->lanes; i++) {
        ovl_lane *lane = &plan->lanes.items[i];
        ovl_round_lists *lists = &plan->round_lists.items[i];
        for (int linked = 0; linked < 2; linked++) {
            KEEP_ROOM(lane->pairs[linked], lane->pairs[linked].count);
            KEEP_ROOM(lane->previous_pairs[linked], lane->pairs[linked].count);
        }
        KEEP_ROOM(lane->changes, lane->changes.count);
        KEEP_ROOM(lane->heads, lane->heads.count);
        KEEP_ROOM(lane->due_rigs, lane->due_rigs.count);
        KEEP_ROOM(lists->refreshed, lists->refreshed.count);
        KEEP_ROOM(lists->relinked, lists->relinked.count);
        KEEP_ROOM(lists->strays, lists->strays.count);
        if (lane->sweeps.count > 0) {
            KEEP_ROOM(lane->sweeps, lane->sweeps.count);
            KEEP_ROOM(lane->hits, lane->hits.count);
        }
    }
    KEEP_ROOM(scene->broadphase.stale, scene->broadphase.stale.count);
    KEEP_ROOM(tracker->links.pool.lines, tracker->links.pool.lines.count);
    KEEP_ROOM(tracker->stack, 0);
    ovl_sorter_reset(memory, scene->broadphase.tree.workers, &tracker->sorter, least);
}
