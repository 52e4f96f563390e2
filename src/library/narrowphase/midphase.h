// Two shapes of any kinds, taken a pair of parts at a time. Private to this folder.
#pragma once

#include "mesh/geometry.h"
#include "narrowphase/part.h"

// It points into itself, so it is set in place and never copied.
typedef struct ovl_midphase {
    const ovl_volume *mover, *target;
    ovl_basis frame; // the target's
    ovl_basis turn;  // the mover's axes in it
    ovl_part_pair pair;
    double skipped;     // the time that a distant mover took to come to `pair.offset`
    double mover_size;  // its largest half extent
    double drift, slop; // what rounded positions add to the tie, and to a point's tolerance
    double blur;        // no pair's tie is wider

    // Only pairs that may meet by this time are visited, or if `by_distance`, those whose cores may be
    // this near. A visit may lower it, or make it negative to stop.
    double limit;
    bool by_distance;
    void (*visit)(struct ovl_midphase *midphase, void *context);
    void *context;
} ovl_midphase;

// Sets all that comes before `limit`. If neither shape is a mesh, the pair is then ready.
void ovl_begin_midphase(ovl_midphase *midphase, const ovl_volume *mover, ovl_vec3 travel,
                        const ovl_volume *target);

void ovl_visit_pairs(ovl_midphase *midphase, double limit, bool by_distance,
                     void (*visit)(ovl_midphase *midphase, void *context), void *context);

// A point of the frame, in the world.
static inline ovl_vec3 ovl_world_point(const ovl_midphase *midphase, ovl_vec3 point)
{
    return ovl_add(midphase->target->position, ovl_out_of_basis(&midphase->frame, point));
}

// A direction of the frame, in the world. Adding zero turns -0 into 0.
static inline ovl_vec3 ovl_world_direction(const ovl_midphase *midphase, ovl_vec3 direction)
{
    return ovl_grow(ovl_out_of_basis(&midphase->frame, direction), 0);
}

static inline bool ovl_is_mesh(const ovl_volume *volume)
{
    return volume->kind == OVL_SHAPE_GEOMETRY && volume->geometry->info.kind != OVL_GEOMETRY_HULL;
}

// A hull that is a box about its origin is tested as that box, which is quicker and gives the same bits.
// Returns `volume`, or `box` once it is filled.
static inline const ovl_volume *ovl_simplest(const ovl_volume *volume, ovl_volume *box)
{
    if (volume->kind != OVL_SHAPE_GEOMETRY || ovl_is_mesh(volume) || !volume->geometry->hull.is_box) {
        return volume;
    }
    ovl_vec3 half = ovl_mul(volume->geometry->info.high, ovl_abs(volume->size));
    *box = (ovl_volume){OVL_SHAPE_BOX, volume->position, volume->rotation, half, NULL};
    return box;
}

// Whether a pair's triangles come before these two, by the target's and then the mover's.
static inline bool ovl_has_lower_triangles(const ovl_part_pair *pair, uint32_t triangle,
                                           uint32_t own_triangle)
{
    return pair->target.triangle != triangle ? pair->target.triangle < triangle
                                             : pair->mover.triangle < own_triangle;
}

// ovl_meet, where at least one is a geometry.
bool ovl_parts_meet(const ovl_path *path, const ovl_volume *target, ovl_meeting *meeting);

// ovl_meet_each, where the target is a mesh.
void ovl_each_part_meets(const ovl_path *path, const ovl_volume *target, ovl_meeting_sink *sink,
                         void *context);

// Whether the mover only grazes the present pair's target.
bool ovl_parts_graze(const ovl_midphase *midphase);
