// Where a component was.
#pragma once

#include "scene/bodies.h"

// A remembered tick, and a share of the way to the next, which is 0 unless that is remembered too.
typedef struct ovl_past_time {
    uint64_t tick;
    double share;
} ovl_past_time;

static inline ovl_past_body ovl_no_body(void)
{
    return (ovl_past_body){.transform = ovl_identity()};
}

// Whether it is solid or not.
static inline ovl_past_body ovl_body_in_scene(const ovl_scene *scene, uint32_t component)
{
    return (ovl_past_body){ovl_shape_of(scene, component), ovl_geometry_of(scene, component),
                           ovl_body_transform(scene, component), false};
}

// Whether it has been as it is, solid or not, since a tick.
static inline bool ovl_is_unchanged_since(const ovl_scene *scene, uint32_t component, uint64_t tick)
{
    ovl_mark mark = ovl_mark_of(&scene->history, component);
    return mark.number <= tick &&
           (mark.phase == OVL_RESTING || (mark.phase == OVL_ABSENT && !ovl_has(scene, component, OVL_SOLID)));
}

// A living component at a remembered tick. The next tick stands for the present.
ovl_past_body ovl_recall(const ovl_scene *scene, uint32_t component, uint64_t tick);
ovl_past_body ovl_recall_between(const ovl_scene *scene, uint32_t component, ovl_past_time time);

// ovl_recall at a remembered tick, which it may lower to an earlier one since which nothing has changed.
ovl_past_body ovl_recall_stretch(const ovl_scene *scene, uint32_t component, uint64_t *tick);

// It must have been solid at the time's tick.
ovl_volume ovl_recall_volume(const ovl_scene *scene, uint32_t component, ovl_past_time time);

// Whether two are alike in every bit, but for `jumped`.
bool ovl_is_same_body(const ovl_past_body *a, const ovl_past_body *b);
