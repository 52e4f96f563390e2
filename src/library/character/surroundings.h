// What is near a character during one walk, gathered into its frame.
//
// Each question first makes sure that all that can matter to it has been gathered. An answer is the least
// over the obstacles, in an order that follows from geometry alone. So it depends neither on how much else
// was gathered, nor on the order in which blockers were found or created.
#pragma once

#include "character/sieve.h"
#include "query/view.h"
#include "scene/contacts.h"

// Room that one walk after another may use. All zeros is empty.
typedef struct ovl_walk_room {
    OVL_ARRAY(ovl_obstacle) obstacles;
    OVL_ARRAY(ovl_sieve) sieves; // for each four of them
    OVL_ARRAY(ovl_vec3) corners; // of the polytopes, in their order
    OVL_ARRAY(ovl_plane) faces;  // likewise
    ovl_indices triggers;        // what the character may touch
    ovl_hits hits;
} ovl_walk_room;

void ovl_free_walk_room(ovl_walk_room *room, ovl_memory *memory);

// +Z is the character's up, and the origin is where the base of its core was as the walk began.
typedef struct ovl_frame3 {
    ovl_vec3 centre; // of the capsule then, in the world
    double depth;    // of the origin below that
    bool is_tilted;  // otherwise it has the world's axes
    ovl_quat rotation;
    ovl_basis axes; // only if it is tilted
} ovl_frame3;

static inline ovl_vec3 ovl_into_frame(const ovl_frame3 *frame, ovl_vec3 direction)
{
    return frame->is_tilted ? ovl_into_basis(&frame->axes, direction) : direction;
}

// Adding zero turns -0 into 0.
static inline ovl_vec3 ovl_out_of_frame(const ovl_frame3 *frame, ovl_vec3 direction)
{
    return ovl_grow(frame->is_tilted ? ovl_out_of_basis(&frame->axes, direction) : direction, 0);
}

static inline ovl_vec3 ovl_point_in_world(const ovl_frame3 *frame, ovl_vec3 point)
{
    point.z -= frame->depth;
    return ovl_add(frame->centre, ovl_out_of_frame(frame, point));
}

// The half extents, along the world's axes, of a box in the frame.
static inline ovl_vec3 ovl_reach_in_world(const ovl_frame3 *frame, ovl_vec3 reach)
{
    if (!frame->is_tilted)
        return reach;
    const ovl_basis *axes = &frame->axes;
    return ovl_out_of_basis(&(ovl_basis){ovl_abs(axes->x), ovl_abs(axes->y), ovl_abs(axes->z)}, reach);
}

typedef struct ovl_surroundings {
    ovl_view view; // of all that the character does not ignore
    uint32_t walker;
    const ovl_frame3 *frame;
    const ovl_extent *foreseen; // the box that the view's candidates are for, if it has any
    double per_radius;
    double slack;   // how far a shape may sink into an obstacle before that stops it
    double lookout; // how much more is gathered when a question goes past what has been
    bool wants_triggers;
    bool is_near_mover; // it has gathered a blocker, other than a character, that has been moving
    ovl_walk_room *room;
    ovl_box3 gathered; // all is, that is within `reach` of this
    double reach;
    ovl_extent searched; // last, in the world
} ovl_surroundings;

// Replaces what has been gathered with all that is within `reach` of a box.
void ovl_gather_surroundings(ovl_surroundings *self, const ovl_box3 *box, double reach);

// A hash of all the blockers that may be that near to a box, with their shapes and places. It is never 0.
uint64_t ovl_hash_surroundings(ovl_surroundings *self, const ovl_box3 *box, double reach, uint64_t seed);

// A move that is not the character's own. It passes through the carrier, through what is attached to that,
// and through what the character is in at the start but not at the end, since that has come along too.
typedef struct ovl_passage {
    ovl_vec3 from, to;
    uint32_t carrier;       // or OVL_NONE
    bool passes_characters; // instead of all that
} ovl_passage;

// Whether something stops a move. If so, it gives what does first, and when. `passage` may be null.
bool ovl_cast_upright(ovl_surroundings *self, const ovl_upright *shape, ovl_vec3 move,
                      const ovl_passage *passage, ovl_proximity *met, double *time);

enum {
    OVL_MOST_NEARBY = 12
};

typedef struct ovl_nearby {
    int count;
    ovl_proximity
        items[OVL_MOST_NEARBY]; // the nearest first, and only the nearest of those that face one way
} ovl_nearby;

void ovl_find_nearby(ovl_surroundings *self, const ovl_upright *shape, double within, ovl_nearby *nearby);

// Whether its gap to something, or to something that is not a character, is less than `gap`.
bool ovl_is_anything_within(ovl_surroundings *self, const ovl_upright *shape, double gap,
                            bool counts_characters);

static inline bool ovl_has_room(ovl_surroundings *self, const ovl_upright *shape)
{
    return !ovl_is_anything_within(self, shape, 0, false);
}

// How far a shape must rise to be on top of the floors that it is in. One that is more than `most` above it,
// or whose normal there is less upward than `least_up`, is not a floor.
double ovl_depth_in_floors(ovl_surroundings *self, const ovl_upright *shape, double most, double least_up);
