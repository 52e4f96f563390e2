// One walk in progress. Private to this folder.
#pragma once

#include "character/surroundings.h"
#include "character/walk.h"

// Lengths, as fractions of the capsule's radius.
#define OVL_SKIN (1.0 / 64)    // the gap that it keeps
#define OVL_SLACK (1.0 / 8192) // how much of that it may lose before anything stops it
#define OVL_STRIDE (1.0 / 2)   // the furthest that it goes across without finding its ground again
#define OVL_TREAD (1.0 / 8)    // the narrowest ledge that it stands on
#define OVL_MOST_PUSH 2.25     // unless it is deeper in one thing: enough to part two characters on one spot

// A move is given up after this many turns, each of which adds at most one plane.
enum {
    OVL_MOST_TURNS = OVL_MOST_PLANES
};

// What steps are measured from: a point, and the slope of the surface there.
typedef struct ovl_foothold {
    ovl_vec3 point;
    double rise_x, rise_y;
} ovl_foothold;

typedef struct ovl_walker {
    ovl_surroundings around;
    ovl_upright shape; // with its skin
    double radius;     // without
    ovl_character_settings settings;
    double least_up;  // of the normal of ground
    double most_rise; // of ground, for each unit across
    double time;      // the fraction of the walk that has passed
    ovl_vec3 flight;
    bool has_tried_to_move;

    bool is_grounded;
    ovl_proximity ground;
    ovl_foothold foothold;
    double highest_ledge; // that may be its ground
    bool scrambling;

    ovl_vec3 measured_at; // where `nearby` was found, if `is_measured`
    bool is_measured;
    ovl_nearby nearby;

    ovl_gait *gait; // the new one
    ovl_hits *touches;
    size_t first_touch;
    bool ignores_events_flags;
} ovl_walker;

static inline ovl_vec3 ovl_upward(double height)
{
    return (ovl_vec3){0, 0, height};
}

static inline double ovl_flat_length(ovl_vec3 v)
{
    return sqrt(v.x * v.x + v.y * v.y);
}

static inline double ovl_feet_of(const ovl_walker *self)
{
    return self->shape.base.z - self->shape.radius;
}

static inline bool ovl_is_gentle(const ovl_walker *self, const ovl_proximity *surface)
{
    return surface->normal.z >= self->least_up && !surface->is_character;
}

// ---- moves.c ----

// Goes straight until something stops it, and returns whether something did. `time` is the share that it
// went.
bool ovl_go(ovl_walker *self, ovl_vec3 move, const ovl_passage *passage, ovl_proximity *met, double *time);

// The same, but as a trial: it touches nothing.
bool ovl_try_going(ovl_walker *self, ovl_vec3 move, const ovl_passage *passage, ovl_proximity *met,
                   double *time);

// Touches the triggers on the line by which it has come.
void ovl_touch_since(ovl_walker *self, ovl_vec3 from);

// Reports a hit, unless that component has had one in this walk.
void ovl_report_hit(ovl_walker *self, const ovl_proximity *met, bool penetrating);

// What it touches, is in, or is about to touch.
const ovl_nearby *ovl_nearby_of(ovl_walker *self);

// ---- ground.c ----

// Looks for ground among what it touches, and returns whether it is on any.
bool ovl_find_ground(ovl_walker *self);

// For one that is where its last walk left it, and is about to go on: takes its ground as it was, if that was
// a gentle face. Returns whether it was.
bool ovl_resume_ground(ovl_walker *self, const ovl_ground *ground);

// For one that was on the ground before it went `across`: goes down to ground within a step, or is in the
// air.
void ovl_keep_to_ground(ovl_walker *self, double across);

// `wish` is level.
void ovl_go_across(ovl_walker *self, ovl_vec3 wish);

// ---- push.c ----

// Gets it out of what it is in, or finds that it is crushed.
void ovl_push_out(ovl_walker *self);
