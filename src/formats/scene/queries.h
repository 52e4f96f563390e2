// The operations of a scene that ask the world something, and tell a sink its answer.
#pragma once

#include "formats/input/input.h"
#include "formats/scene/roster.h"

// Room for answers, kept from one query to the next. All zeros is empty.
typedef struct answer_room {
    ARRAY(ovl_component) overlaps;
    ARRAY(uint64_t) overlap_names;
    ARRAY(ovl_cast_hit) cast_hits;
    ARRAY(ovl_near_hit) near_hits;
    ARRAY(query_answer) answers;
    ovl_instant at;
} answer_room;

// The arrays that they fill are the room's.
probe ask_probe(answer_room *room, const ovl_world *world, const targets *found);
bool ask_query(answer_room *room, roster *known, const ovl_world *world, const operation *op,
               const targets *found, query *asked, problem *why);

void free_answer_room(answer_room *room);
