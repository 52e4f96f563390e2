// What the turns that are walks need beyond a sweep's.
//
// A sweep ends on its line, but a walk may be pushed, carried or dropped almost anywhere. So each is given a
// *leeway* round a guess at its end, and the turns are taken as if it kept to that. In the rare step where
// one strays, a later turn may have missed it, so the leeways are widened and the turns are taken again.
#pragma once

#include "character/walk.h"
#include "step/turn_order.h"

typedef struct ovl_worker_room {
    _Alignas(OVL_CACHE_LINE) ovl_walk_room room;
    OVL_ARRAY(ovl_walking) results; // of the walks that it has finished
} ovl_worker_room;

// All zeros is empty.
typedef struct ovl_step_walks {
    OVL_ARRAY(ovl_worker_room) rooms;
    OVL_ARRAY(ovl_shape) shapes; // see ovl_turn_view
    atomic_bool has_strayed;
} ovl_step_walks;

// Sets each walk's goal and leeway. False if memory ran out.
bool ovl_guess_walks(ovl_step_walks *self, ovl_turn_order *order, ovl_scene *scene, ovl_workers *workers);

// Where a worker is to put the result of its next walk. Null if memory ran out.
static inline ovl_walking *ovl_draft_walk(ovl_step_walks *self, ovl_memory *memory, uint32_t worker)
{
    ovl_worker_room *own = &self->rooms.items[worker];
    if (!OVL_RESERVE_MORE(memory, own->results, 1))
        return NULL;
    own->results.items[own->results.count].room = &own->room;
    return &own->results.items[own->results.count];
}

// Keeps that result, for a turn that is closing, and returns the state that the turn is to have.
ovl_turn_state ovl_keep_walk(ovl_step_walks *self, const ovl_turn_order *order, const ovl_scene *scene,
                             uint32_t worker);

// For when one has strayed, which has now happened so many times in this step. It drops the results.
void ovl_widen_leeways(ovl_step_walks *self, ovl_turn_order *order, const ovl_scene *scene, unsigned times);

// Once all turns are over, writes all but their positions to the scene.
void ovl_store_walks(const ovl_step_walks *self, const ovl_turn_order *order, ovl_scene *scene,
                     ovl_workers *workers);

void ovl_free_step_walks(ovl_step_walks *self, ovl_memory *memory);
