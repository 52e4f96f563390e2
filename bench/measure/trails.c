#include "bench/measure/trails.h"

#include "support/memory.h"

#include <math.h>

// The share by which the sums of two sound controllers may differ, however large the crowd.
#define TOLERANCE 0.15
// What chance adds to that for one character. It shrinks as the root of their count.
#define CHANCE 3.0

static void start_trails(trails *self, const flat_frame *frame)
{
    self->centres = allocate(frame->id_limit, sizeof *self->centres);
    for (const flat_box *box = frame->added; box < frame->added + frame->added_count; box++) {
        self->centres[box->id] = ovl_vec(box->centre[0], box->centre[1], box->centre[2]);
        self->tally.characters += !box->resting;
    }
}

static void extend_trail(trails *self, size_t id, ovl_vec3 centre)
{
    ovl_vec3 last = self->centres[id];
    self->tally.across += hypot(centre.x - last.x, centre.y - last.y);
    self->tally.up_and_down += fabs(centre.z - last.z);
    self->centres[id] = centre;
}

void follow_module(trails *self, const flat_frame *frame, const double *centres)
{
    if (!self->centres)
        start_trails(self, frame);
    for (size_t id = 0; id < frame->walking->count; id++)
        extend_trail(self, id, ovl_vec(centres[3 * id], centres[3 * id + 1], centres[3 * id + 2]));
}

void follow_world(trails *self, const flat_frame *frame, const ovl_world *world)
{
    if (!self->centres)
        start_trails(self, frame);
    ovl_component *all = allocate(frame->id_limit, sizeof *all);
    size_t count = 0;
    ovl_get_components(world, all, frame->id_limit, &count);
    for (size_t i = 0; i < count && i < frame->id_limit; i++) {
        ovl_component_info info;
        ovl_transform pose;
        if (ovl_get_component(world, all[i], &info) == OVL_OK && info.user_data < frame->walking->count &&
            ovl_get_transform(world, all[i], OVL_POSE, &pose) == OVL_OK)
            extend_trail(self, info.user_data, pose.position);
    }
    free(all);
}

void free_trails(trails *self)
{
    free(self->centres);
}

// Heights are compared with a share of the distance across too, since a short run may have next to no climb.
bool walked_alike(const walk_tally *found, const walk_tally *expected)
{
    double share = TOLERANCE + CHANCE / sqrt((double)expected->characters);
    return fabs(found->across - expected->across) <= share * expected->across &&
           fabs(found->up_and_down - expected->up_and_down) <=
               share * fmax(expected->up_and_down, expected->across / 4);
}
