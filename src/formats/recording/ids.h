// The ids of a recording's components and actors.
//
// An id is the recorded name, or else the user data in decimal. A game may give many things the same one, so
// while an earlier holder lives, a later one gets its handle added, as in "7#c12". In the replay, a thing's
// user data is the number of its id.
#pragma once

#include "support/id_table.h"

#include <overlap/overlap.h>

// What was last known of a slot.
typedef struct slot_id {
    uint32_t generation, id;
    uint64_t save; // the latest that had it
} slot_id;

// Set `world`, and leave the rest zero. Each pair of arrays is for components, then actors.
typedef struct recorded_ids {
    const ovl_world *world;
    bool permanent; // a thing keeps its first id when it is given new user data
    id_table table;
    ARRAY(slot_id) slots[2];
    ARRAY(uint32_t) holders[2]; // by id: the slot that last took it
} recorded_ids;

// The body of an ovl_identify_function.
uint32_t identify_recorded(recorded_ids *ids, const ovl_identity_info *info);

void free_recorded_ids(recorded_ids *ids);
